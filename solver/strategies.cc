#include "solver/strategies.h"

#include <algorithm>

#include "solver/inverter.h"
#include "solver/probing.h"
#include "solver/tuning.h"

namespace branchseed::solver {
namespace {

using evaluator::Event;

// A strategy that works a wanted value back through the run's steps, by the rules.
class ByRules : public Strategy {
 public:
  explicit ByRules(InputFactory& factory) : factory_(factory) {}

  Edits propose(const Situation& situation, std::size_t& steps) final {
    Inverter inverter(factory_, situation.test, situation.run);
    Edits edits = with(inverter, situation);
    steps += kStepsPerInversion * (inverter.work() + 1);
    return edits;
  }

 protected:
  virtual Edits with(Inverter& inverter, const Situation& situation) = 0;

  InputFactory& factory_;
};

class Inversion final : public ByRules {
 public:
  using ByRules::ByRules;
  std::string_view name() const override { return "inversion"; }
  Edits with(Inverter& inverter, const Situation& situation) override {
    return inverter.flip(situation.event().condition, situation.move.outcome);
  }
};

class Mending final : public ByRules {
 public:
  using ByRules::ByRules;
  std::string_view name() const override { return "mending"; }
  Edits with(Inverter& inverter, const Situation& situation) override {
    return inverter.mend(situation.event());
  }
};

class Preparation final : public ByRules {
 public:
  using ByRules::ByRules;
  std::string_view name() const override { return "set-up"; }
  Edits with(Inverter& inverter, const Situation& /*situation*/) override {
    return inverter.prepare();
  }
};

class Provocation final : public ByRules {
 public:
  Provocation(InputFactory& factory, SourceSet& sources) : ByRules(factory), sources_(sources) {}
  std::string_view name() const override { return "provocation"; }

  Edits with(Inverter& inverter, const Situation& situation) override {
    const Event& event = situation.event();
    const std::vector<Value> types = caught_by(event);
    const auto end = std::min<std::size_t>(event.last_term, event.first_term + kProvokedTerms);
    Edits edits;
    for (std::size_t i = event.first_term; i < end; ++i) {
      offer(edits, inverter.provoke(situation.run.trace.terms[i], types));
    }
    for (Edit& edit : edits) edit.kind = "raising";
    return edits;
  }

 private:
  std::vector<Value> caught_by(const Event& event) const {
    const cfg::ModuleGraphs& graphs = sources_.file_of(*event.place.source).graphs;
    const ir::Handler& handler = *graphs.branches[*graphs.branch_at(event.place.site)].handler;
    evaluator::Program& program = factory_.program();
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

  SourceSet& sources_;
};

class Trials final : public Strategy {
 public:
  std::string_view name() const override { return "trials"; }
  Edits propose(const Situation& situation, std::size_t& steps) override {
    steps += kStepsPerInversion;
    return probe(situation.run, situation.move.event, situation.move.outcome, steps);
  }
};

// Puts the values that the goal is compared with into the inputs that hold the run back. One that
// suits the goal tends to pass the checks before it, however hard those are to invert.
class FromStaticPool final : public Strategy {
 public:
  explicit FromStaticPool(PoolSource source) : source_(std::move(source)) {}
  std::string_view name() const override { return "static pool"; }
  bool reads_goal() const override { return true; }

  Edits propose(const Situation& situation, std::size_t& steps) override {
    if (source_) pool_ = std::exchange(source_, nullptr)();
    steps += kStepsPerInversion;
    Edits edits;
    for (const Term* input : pool_.empty() ? std::vector<const Term*>() : in_the_way(situation)) {
      const Leaf& leaf = situation.run.leaves[input->tag];
      const bool is_free = leaf.input.is(Kind::kNone) && leaf.path.size() > 1;
      if (tried_.size() == kPooledInputs || tried_.contains(leaf.path)) continue;
      std::size_t count = 0;
      for (const Value& value : pool_) {
        const bool fits = (value.is_text() || value.is_number()) && conforms(value, leaf.hint) &&
                          (is_free || value.kind() == leaf.input.kind());
        if (!fits || count == kPooledValues) continue;
        tried_.insert(leaf.path);
        edits.push_back(
            {.leaves = {{input->tag, value}}, .cost = kNextValue * static_cast<double>(count++)});
      }
    }
    return edits;
  }

 private:
  // Those that feed the event, or else the last condition of a helper that it called.
  static std::vector<const Term*> in_the_way(const Situation& situation) {
    const std::vector<Event>& events = situation.run.trace.events;
    std::vector<const Term*> inputs = sources_of(situation.event().condition);
    for (std::size_t i = situation.move.event;
         inputs.empty() && i > situation.event().first_event;) {
      inputs = sources_of(events[--i].condition);
    }
    return inputs;
  }

  PoolSource source_;
  std::vector<Value> pool_;
  std::set<Path> tried_;
};

}  // namespace

// In the order of Move::Type.
Strategies::Strategies(InputFactory& factory, SourceSet& sources, PoolSource static_pool)
    : all_{std::make_unique<Inversion>(factory),
           std::make_unique<Trials>(),
           std::make_unique<Mending>(factory),
           std::make_unique<Preparation>(factory),
           std::make_unique<Provocation>(factory, sources),
           std::make_unique<FromStaticPool>(std::move(static_pool))} {}

Edits Strategies::propose(const Situation& situation, std::size_t& steps) {
  return or_default([&] { return of(situation.move.type).propose(situation, steps); });
}

}  // namespace branchseed::solver
