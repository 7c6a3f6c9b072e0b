#include "solver/expansion.h"

#include <algorithm>

#include "solver/inverter.h"
#include "solver/probing.h"

namespace branchseed::solver {
namespace {

using evaluator::Event;

constexpr std::size_t kProvokedTerms = 40;
constexpr std::size_t kStepsPerInversion = 20;

std::vector<Value> caught_by(const Problem& problem, const Event& event) {
  const cfg::ModuleGraphs& graphs = problem.guide.sources().file_of(*event.place.source).graphs;
  const ir::Handler& handler = *graphs.branches[*graphs.branch_at(event.place.site)].handler;
  evaluator::Program& program = problem.factory.program();
  if (handler.type == nullptr) return {program.external("Exception")};
  evaluator::Module& module = program.load(*event.place.source);
  const auto* several = handler.type->as<ir::Display>();
  std::vector<Value> types;
  for (const ir::Expr* expr : several != nullptr ? several->items : ir::Exprs{handler.type}) {
    const Value type = program.resolve(module, *expr);
    for (const Value& each : type.is(Kind::kTuple) ? type.items() : std::vector{type}) {
      types.push_back(each);
    }
  }
  return types;
}

Edits provocations(const Problem& problem, Inverter& inverter, const Run& run, const Event& event) {
  Edits edits;
  const std::vector<Value> types = caught_by(problem, event);
  const std::size_t end = std::min<std::size_t>(event.last_term, event.first_term + kProvokedTerms);
  for (std::size_t i = event.first_term; i < end; ++i) {
    offer(edits, inverter.provoke(run.trace.terms[i], types));
  }
  for (Edit& edit : edits) edit.kind = "raising";
  return edits;
}

}  // namespace

Edits edits_for(const Problem& problem, const Case& test, const Run& run, const Move& move,
                std::size_t& steps) {
  const Event& event = run.trace.events[move.event];
  Inverter inverter(problem.factory, test, run);
  Edits edits;
  try {
    switch (move.type) {
      case Move::Type::kFlip:
        edits = inverter.flip(event.condition, move.outcome);
        break;
      case Move::Type::kProbe:
        edits = probe(run, move.event, move.outcome, steps);
        break;
      case Move::Type::kMend:
        edits = inverter.mend(event);
        break;
      case Move::Type::kPrepare:
        edits = inverter.prepare();
        break;
      case Move::Type::kProvoke:
        edits = provocations(problem, inverter, run, event);
        break;
    }
  } catch (const Raised&) {
    return {};  // A value on the way cannot be hashed or compared.
  } catch (const Unsupported&) {
    return {};
  }
  steps += kStepsPerInversion * (inverter.work() + 1);
  return edits;
}

}  // namespace branchseed::solver
