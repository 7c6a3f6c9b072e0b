#include "pools/dynamic_pool.h"

#include <algorithm>
#include <random>

#include "tests/catch.h"
#include "value/capacity.h"

namespace branchseed::pools {
namespace {

Observation seen(std::int64_t operand, std::int64_t argument = 0, std::uint64_t time = 0) {
  return {.operands = {Value::integer(operand)},
          .arguments = {{"n", Value::integer(argument)}},
          .time = time};
}

std::vector<std::string> listing(const DynamicPools& pools) {
  std::vector<std::string> lines;
  for (const Observation& held : pools.of("b")) {
    lines.push_back(*to_source(held.operands.front()) + " " +
                    *to_source(held.arguments.front().second));
  }
  return lines;
}

TEST_CASE("a pool holds an observation once, and tells 1 from 1.0 and True") {
  DynamicPools pools;
  CHECK(pools.add("b", seen(1)));
  const std::uint64_t version = pools.version("b");
  CHECK_FALSE(pools.add("b", seen(1)));
  CHECK(pools.version("b") == version);
  CHECK(pools.add("b", {.operands = {Value::real(1)}}));
  CHECK(pools.add("b", {.operands = {Value::boolean(true), Value()}}));
  CHECK(pools.distinct_operands("b") == 3);
  CHECK(pools.version("b") > version);
  CHECK(pools.taken("b", false));
  CHECK_FALSE(pools.taken("b", true));
  CHECK(pools.of("other").empty());
}

TEST_CASE("a full pool keeps the newest, and one outcome does not crowd out the other") {
  DynamicPools pools;
  Observation rare = seen(-1);
  rare.outcome = true;
  pools.add("b", rare);
  for (int i = 0; i < 100; ++i) pools.add("b", seen(i));
  CHECK(pools.of("b").size() == capacity::kObservationsPerOutcome + 1);
  CHECK(listing(pools).front() == "99 0");
  CHECK(listing(pools).back() == "-1 0");
}

TEST_CASE("further arguments for one operand do not crowd out another operand") {
  DynamicPools pools;
  pools.add("b", seen(1));
  for (int i = 0; i < 100; ++i) pools.add("b", seen(2, i));
  CHECK(listing(pools).at(0) == "2 99");
  CHECK(listing(pools).at(1) == "1 0");
}

TEST_CASE("a busy context crowds out nothing of another's") {
  DynamicPools pools;
  const auto add = [&](std::int64_t operand, const char* context) {
    Observation observation = seen(operand);
    observation.context = context;
    pools.add("b", observation);
  };
  add(-1, "quiet");
  for (int i = 0; i < 100; ++i) add(i, "busy");
  pools.mark_taken("b", true, "quiet");
  CHECK(listing(pools).back() == "84 0");
  CHECK(listing(pools.only("quiet")) == std::vector<std::string>{"-1 0"});
  CHECK(pools.of("b", "busy").size() == capacity::kObservationsPerOutcome);
  CHECK(pools.contexts_that_took("b", false) == std::vector<std::string>{"busy", "quiet"});
  CHECK(pools.contexts_that_took("b", true) == std::vector<std::string>{"quiet"});
  CHECK_FALSE(pools.only("busy").taken("b", true));
}

TEST_CASE("observations with times give the same pool in any order") {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
  for (const unsigned operands : {3U, 12U, 40U}) {
    std::vector<Observation> all(80);
    for (Observation& each : all) {
      const auto operand = static_cast<std::int64_t>(random() % operands);
      const auto argument = static_cast<std::int64_t>(random() % 9);
      each = seen(operand, argument, 1 + random() % 50);
    }
    std::vector<std::string> expected;
    for (int round = 0; round < 10; ++round) {
      std::ranges::shuffle(all, random);
      DynamicPools pools;
      for (const Observation& each : all) pools.add("b", each);
      if (round == 0) expected = listing(pools);
      REQUIRE(listing(pools) == expected);
    }
  }
}

}  // namespace
}  // namespace branchseed::pools
