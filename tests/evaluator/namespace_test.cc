#include "evaluator/namespace.h"

#include <algorithm>
#include <random>

#include "tests/catch.h"

namespace branchseed::evaluator {
namespace {

TEST_CASE("names are found, and keep their order, through any growth and erasure") {
  constexpr unsigned kNames = 90;
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): the test must repeat.
  Namespace names;
  std::vector<std::string> expected;
  for (int step = 0; step < 3'000; ++step) {
    const bool undoes = !expected.empty() && random() % 5 == 0;
    const std::string name = undoes ? expected.back() : "n" + std::to_string(random() % kNames);
    if (undoes || random() % 4 == 0) {
      REQUIRE(names.erase(name) == (std::erase(expected, name) != 0));
    } else {
      if (std::ranges::count(expected, name) == 0) expected.push_back(name);
      names.set(name, Value::str(name));
    }
    REQUIRE(std::ranges::equal(names.entries(), expected, {}, &Namespace::Entry::first));
    const auto is_found = [&](const std::string& each) {
      return names.find(each) != nullptr && to_utf8(names.find(each)->text()) == each;
    };
    REQUIRE(std::ranges::all_of(expected, is_found));
    REQUIRE(is_found(name) == (std::ranges::count(expected, name) != 0));
  }
}

}  // namespace
}  // namespace branchseed::evaluator
