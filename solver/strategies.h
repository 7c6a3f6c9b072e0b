// The ways to turn a move into edits that might make it: one strategy for each type of move.
#pragma once

#include <array>
#include <functional>
#include <memory>

#include "solver/edit.h"
#include "solver/input_factory.h"
#include "solver/moves.h"

namespace branchseed::solver {

// What a strategy works on.
struct Situation {
  const Case& test;
  const Run& run;  // Of `test`. It suggested the move.
  const Move& move;

  const evaluator::Event& event() const { return run.trace.events[move.event]; }
};

// It lasts for one search.
class Strategy {
 public:
  virtual ~Strategy() = default;

  virtual std::string_view name() const = 0;  // As `seeds --explain` shows it.
  // Most propose the same for a run's move, whatever the search is for.
  virtual bool reads_goal() const { return false; }
  // Proposals, which only a run can prove. Adds the work that it does to `steps`.
  virtual Edits propose(const Situation& situation, std::size_t& steps) = 0;
};

// Gives the goal's static pool. Most searches end before they call it.
using PoolSource = std::function<std::vector<Value>()>;

class Strategies {
 public:
  Strategies(InputFactory& factory, SourceSet& sources, PoolSource static_pool);

  std::string_view name(Move::Type type) const { return of(type).name(); }
  bool reads_goal(Move::Type type) const { return of(type).reads_goal(); }
  // None where a value on the way cannot be hashed or compared.
  Edits propose(const Situation& situation, std::size_t& steps);

 private:
  Strategy& of(Move::Type type) const { return *all_[static_cast<std::size_t>(type)]; }

  std::array<std::unique_ptr<Strategy>, Move::kTypes> all_;
};

}  // namespace branchseed::solver
