// Hands out the planned requests in turn, and fills their references from the responses.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <vector>

#include "features/web/planner.h"
#include "features/web/returned.h"

namespace branchseed::web {

class RequestQueue {
 public:
  struct Queued {
    std::size_t planned = 0;
    Value request;
    std::vector<Field> essential;
    bool is_new = false;
    std::vector<ReturnedValues::Offer> offers;
  };

  RequestQueue(Planner& planner, const pools::DynamicPools& recorded)
      : planner_(planner), recorded_(recorded) {}

  std::optional<Queued> next(std::size_t operation, bool again);
  Queued issue(std::size_t id);
  // The planned requests to send first, if the answer shows that their results are not there.
  // Each request gets them once, and is then the next of its operation.
  std::vector<std::size_t> answered(std::size_t operation, const Queued* queued, int status,
                                    const Value& sent, const Value& returned);

 private:
  void fill_references(Queued& queued);

  Planner& planner_;
  const pools::DynamicPools& recorded_;
  ReturnedValues returned_;
  std::set<std::size_t> prepared_;
  std::map<std::size_t, std::size_t> retries_;  // A planned request, by its operation.
  std::size_t numbered_ = 700;                // Away from the digits that a generator tries first.
  std::map<std::size_t, std::size_t> turns_;  // By planned request.
};

}  // namespace branchseed::web
