// The report's data, and what follows from it for the chosen context. An outcome is 0 or 1.
"use strict";

const readBlock = (id) => JSON.parse(document.getElementById(id).textContent);

const report = readBlock("summary");
const allBranches = report.files.flatMap((file) => file.branches);
const branchById = new Map(allBranches.map((branch) => [branch.id, branch]));
report.files.forEach((file, number) => {
  file.number = number;
  for (const [index, branch] of file.branches.entries()) Object.assign(branch, { file, index });
});

const contentsOf = (file) => (file.contents ??= readBlock(`file-${file.number}`));
const detailsOf = (branch) => contentsOf(branch.file).branches[branch.index];
const functionOf = (branch) => branch.file.functions[branch.scope];
const isReached = (branch) => branch.taken[0] || branch.taken[1];
const isOpen = (branch, outcome) => branch.possible[outcome] && !branch.taken[outcome];
const isMet = (branch, outcome) => branch.possible[outcome] && branch.taken[outcome];
const isUncovered = (branch) => isOpen(branch, 0) || isOpen(branch, 1);

function coverageOf(branch) {
  if (!isUncovered(branch)) return isMet(branch, 0) || isMet(branch, 1) ? "full" : "dead";
  return isReached(branch) ? "part" : "none";
}

function tally(branches) {
  const sum = { taken: 0, possible: 0 };
  for (const branch of branches) {
    sum.taken += isMet(branch, 0) + isMet(branch, 1);
    sum.possible += branch.possible[0] + branch.possible[1];
  }
  return sum;
}

// `takenBy` holds the first and last of each run of contexts, in turn.
function* contextsThatTook(branch, outcome) {
  const runs = branch.takenBy[outcome];
  for (let i = 0; i < runs.length; i += 2) {
    for (let context = runs[i]; context <= runs[i + 1]; context++) yield context;
  }
}

function isTakenIn(runs, context) {
  if (context === null) return runs.length > 0;
  return runs.some((first, i) => i % 2 === 0 && first <= context && context <= runs[i + 1]);
}

// As features/inspection/diagnosis.cc, to which a test holds it.
function diagnose({ branches }) {
  const running = new Set(branches.filter(isReached).map((branch) => branch.scope));
  const followers = branches.map(() => []);
  const queue = [];
  const resolve = ([index, outcome]) => ({ branch: branches[index], outcome });
  const isTaken = (way) => way.branch.taken[way.outcome];
  for (const branch of branches) {
    const ways = branch.ways.map(resolve);
    for (const via of ways) followers[via.branch.index].push({ branch, via });
    const isOpened = branch.open || ways.some(isTaken);
    const callWays = running.has(branch.scope) ? [] : branch.callWays.map(resolve);
    const blocker = (isOpened ? callWays : ways).find((w) => isReached(w.branch) && !isTaken(w));
    branch.behind = [0, 0];
    branch.approach = null;
    if (isReached(branch)) {
      branch.approach = { status: "missed", isNext: true };
    } else if (blocker) {
      branch.approach = { status: "blocked", blocker, isNext: false };
      queue.push({ branch, via: blocker });
    } else if (isOpened) {
      const status = running.has(branch.scope) ? "interrupted" : "unreached";
      branch.approach = { status, isNext: true };
      queue.push({ branch });
    }
  }
  for (const { branch } of queue) {
    for (const link of followers[branch.index]) {
      if (link.branch.approach) continue;
      link.branch.approach = { ...branch.approach, isNext: false };
      queue.push(link);
    }
  }
  for (const { branch, via } of queue.reverse()) {
    const outcomes = branch.behind[0] + branch.behind[1] + branch.possible[0] + branch.possible[1];
    if (via) via.branch.behind[via.outcome] += outcomes;
  }
  for (const branch of branches) branch.approach ??= { status: "unreached", isNext: true };
}

// Null is all of them.
function countOnly(context) {
  for (const branch of allBranches) {
    branch.taken = branch.takenBy.map((runs) => isTakenIn(runs, context));
  }
  report.files.forEach(diagnose);
}

// The outcomes that were never taken, the most promising first.
function openGoals() {
  const goals = [];
  for (const branch of allBranches) {
    for (const outcome of [1, 0]) if (isOpen(branch, outcome)) goals.push({ branch, outcome });
  }
  return goals.sort(
    (a, b) =>
      a.branch.prospect[a.outcome] - b.branch.prospect[b.outcome] ||
      b.branch.approach.isNext - a.branch.approach.isNext ||
      b.branch.behind[b.outcome] - a.branch.behind[a.outcome] ||
      isReached(b.branch) - isReached(a.branch),
  );
}

function searchText(branch) {
  const details = detailsOf(branch);
  const parts = [`${branch.file.path}:${branch.line}:${branch.column}`, branch.id, branch.kind];
  parts.push(functionOf(branch), branch.text, ...details.static);
  for (const { records, seeds, request } of details.outcomes) {
    for (const record of records) parts.push(...record.operands.flat(), ...record.inputs.flat());
    for (const seed of [...seeds, request].filter(Boolean)) parts.push(seed.code.at(-1));
  }
  return parts.join("\n").toLowerCase();
}

// First come those with a name that is the query, then those whose condition has all its words.
function searchBranches(query) {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  const has = (text) => words.every((word) => text.includes(word));
  const found = [];
  for (const branch of allBranches) {
    branch.searchText ??= searchText(branch);
    if (!has(branch.searchText)) continue;
    const { path } = branch.file;
    const names = [functionOf(branch), functionOf(branch).split(".").at(-1), branch.text, path];
    names.push(path.split("/").at(-1), `${path}:${branch.line}`, branch.id);
    const likeness = [
      ...names.map((name) => name === query),
      ...names.map((name) => name.toLowerCase() === query.toLowerCase()),
      has(branch.text.toLowerCase()),
      true,
    ];
    found.push({ branch, rank: likeness.indexOf(true) });
  }
  return found.sort((a, b) => a.rank - b.rank).map(({ branch }) => branch);
}
