// Finds requests for the goals that each operation reaches.
//
// A goal is tried against a server that has just started; then after requests to other operations,
// which may create what it needs; then against a server whose state is unknown.
// Besides the branches, each operation has the goal of an uncaught exception.
#pragma once

#include <deque>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "engine/project/goals.h"
#include "features/web/crashes.h"
#include "features/web/endpoint.h"
#include "features/web/provenance.h"
#include "features/web/server_state.h"
#include "solver/search.h"

namespace branchseed::web {

// A goal that a request takes, and the fields that its condition reads.
struct Hit {
  Target target;
  std::vector<Field> fields;
  std::string kind;  // As a Seed's.
};

struct Planned {
  std::size_t operation = 0;
  Value request;
  solver::Case test;  // The requests that it comes after, then its own.
  std::vector<std::size_t> after;
  std::vector<Hit> hits;
  std::vector<Field> essential;  // What the conditions on its way read.
  std::vector<Reference> references;
  std::vector<Field> fresh;     // Those whose value the server takes only once.
  std::set<std::string> pools;  // The dynamic pools of what it was compared with.
  int status = 0;               // As far as the evaluator can tell; else 0.
  bool is_checked = false;
  bool is_dynamic = false;
  bool is_first_choice = false;  // For some goal.
  bool is_needed = false;        // Another request comes after it.
};

class Planner {
 public:
  Planner(std::unique_ptr<Site> site, const pools::DynamicPools& recorded);

  Site& site() { return *site_; }
  Endpoint& endpoint(std::size_t operation) { return plans_[operation].endpoint; }
  const Planned& request(std::size_t id) const { return requests_[id]; }

  void describe(std::size_t operation, const Value& schemas, const Value& given);
  // The ids of its requests. They are worked out on the first call, and unless it is `alone`, so
  // are those that crash, and those of the other operations.
  const std::vector<std::size_t>& requests(std::size_t operation, bool alone = false);
  // Tries again the goals for which something new has been recorded.
  void learn(std::size_t operation);
  // Whether a changed copy of the request still gets as far on a server whose state is unknown.
  bool still_works(const Planned& planned, const Value& request);

 private:
  enum class World : std::uint8_t { kNew, kPrepared, kUnknown };
  struct Open {
    Target target;
    std::set<std::string> pools;
    std::uint64_t version = 0;
    int lessons = 0;
  };
  struct Plan {
    Endpoint endpoint;
    bool is_made = false;
    bool has_crashes = false;            // They have been searched for.
    std::optional<solver::Case> served;  // A full request that succeeds, after those it needs.
    std::vector<std::size_t> requests;
    std::vector<Target> goals;
    std::vector<Open> open;  // Goals that a recording may help with.
    std::set<const ir::Scope*> scopes;
    std::vector<const SourceFile*> files;
    std::map<World, solver::KnownCases> known_cases;
    std::size_t runs = 0;
  };

  void make(std::size_t operation);
  void enter(Plan& plan, const SourceFile& file, const ir::Scope& scope);
  void enter_all(Plan& plan, const solver::Run& run);
  void solve(std::size_t operation, const Target& target);
  // The standing of the best request that it found.
  std::optional<solver::Standing> search(std::size_t operation, Open& goal, World world,
                                         const std::vector<solver::Case>& starts);
  solver::Case trimmed(solver::Case test, const Target& target, World world);
  solver::Case repaired(const solver::Case& test);
  std::size_t operation_of(const Value& call) const;
  Planned& add(const solver::Case& test, const Target* target);
  solver::Run run(const solver::Case& test, const Target* target, World world,
                  std::set<std::string>* pools = nullptr);
  std::uint64_t version_of(const std::set<std::string>& pools) const;

  // In planner_sequences.cc.
  CrashSearch crash_search(std::size_t operation);
  bool find_served(std::size_t operation);  // Whether it has only now been found.
  void find_crashes(std::size_t operation);
  std::vector<const solver::Case*> producers_for(std::size_t operation, bool removes) const;
  std::vector<solver::Case> prepared_starts(std::size_t operation,
                                            std::optional<std::size_t> variant);
  std::vector<Field> unrepeatable_fields(const solver::Case& test);

  std::unique_ptr<Site> site_;
  const pools::DynamicPools& recorded_;
  pools::DynamicPools likely_;
  ServerState state_;
  solver::Speller speller_;
  Goals goals_{site_->sources()};
  std::vector<Plan> plans_;
  bool is_surveyed_ = false;  // Every operation has been searched for a served request.
  std::deque<Planned> requests_;
  std::map<std::string, std::size_t> by_script_;
};

}  // namespace branchseed::web
