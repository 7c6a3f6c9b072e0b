// Hands out the planned requests in turn, and fills their references from the responses.
#pragma once

#include <map>
#include <optional>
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
  void answered(std::size_t operation, const Queued* queued, int status, const Value& sent,
                const Value& returned);

 private:
  void fill_references(Queued& queued);

  Planner& planner_;
  const pools::DynamicPools& recorded_;
  ReturnedValues returned_;
  std::size_t numbered_ = 700;                // Away from the digits that a generator tries first.
  std::map<std::size_t, std::size_t> turns_;  // By planned request.
};

}  // namespace branchseed::web
