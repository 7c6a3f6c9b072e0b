// All that the reader has chosen lives in the address, so that links and the back button work.

const route = {
  file: null,
  branch: null,
  outcome: null,
  context: null,
  uncovered: false,
  query: "",
};

// Returns whether the address names a branch, file or context that the report lacks.
function readRoute() {
  const given = new URLSearchParams(location.hash.slice(1));
  const context = report.contexts.indexOf(given.get("context"));
  route.branch = branchById.get(given.get("branch")) ?? null;
  const outcome = ["false", "true"].indexOf(given.get("outcome"));
  route.outcome = outcome < 0 ? null : outcome;
  route.file = route.branch?.file ?? report.files.find((f) => f.path === given.get("file")) ?? null;
  route.context = context < 0 ? null : context;
  route.uncovered = given.has("uncovered");
  route.query = given.get("search") ?? "";
  return ["branch", "file", "context"].some((key) => given.has(key) && route[key] === null);
}

// The filters stay as they are, unless `changes` names them.
function addressOf(changes = {}) {
  const {
    branch,
    outcome = null,
    file,
    query,
    context,
    uncovered,
  } = {
    context: route.context,
    uncovered: route.uncovered,
    ...changes,
  };
  const parts = new URLSearchParams();
  if (branch) parts.set("branch", branch.id);
  else if (file) parts.set("file", file.path);
  else if (query) parts.set("search", query);
  if (branch && outcome !== null) parts.set("outcome", Boolean(outcome));
  if (context !== null) parts.set("context", report.contexts[context]);
  if (uncovered) parts.set("uncovered", "1");
  return `#${parts}`;
}

// Small steps, such as typing, replace the history's last entry. Listeners hear of it at once.
function go(changes, { replace = false } = {}) {
  if (replace) location.replace(addressOf(changes));
  else location.hash = addressOf(changes);
  dispatchEvent(new Event("hashchange"));
}
