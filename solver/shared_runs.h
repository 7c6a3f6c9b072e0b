// The runs of recent searches, so that a later one need not make them again.
//
// The goals of one function begin from the same cases, and invert the same conditions on their way.
// A search is charged for a shared run as for a new one, so sharing changes only its time.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "solver/script.h"
#include "solver/strategies.h"

namespace branchseed::solver {

// Tells a case from the others of its module.
std::string identity_of(const Case& test, const Script& script);

// How a case is to be run. See run_case() and Briefing.
struct Manner {
  bool as_spelled = false;
  bool arranges = false;
  Briefing briefing;
};

class SharedRun {
 public:
  using Proposals = std::vector<std::shared_ptr<const Edit>>;

  const Run& run() const { return run_; }
  std::size_t first_assumption() const { return transcript_.first_assumption; }
  // What the strategies make of a move of this run. Adds the work that it is worth to `steps`.
  const Proposals& proposals(Strategies& strategies, const Move& move, std::size_t& steps);

 private:
  friend class SharedRuns;
  struct Proposed {
    Proposals edits;
    std::size_t steps = 0;
    std::size_t samples = SIZE_MAX;  // That the factory had remembered by then.
  };

  const InputFactory* factory_ = nullptr;
  Case test_;
  bool as_spelled_ = false;
  bool arranges_ = false;
  Run run_;
  Transcript transcript_;
  std::map<std::tuple<std::size_t, Move::Type, bool>, Proposed> proposed_;
};

class SharedRuns {
 public:
  // Either way, the guide is left as after that run.
  std::shared_ptr<SharedRun> run(InputFactory& factory, RecordedGuide& guide, const Case& test,
                                 const std::string& identity, const Manner& manner);
  void clear();

 private:
  using Generation = std::unordered_multimap<std::size_t, std::shared_ptr<SharedRun>>;

  void keep(std::size_t key, const std::shared_ptr<SharedRun>& shared);

  // By the hash of a case's identity. What is not used again for a whole generation is dropped.
  Generation young_;
  Generation old_;
  std::size_t young_steps_ = 0;
  std::size_t imports_ = 0;
};

}  // namespace branchseed::solver
