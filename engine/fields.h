// The names and order of each result's fields, for the commands' JSON and for the RPC server alike.
// each_field() calls `visit(name, value)`. A value is a number, a boolean, a string, NamedTexts,
// another result, a vector of strings or results, or a Surrounding::Data.
#pragma once

#include "engine/engine.h"

namespace branchseed {

using NamedTexts = decltype(Seed::inputs);

struct PoolCounts {
  const IndexReport& report;
};

void each_field(const BranchInfo& branch, auto&& visit) {
  visit("id", branch.id);
  visit("file", branch.file);
  visit("function", branch.function);
  visit("line", branch.line);
  visit("column", branch.column);
  visit("kind", branch.kind);
  visit("text", branch.text);
  visit("pool", branch.pool);
  visit("observed", branch.observed);
  visit("reason", branch.reason);
}

void each_field(const Goal& goal, auto&& visit) {
  visit("branch", goal.branch.id);
  visit("outcome", goal.outcome);
  visit("file", goal.branch.file);
  visit("function", goal.branch.function);
  visit("line", goal.branch.line);
  visit("column", goal.branch.column);
}

void each_field(const Surrounding& one, auto&& visit) {
  visit("kind", one.kind);
  visit("name", one.name);
  visit("value", one.value);
}

void each_field(const Seed& seed, auto&& visit) {
  visit("value", seed.value);
  visit("kind", seed.kind);
  visit("inputs", seed.inputs);
  visit("call", seed.call);
  visit("imports", seed.imports);
  visit("setup", seed.setup);
  visit("origin", seed.origin);
  visit("checked", seed.checked);
  visit("score", seed.score);
  visit("why", seed.why);
  visit("surroundings", seed.surroundings);
  visit("steps", seed.steps);
  visit("ending", seed.ending);
}

void each_field(const FileProblem& problem, auto&& visit) {
  visit("file", problem.file);
  visit("line", problem.line);
  visit("message", problem.message);
}

void each_field(const PoolCounts& counts, auto&& visit) {
  visit("static", counts.report.static_pools);
  visit("dynamic", counts.report.dynamic_pools);
  visit("both", counts.report.both_pools);
  visit("none", counts.report.no_pools);
}

void each_field(const IndexReport& report, auto&& visit) {
  visit("files", report.files);
  visit("reused", report.reused);
  visit("functions", report.functions);
  visit("decisions", report.decisions);
  visit("branches", report.branches);
  visit("pools", PoolCounts{report});
  visit("problems", report.problems);
}

}  // namespace branchseed
