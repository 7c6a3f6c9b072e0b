// Many requests for seeds, answered on every core.
#pragma once

#include <map>
#include <span>
#include <vector>

#include "engine/analysis.h"
#include "engine/jobs.h"

namespace branchseed {

// One request, in the aim's workspace.
SeedReply serve(const Aim& aim, const pools::DynamicPools& recorded, const SeedRequest& request);

// What `work` replies, or how it fails. One odd request must not cost the others their answers.
template <class Work>
SeedResult result_of(const Work& work) {
  try {
    return {work()};
  } catch (...) {
    return {.failure = std::current_exception()};
  }
}

class Batch {
 public:
  // Inside Engine::read(). It takes its own copy of all that the engine's other calls may change.
  Batch(Analysis& analysis, std::span<const SeedRequest> requests);

  // Needs no lock on the engine.
  void run(const SeedSink& sink);

 private:
  std::span<const SeedRequest> requests_;
  SourceTree tree_;
  Contents& contents_;
  pools::DynamicPools recorded_;
  std::map<SearchPath, Seeder::Tried> tried_;
  std::vector<Job> jobs_;  // Their goals are positions in `requests_`.
  std::map<std::size_t, std::exception_ptr> refused_;
};

}  // namespace branchseed
