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

const ENDINGS = {
  returns: " It then returns.",
  raises: " It then raises on purpose.",
  crashes: " It then crashes.",
};

function recordsOf(branch, outcome) {
  const { records } = detailsOf(branch).outcomes[outcome];
  return records.filter((record) => route.context === null || record.context === route.context);
}

const contextLink = (branch, outcome, context) =>
  html("a", { href: addressOf({ branch, outcome, context }) }, breakable(contextName(context)));

function recordList(branch, outcome) {
  const spell = (pairs, between) => pairs.map((pair) => pair.join(between)).join(", ");
  const distinct = new Map();
  for (const { operands, inputs, context } of recordsOf(branch, outcome)) {
    const others = inputs.filter((pair) => !operands.some((one) => `${one}` === `${pair}`));
    const row = [spell(operands, " = "), spell(others, "=")];
    if (!distinct.has(row.join("\n"))) distinct.set(row.join("\n"), [...row, context]);
  }
  const render = ([operands, inputs, context]) =>
    html(
      "li",
      {},
      operands && code(operands),
      inputs && html("span.faint", {}, operands ? " called with " : "a call with ", code(inputs)),
      route.context === null &&
        report.contexts[context] &&
        html("span.faint", {}, " in ", contextLink(branch, outcome, context)),
    );
  return distinct.size > 0 && paged(html("ul.records"), [...distinct.values()], 2, render);
}

// Says why the chosen context shows no value at an outcome that it took.
function missingRecords(branch, outcome) {
  const isMissing = branch.taken[outcome] && recordsOf(branch, outcome).length === 0;
  if (route.context === null || !isMissing) return null;
  if (!report.hasValues) return html("p.faint", {}, "Values were left out of this report.");
  if (!detailsOf(branch).outcomes[outcome].cut) {
    return html("p.faint", {}, "No value was recorded here for this context.");
  }
  const words = ["show", branch.id, "--context", report.contexts[route.context]];
  return html(
    "div.cut",
    {},
    html("p.faint", {}, "The values were cut to keep the page small. This has the context's own:"),
    copyable(command(...words), "the command"),
  );
}

function copyable(text, name) {
  const button = html("button.copy", { type: "button", click: () => copy(text, name) }, "Copy");
  return html("div.copyable", {}, html("pre", {}, text), button);
}

// With the options that the report was written with, quoted for a shell.
function command(...words) {
  const quote = (word) => (/^[\w./:=-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);
  return ["branchseed", ...words, ...report.options].map(quote).join(" ");
}

// A seed, or a request to a web application.
function seedCard({ code, checked, why, ending }, name) {
  const tag = checked ? html("span.tag.good", {}, "checked") : html("span.tag", {}, "not checked");
  const doubt = !checked && " It was not followed all the way, and may miss the branch.";
  return html(
    "div.seed",
    {},
    copyable(code.join("\n"), checked ? `the ${name}` : `the unchecked ${name}`),
    html("p.faint", {}, tag, why.replace(/\.?$/, "."), doubt, ENDINGS[ending]),
  );
}

// What is known of a call for the outcome. It is folded away where another outcome needs the room.
function seedList(branch, outcome, isFolded) {
  const { seeds, reason, request } = detailsOf(branch).outcomes[outcome];
  const fold = (heading, cards) =>
    html("details", { open: isFolded ? null : "" }, html("summary", {}, heading), cards);
  const offer = (noun, all) =>
    fold(
      `A ${noun} that ${all[0].checked ? "takes" : "may take"} it`,
      all.map((one) => seedCard(one, `${noun} for ${Boolean(outcome)}`)),
    );
  const offers = [request && offer("request", [request]), seeds.length > 0 && offer("call", seeds)];
  if (offers.some(Boolean)) return offers;
  if (reason !== undefined) return html("p.faint", {}, `No call was found: ${reason}.`);
  const search = command("seeds", branch.id, "--outcome", `${Boolean(outcome)}`);
  return fold("No call was searched for; this command does", copyable(search, "the command"));
}

function takenIn(branch, outcome) {
  const contexts = [...contextsThatTook(branch, outcome)].filter((one) => report.contexts[one]);
  if (contexts.length === 0) return null;
  const item = (context) => html("li", {}, contextLink(branch, outcome, context));
  const lead = `${branch.taken[outcome] ? "In" : "Taken elsewhere, in"} ${counted(contexts.length, "context")}:`;
  return html("div.contexts", {}, lead, paged(html("ul"), contexts, LISTED_CONTEXTS, item));
}

// The one that the address names, else one that is still to be taken.
function chosenOutcome(branch) {
  const prefersFalse = isOpen(branch, 0) ? !isOpen(branch, 1) : !branch.possible[1];
  return route.outcome ?? (prefersFalse ? 0 : 1);
}

function outcomeCard(branch, outcome) {
  const status = isMet(branch, outcome)
    ? "taken"
    : isOpen(branch, outcome)
      ? "never"
      : "impossible";
  const exemption = EXEMPTIONS[branch.exemption[outcome]];
  const verdict = { taken: "taken", never: "never taken", impossible: exemption }[status];
  const isChosen = outcome === chosenOutcome(branch);
  const isExplained = status === "never" && isReached(branch);
  return html(
    `section.outcome.${status}`,
    { "data-outcome": Boolean(outcome), "aria-current": isChosen ? "true" : null },
    html(
      "h3",
      {},
      html(
        "a",
        { href: addressOf({ branch, outcome }) },
        `${outcomeName(branch, outcome)}: ${verdict}`,
      ),
      isExplained && html("span.why", {}, explanation(branch), behindText(branch, outcome)),
    ),
    branch.stale[outcome] &&
      html("p.faint", {}, "Stale: only code that has changed since took it."),
    takenIn(branch, outcome),
    recordList(branch, outcome),
    missingRecords(branch, outcome),
    status !== "impossible" &&
      seedList(branch, outcome, status === "taken" && isUncovered(branch) && !isChosen),
  );
}

function copyCall() {
  if (!route.branch) return;
  const button = byId("details").querySelector(".outcome[aria-current] .seed .copy");
  if (button) button.click();
  else announce(`There is no call for ${Boolean(chosenOutcome(route.branch))} to copy`);
}

// Why no run got here, with the values that turned runs away.
function obstacle(branch) {
  if (isReached(branch) || !isUncovered(branch)) return null;
  const { blocker } = branch.approach;
  const cite = (way) => html("a", { href: addressOf(way) }, code(conditionOf(way.branch)));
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
      action("Copy link", () => copy(location.href, "the link")),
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
  panel.querySelector(".outcome[aria-current] h3").scrollIntoView({ block: "nearest" });
}
