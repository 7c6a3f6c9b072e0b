// Deals out the planned requests in turn, and fills their references from the responses.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "features/web/planner.h"
#include "features/web/returned.h"

namespace branchseed::web {

class Dealer {
 public:
  struct Dealt {
    std::size_t planned = 0;
    Value request;
    std::vector<Field> essential;
    bool is_new = false;
    std::vector<ReturnedValues::Offer> offers;
  };

  Dealer(Planner& planner, const pools::DynamicPools& recorded)
      : planner_(planner), recorded_(recorded) {}

  std::optional<Dealt> deal(std::size_t operation, bool again);
  void answered(std::size_t operation, const Dealt* dealt, int status, const Value& sent,
                const Value& returned);

 private:
  void fill_references(Dealt& dealt);

  Planner& planner_;
  const pools::DynamicPools& recorded_;
  ReturnedValues returned_;
  std::map<std::size_t, std::size_t> turns_;  // By planned request.
};

}  // namespace branchseed::web
