// Small parts of the page. Text only ever enters it as text nodes, and never as markup.

const byId = (id) => document.getElementById(id);

function fill(node, attributes, children = []) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (value !== null) node.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) if (child) node.append(child);
  return node;
}

// html("p.note", {}, "text") is a paragraph of the class "note". False children are left out.
function html(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag);
  if (classes.length) node.className = classes.join(" ");
  return fill(node, attributes, children);
}

function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

const code = (text) => html("code", {}, text);
const number = (count) => count.toLocaleString("en");
const counted = (count, noun, plural = `${noun}s`) =>
  `${number(count)} ${count === 1 ? noun : plural}`;
// A long path may break after its separators, and so need not break inside a name.
const breakable = (path) => path.split(/(?<=\/|::)/).map((part) => [part, html("wbr")]);
const contextName = (context) => report.contexts[context] || "(no label)";

// Never 100 unless all were taken.
const percent = ({ taken, possible }) =>
  possible ? `${Math.floor((100 * taken) / possible)}%` : "–";

function meter({ taken, possible }) {
  const bar = html("span");
  bar.style.width = `${possible ? (100 * taken) / possible : 0}%`;
  return html(possible ? "span.meter" : "span", { "aria-hidden": "true" }, bar);
}

const COVERAGE_NAMES = {
  full: "all outcomes taken",
  part: "one outcome never taken",
  none: "never reached",
  dead: "no outcome is a goal",
};

// A disc, a half disc or a ring, so that colour is not the only sign.
const mark = (coverage) =>
  html(`span.mark.${coverage}`, { role: "img", "aria-label": COVERAGE_NAMES[coverage] });

function outcomeStyle(branch, outcome) {
  return branch.taken[outcome] ? "taken" : isOpen(branch, outcome) ? "never" : "plain";
}

function outcomeName(branch, outcome) {
  const glosses = { for: ["no item left", "an item"], except: ["nothing raised", "caught"] };
  const gloss = glosses[branch.kind]?.[outcome];
  return `${outcome ? "true" : "false"}${gloss ? ` (${gloss})` : ""}`;
}

function conditionOf({ kind, text }) {
  if (kind === "for") return `for … in ${text}`;
  return kind === "except" && text !== "except" ? `except ${text}` : text;
}

// Why the branch's open outcomes were never taken. `cite` presents the branch that blocks it.
function explanation(branch, cite = (blocker) => code(conditionOf(blocker.branch))) {
  const { status, blocker } = branch.approach;
  if (status === "missed") return `Reached, but always ${outcomeName(branch, +branch.taken[1])}.`;
  if (status === "unreached") return "Never reached, like every branch of its function.";
  if (status === "interrupted") {
    return "Never reached, though no branch blocks the way: something before it raised, or had no items.";
  }
  const never = outcomeName(blocker.branch, blocker.outcome);
  const isCall = blocker.branch.scope !== branch.scope;
  return [
    `Never reached: ${isCall ? "its function is called behind " : ""}`,
    cite(blocker),
    ` on line ${blocker.branch.line}${isCall ? ", which" : ""} was never ${never}.`,
  ];
}

function behindText(branch, outcome) {
  const count = branch.behind[outcome];
  return count > 0 && ` ${counted(count, "more outcome lies", "more outcomes lie")} behind it.`;
}

// Fills `parent` a page at a time, and returns it with a button for the next page.
function paged(parent, items, size, render) {
  let shown = 0;
  const button = html("button.more", { type: "button", click: () => more(5 * size) });
  function more(count) {
    for (const item of items.slice(shown, shown + count)) parent.append(render(item));
    shown += count;
    button.hidden = shown >= items.length;
    button.textContent = `Show more (${number(items.length - shown)} left)`;
  }
  more(size);
  return [parent, button];
}

function announce(text) {
  byId("notice").textContent = text;
  clearTimeout(announce.timer);
  announce.timer = setTimeout(() => (byId("notice").textContent = ""), 2500);
}

// A page that is served over plain HTTP has no clipboard interface.
async function copy(text, name) {
  let copied = true;
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    const focused = document.activeElement;
    const field = document.body.appendChild(html("textarea", {}, text));
    field.select();
    copied = document.execCommand("copy");
    field.remove();
    focused.focus();
  }
  announce(copied ? `Copied ${name}` : "The browser refused to copy; select the text instead");
}
