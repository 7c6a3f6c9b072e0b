// The panel for the chosen branch: its outcomes, its pools and its function's graph.

const LISTED_CONTEXTS = 4;
// By pools::Exemption.
const EXEMPTIONS = [
  "",
  "no run can take it",
  "not a goal, as the operand is a constant",
  "not a goal, as the interpreter decides",
  "not a goal, as a pragma exempts it",
];

function recordsOf(branch, outcome) {
  const { records } = detailsOf(branch).outcomes[outcome];
  return records.filter((record) => route.context === null || record.context === route.context);
}

function recordList(branch, outcome) {
  const spell = (pairs, between) => pairs.map((pair) => pair.join(between)).join(", ");
  const distinct = new Map();
  for (const { operands, inputs } of recordsOf(branch, outcome)) {
    const others = inputs.filter((pair) => !operands.some((one) => `${one}` === `${pair}`));
    const row = [spell(operands, " = "), spell(others, "=")];
    distinct.set(row.join("\n"), row);
  }
  const render = ([operands, inputs]) =>
    html(
      "li",
      {},
      operands && code(operands),
      inputs && html("span.faint", {}, operands ? " called with " : "a call with ", code(inputs)),
    );
  return distinct.size > 0 && paged(html("ul.records"), [...distinct.values()], 2, render);
}

function copyable(text) {
  const button = html("button.copy", { type: "button", click: () => copy(text) }, "Copy");
  return html("div.copyable", {}, html("pre", {}, text), button);
}

// With the options that the report was written with, quoted for a shell.
function command(...words) {
  const quote = (word) => (/^[\w./:=-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);
  return ["branchseed", ...words, ...report.options].map(quote).join(" ");
}

function seedList(branch, outcome) {
  const { seeds, reason } = detailsOf(branch).outcomes[outcome];
  if (reason !== undefined) return html("p.faint", {}, `No seed: ${reason}.`);
  if (seeds.length === 0) {
    const words = ["seeds", branch.id, "--outcome", outcome ? "true" : "false"];
    return [
      html("p.faint", {}, "No seed was searched for. This does:"),
      copyable(command(...words)),
    ];
  }
  return seeds.map((seed) => [
    copyable(seed.code.join("\n")),
    html(
      "p.faint",
      {},
      html(
        seed.checked ? "span.tag.good" : "span.tag",
        {},
        seed.checked ? "checked" : "not checked",
      ),
      `${seed.why}.`,
    ),
  ]);
}

function takenIn(branch, outcome) {
  const contexts = [...contextsThatTook(branch, outcome)].filter((one) => report.contexts[one]);
  if (contexts.length === 0) return null;
  const link = (context) =>
    html("a", { href: addressOf({ branch, context }) }, contextName(context));
  const lead = branch.taken[outcome] ? "In" : "Taken elsewhere, in";
  return html("div.contexts", {}, lead, paged(html("span"), contexts, LISTED_CONTEXTS, link));
}

function outcomeCard(branch, outcome) {
  const status = isMet(branch, outcome) ? "taken" : isOpen(branch, outcome) ? "never" : "impossible";
  const exemption = EXEMPTIONS[branch.exemption[outcome]];
  const verdict = { taken: "taken", never: "never taken", impossible: exemption }[status];
  const seeds = status !== "impossible" && seedList(branch, outcome);
  const isExplained = status === "never" && isReached(branch);
  return html(
    `section.outcome.${status}`,
    { "data-outcome": Boolean(outcome) },
    html(
      "h3",
      {},
      `${outcomeName(branch, outcome)}: ${verdict}`,
      isExplained && html("span.why", {}, explanation(branch), behindText(branch, outcome)),
    ),
    branch.stale[outcome] &&
      html("p.faint", {}, "Stale: only code that has changed since took it."),
    takenIn(branch, outcome),
    recordList(branch, outcome),
    status === "taken" && isUncovered(branch)
      ? html("details", {}, html("summary", {}, "A call that takes it"), seeds)
      : seeds,
  );
}

// Why no run got here, with the values that turned runs away.
function obstacle(branch) {
  if (isReached(branch) || !isUncovered(branch)) return null;
  const { blocker } = branch.approach;
  const cite = (other) =>
    html("a", { href: addressOf({ branch: other }) }, code(conditionOf(other)));
  return html(
    "section.obstacle",
    {},
    html("p.why", {}, explanation(branch, cite)),
    blocker && recordList(blocker.branch, 1 - blocker.outcome),
  );
}

function poolColumn(name, values, { size = values.length, empty, isOwn = () => true }) {
  const chip = (value) => html(isOwn(value) ? "li.own" : "li", { title: value }, value);
  return html(
    "div.pool",
    { "data-pool": name.toLowerCase() },
    html("h4", {}, name, html("span.faint", {}, number(size))),
    values.length
      ? paged(html("ul", { tabindex: 0 }), values, 9, chip)
      : html("p.faint", {}, empty),
  );
}

function whyNoOperands({ pool }) {
  if (!report.hasValues) return "Left out of this report.";
  if (pool === "static" || pool === "none") return "This branch records no operands.";
  return route.context === null ? "Nothing recorded." : "This report holds none for the context.";
}

function poolSection(branch) {
  const details = detailsOf(branch);
  const { global, globalSize } = contentsOf(branch.file);
  const records = [1, 0].flatMap((outcome) => recordsOf(branch, outcome));
  const dynamic = [...new Set(records.flatMap((one) => one.operands.map(([, value]) => value)))];
  const own = new Set([...details.static, ...dynamic]);
  const isOwn = (value) => own.has(value);
  const ownFirst = [...global.filter(isOwn), ...global.filter((value) => !isOwn(value))];
  const choice = html("span.faint", {}, html("span.tag", {}, details.pool), `${details.reason}.`);
  return html(
    "section",
    {},
    html("h3", {}, "Pools", choice),
    html(
      "div.pools",
      {},
      poolColumn("Static", details.static, { empty: "The source names no value here." }),
      poolColumn("Dynamic", dynamic, { empty: whyNoOperands(details) }),
      poolColumn("Global", ownFirst, { size: globalSize, empty: "The module has none.", isOwn }),
    ),
    details.withheld.length > 0 &&
      html("p.faint", {}, `Not recorded, as secrets: ${details.withheld.join(", ")}.`),
  );
}

function showDetails(branch) {
  const panel = byId("details");
  panel.hidden = !branch;
  panel.replaceChildren();
  if (!branch) return;
  const graph = graphSection(branch);
  const place = `${branch.kind} on line ${branch.line}, column ${branch.column}, in ${functionOf(branch)}`;
  const outcomes = isOpen(branch, 0) && !isOpen(branch, 1) ? [0, 1] : [1, 0];
  const action = (label, click) => html("button.small", { type: "button", click }, label);
  fill(panel, { "data-status": branch.approach.status }, [
    html(
      "div.panel-heading",
      {},
      html("h2", {}, mark(coverageOf(branch)), code(conditionOf(branch))),
      action("Copy link", () => copy(location.href)),
      action("Close", () => go({ file: branch.file })),
      html("p.faint", {}, place, " · ", code(branch.id)),
    ),
    obstacle(branch),
    outcomes.map((outcome) => outcomeCard(branch, outcome)),
    poolSection(branch),
    graph.element,
  ]);
  panel.scrollTop = 0;
  graph.reveal();
}
