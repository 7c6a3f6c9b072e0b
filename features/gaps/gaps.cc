#include "features/gaps/gaps.h"

#include <algorithm>

#include "cfg/identity.h"
#include "engine/analysis.h"
#include "engine/project/tests.h"

namespace branchseed::gaps {
namespace {

using Kind = cfg::DecisionKind;

// The block that the decision's true outcome enters. Null for a decision within an expression.
const ir::Block* body_of(const cfg::Decision& decision, const cfg::Branch& first) {
  const auto among = [&](const auto& arms) -> const ir::Block* {
    const auto begin = [](const auto& arm) { return arm.header.begin; };
    const auto arm = std::ranges::find(arms, decision.header.begin, begin);
    return arm == arms.end() ? nullptr : &arm->body;
  };
  switch (decision.kind) {
    case Kind::kIf:
    case Kind::kElif:
      return among(first.statement->as<ir::If>()->arms);
    case Kind::kCase:
      return among(first.statement->as<ir::Match>()->cases);
    case Kind::kWhile:
      return &first.statement->as<ir::While>()->body;
    case Kind::kFor:
      return &first.statement->as<ir::For>()->body;
    case Kind::kExcept:
      return &first.handler->body;
    default:
      return nullptr;
  }
}

// Else both outcomes of a statement on one line go on to the same line.
bool jumps_away(const ir::Stmt& last) {
  return last.as<ir::Return>() || last.as<ir::Raise>() || last.as<ir::Break>() ||
         last.as<ir::Continue>();
}

}  // namespace

std::vector<Module> modules(Engine& engine) {
  std::vector<Module> all;
  engine.read(Engine::Look::kNow, [&](Analysis& analysis) {
    for (const Index::Entry* entry : analysis.entries_of({})) {
      const SearchPath path =
          search_path(entry->file, entry->summary.hints, analysis.tree().folder());
      all.push_back({entry->file, entry->summary.module, path.front(),
                     is_test_path(analysis.tree().relative(entry->file))});
    }
  });
  return all;
}

std::vector<Jump> jumps(Engine& engine, std::string_view file) {
  std::vector<Jump> all;
  engine.read(Engine::Look::kIfDue, [&](Analysis& analysis) {
    analysis.recorded();
    const Index::Entry& entry = *analysis.entries_of(file).front();
    if (entry.summary.branches.empty()) return;
    const SourceFile& opened = analysis.workspace_for(entry.file).project.open(entry.file);
    const ir::Module& module = *opened.source.module;
    const auto line = [&](std::uint32_t offset) { return module.position(offset).line; };
    for (const cfg::Decision& decision : opened.graphs.decisions) {
      if (decision.branches.empty()) continue;
      const cfg::Branch& first = opened.graphs.branches[decision.branches.front()];
      const ir::Block* body = body_of(decision, first);
      if (!body || body->empty()) continue;
      const Lines header{line(decision.header.begin), line(decision.header.end)};
      const Lines inside{line(body->front()->span.begin), line(body->back()->span.end - 1)};
      const Lines rest{inside.last + 1, line(first.statement->span.end - 1)};
      const std::size_t before = all.size();
      for (const bool outcome : {true, false}) {
        Jump jump{first.scope->qualified,
                  std::string(name(decision.kind)),
                  cfg::one_line(module.source(decision.header)),
                  outcome,
                  header,
                  outcome ? inside : rest};
        for (const cfg::BranchIndex index : decision.branches) {
          const BranchInfo info = analysis.describe(entry, entry.summary.branches.at(index));
          for (const bool value : {true, false}) {
            if (opened.graphs.branches[index].concludes[value ? 1 : 0] != outcome) continue;
            if (value ? info.goal_true : info.goal_false) jump.goals.emplace_back(info.id, value);
            jump.taken |= value ? info.taken_true : info.taken_false;
            jump.stale |= value ? info.stale_true : info.stale_false;
          }
        }
        jump.stale &= !jump.taken;
        const bool is_jump = outcome || decision.kind != Kind::kExcept;
        if (is_jump && !jump.goals.empty()) all.push_back(std::move(jump));
      }
      const bool shows = inside.first > header.first || decision.kind == Kind::kFor ||
                         decision.kind == Kind::kWhile || jumps_away(*body->back());
      if (all.size() == before + 2 && shows) all[before].is_branch = all.back().is_branch = true;
    }
  });
  std::ranges::stable_sort(all, {}, [](const Jump& jump) { return jump.header.first; });
  return all;
}

}  // namespace branchseed::gaps
