// Keeps the page in step with the address, and the address with the header's controls.

const EAGER_CONTEXTS = 300;
const KEPT_LISTS = 8;
const shown = { address: null, context: undefined, view: null, source: null, branch: null };
const lists = new Map(); // By view, each as the reader left it. The latest is last.

function listContexts(contexts) {
  const option = (context) => html("option", { value: context }, contextName(context));
  const select = byId("context");
  select.replaceChildren();
  fill(select, {}, [html("option", { value: "" }, "All contexts"), contexts.map(option)]);
  select.value = route.context ?? "";
}

// A suite's thousands of contexts would slow the opening, so they wait until they are wanted.
function listAllContexts() {
  if (byId("context").length <= report.contexts.length) listContexts([...report.contexts.keys()]);
}

function showHeader() {
  const { file, query, context } = route;
  document.title = `${file?.path ?? report.title} · branchseed report`;
  byId("trail").replaceChildren(html("a", { href: addressOf() }, report.title || "Overview"));
  if (file) byId("trail").append(html("span", {}, breakable(file.path)));
  if (byId("search").value.trim() !== query) byId("search").value = query;
  byId("uncovered").checked = route.uncovered;
  if (report.contexts.length <= EAGER_CONTEXTS) listAllContexts();
  if (byId("context").length > report.contexts.length) byId("context").value = context ?? "";
  else listContexts(context === null ? [] : [context]);
}

function leaveList() {
  if (shown.view === null || shown.source) return;
  const main = byId("main");
  const row = main.contains(document.activeElement)
    ? document.activeElement.closest(".stop")
    : null;
  lists.delete(shown.view);
  lists.set(shown.view, { element: main.firstChild, top: main.scrollTop, row });
  if (lists.size > KEPT_LISTS) lists.delete(lists.keys().next().value);
}

function showMain(keepsPlace) {
  const main = byId("main");
  const left = lists.get(shown.view);
  const top = keepsPlace ? main.scrollTop : (left?.top ?? 0);
  shown.source?.watcher.disconnect();
  shown.source = route.file && new SourceView(route.file);
  main.replaceChildren(
    shown.source?.element ?? left?.element ?? (route.query ? results() : overview()),
  );
  main.scrollTo(0, top);
  if (!document.activeElement.closest("header")) left?.row?.focus({ preventScroll: true });
}

// The keys should scroll what was just opened, and the element that had the focus may be gone.
function moveFocus() {
  const isLost =
    document.activeElement === document.body || !document.activeElement.checkVisibility();
  if (isLost || (route.branch && route.branch !== shown.branch)) {
    byId(route.branch ? "details" : "main").focus({ preventScroll: true });
  }
  shown.branch = route.branch;
}

function render() {
  if (shown.address === location.hash) return;
  shown.address = location.hash;
  if (readRoute()) announce("The link names something that is not in this report");
  if (shown.context !== route.context) countOnly(route.context);
  shown.context = route.context;
  showHeader();
  const view = addressOf({ file: route.file, query: route.query });
  const isNew = view !== shown.view;
  if (isNew) leaveList();
  shown.view = view;
  showDetails(route.branch); // First, since it decides the width of the rest.
  if (isNew) showMain(route.file !== null && route.file === shown.source?.file);
  if (shown.source && !shown.source.choose(route.branch)) {
    showMain(true);
    shown.source.choose(route.branch);
  }
  moveFocus();
}

function setTheme(isDark) {
  document.documentElement.dataset.theme = isDark ? "dark" : "light";
  byId("theme").setAttribute("aria-pressed", isDark);
}

// A browser may deny storage to a page from a file.
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

function toggleTheme() {
  setTheme(document.documentElement.dataset.theme !== "dark");
  withStorage((storage) =>
    storage.setItem("branchseed-theme", document.documentElement.dataset.theme),
  );
}

const darkSystem = matchMedia("(prefers-color-scheme: dark)");
function followTheme() {
  const chosen = withStorage((storage) => storage.getItem("branchseed-theme"));
  setTheme(chosen ? chosen === "dark" : darkSystem.matches);
}

const filter = (changes) => go({ ...route, ...changes }, { replace: true });

fill(byId("search"), {
  input: ({ target }) => go({ query: target.value.trim() }, { replace: route.query !== "" }),
});
fill(byId("context"), {
  focus: listAllContexts,
  pointerdown: listAllContexts,
  change: ({ target }) => filter({ context: target.value === "" ? null : Number(target.value) }),
});
byId("context").hidden = !report.contexts.some(Boolean);
byId("uncovered").addEventListener("change", ({ target }) => filter({ uncovered: target.checked }));
byId("theme").addEventListener("click", toggleTheme);
darkSystem.addEventListener("change", followTheme);
addEventListener("hashchange", render);
followTheme();
render();
