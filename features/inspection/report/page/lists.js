// The overview, and the results of a search.

const COLUMNS = [
  { name: "File", key: (row) => row.file.number },
  { name: "Branches", key: (row) => -row.file.branches.length },
  { name: "Never taken", key: (row) => row.taken - row.possible },
  { name: "Outcomes taken", key: (row) => (row.possible ? row.taken / row.possible : 1) },
];
const sorting = { column: COLUMNS[0], sign: 1 };

function fileRow(row) {
  const { file } = row;
  return html(
    "tr",
    {},
    html(
      "th",
      { scope: "row" },
      html("a.stop", { href: addressOf({ file }) }, breakable(file.path)),
      file.problems.length > 0 && html("span.tag", { title: file.problems[0] }, "read in part"),
    ),
    html("td", {}, number(file.branches.length)),
    html("td", {}, number(row.possible - row.taken)),
    html("td", {}, meter(row), html("span.percent", {}, percent(row))),
  );
}

function fileTable() {
  const rows = report.files
    .map((file) => ({ file, ...tally(file.branches) }))
    .filter((row) => !route.uncovered || row.taken < row.possible)
    .sort((a, b) => sorting.sign * (sorting.column.key(a) - sorting.column.key(b)));
  const heading = (column, place) => {
    const sort = () => {
      Object.assign(sorting, { column, sign: sorting.column === column ? -sorting.sign : 1 });
      const next = fileTable();
      section.replaceWith(next);
      next.querySelectorAll("thead button")[place].focus();
    };
    const isAscending = sorting.sign > 0 === (place % 3 === 0);
    const order = sorting.column !== column ? null : isAscending ? "ascending" : "descending";
    const button = html("button", { type: "button", click: sort }, column.name);
    return html("th", { scope: "col", "aria-sort": order }, button);
  };
  const [body, more] = paged(html("tbody"), rows, 200, fileRow);
  const section = html(
    "section.files",
    {},
    html("h2", {}, "Files"),
    html("table", {}, html("thead", {}, html("tr", {}, COLUMNS.map(heading))), body),
    more,
    report.branchless > 0 &&
      html("p.faint", {}, `${counted(report.branchless, "file has", "files have")} no branches.`),
  );
  return section;
}

// `outcome` is left out for a branch whose outcomes were all taken.
function branchRow({ branch, outcome }) {
  const isGoal = outcome !== undefined;
  const { request, seeds } = detailsOf(branch).outcomes[outcome ?? 0];
  const seed = isGoal && (request ?? seeds[0]);
  return html(
    "li",
    {},
    html(
      "a.stop",
      { href: addressOf({ branch, outcome }) },
      html(
        "span.title",
        {},
        mark(coverageOf(branch)),
        code(conditionOf(branch)),
        isGoal && html("span.tag.bad", {}, `never ${outcomeName(branch, outcome)}`),
      ),
      html(
        "span.faint",
        {},
        breakable(`${branch.file.path}:${branch.line} in ${functionOf(branch)}`),
      ),
      isGoal && html("span", {}, explanation(branch), behindText(branch, outcome)),
      seed &&
        html(
          "code.call",
          {},
          !seed.checked && html("span.tag", {}, "not checked"),
          seed.code.at(-1),
        ),
    ),
  );
}

const caution = (lead, outcomes, why) =>
  outcomes > 0 &&
  html("p.warning", {}, `${lead}: ${counted(outcomes, "outcome")} ${why}; trace again.`);

function overview() {
  const total = tally(allBranches);
  const goals = openGoals();
  const isRecorded = allBranches.some((branch) => branch.takenBy.some((runs) => runs.length));
  const where = route.context === null ? "" : ` in ${contextName(route.context)}`;
  const count = (coverage) => allBranches.filter((b) => coverageOf(b) === coverage).length;
  return html(
    "div.page",
    {},
    html(
      "section.total",
      {},
      html(
        "h1",
        {},
        html("strong", {}, percent(total)),
        ` ${number(total.taken)} of ${counted(total.possible, "outcome")} taken${where}`,
      ),
      meter(total),
      html(
        "p.legend",
        {},
        ["full", "part", "none"].map((coverage) =>
          html(
            "span",
            {},
            mark(coverage),
            `${COVERAGE_NAMES[coverage]}: ${counted(count(coverage), "branch", "branches")}`,
          ),
        ),
      ),
      caution("Set aside as stale", report.stale, "taken by code that has changed since"),
      caution("Unverified", report.unverified, "from logs that do not say which code ran"),
      !isRecorded &&
        report.stale === 0 &&
        html(
          "p.warning",
          {},
          "No run of this code is recorded. Run its tests under ",
          code("branchseed trace"),
          ", and write the report again.",
        ),
    ),
    fileTable(),
    html(
      "section.goals",
      {},
      html("h2", {}, "Most promising to take next"),
      goals.length === 0 && html("p.faint", {}, "Nothing is left to take."),
      paged(html("ol.rows"), goals, 10, branchRow),
    ),
  );
}

function results() {
  const found = searchBranches(route.query)
    .filter((branch) => !route.uncovered || isUncovered(branch))
    .map((branch) => ({ branch, outcome: [1, 0].find((outcome) => isOpen(branch, outcome)) }));
  const heading = counted(found.length, "branch matches", "branches match");
  return html(
    "div.page.results",
    {},
    html("h1", { role: "status" }, heading),
    paged(html("ol.rows"), found, 50, branchRow),
  );
}
