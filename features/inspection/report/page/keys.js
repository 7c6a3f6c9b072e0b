// The keyboard. page.html lists the keys for the reader.

// The next of the branches after the chosen one that `wanted` accepts, going round at the end.
function stepThrough(branches, step, wanted) {
  const first = route.file?.branches[0];
  const before = step > 0 ? Math.max(branches.indexOf(first), 0) - 1 : 0;
  const start = route.branch ? branches.indexOf(route.branch) : before;
  for (let i = 1; i <= branches.length; i++) {
    const branch = branches.at((start + step * i) % branches.length);
    if (wanted(branch)) return go({ branch }, { replace: route.branch !== null });
  }
  announce("There is no such branch");
}

function move(step) {
  if (route.file) {
    return stepThrough(route.file.branches, step, (one) => !route.uncovered || isUncovered(one));
  }
  const stops = [...document.querySelectorAll("main .stop")];
  stops[Math.max(stops.indexOf(document.activeElement) + step, 0)]?.focus();
}

function goUp() {
  const enlarged = document.querySelector(".enlarged .enlarge");
  if (enlarged) enlarged.click();
  else if (route.branch) go({ file: route.file });
  else if (route.file || route.query) go({});
}

function focusSearch() {
  byId("search").focus();
  byId("search").select();
}

const press = (button) => () => byId("details").querySelector(button)?.click();

const KEYS = {
  "/": focusSearch,
  "?": () => byId("keys").showModal(),
  j: () => move(1),
  k: () => move(-1),
  n: () => stepThrough(allBranches, 1, isUncovered),
  b: () => route.branch?.approach.blocker && go(route.branch.approach.blocker),
  c: copyCall,
  t: () => route.branch && filter({ outcome: 1 - chosenOutcome(route.branch) }),
  g: press(".enlarge"),
  "+": press(".zoom-in"),
  "-": press(".zoom-out"),
  f: press(".fit"),
  u: () => filter({ uncovered: !route.uncovered }),
  x: () => byId("context").focus(),
  o: () => go({}),
  d: toggleTheme,
  Escape: goUp,
};

// These leave a field that takes the letters for itself.
const FIELD_KEYS = {
  search: {
    Enter: () => document.querySelector(".results .stop")?.click(),
    ArrowDown: () => move(1),
    Escape: () => byId("main").focus(),
  },
  context: { Escape: () => byId("main").focus() },
};

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || byId("keys").open)
    return;
  const action = (FIELD_KEYS[event.target.id] ?? KEYS)[event.key];
  if (!action) return;
  event.preventDefault();
  if (event.target.id === "search") byId("main").focus();
  action();
});
byId("help").addEventListener("click", KEYS["?"]);
byId("close-keys").addEventListener("click", () => byId("keys").close());
