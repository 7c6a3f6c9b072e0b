#include "pools/distance.h"

#include <cmath>
#include <vector>

#include "tests/catch.h"

namespace branchseed::pools {
namespace {

double away(std::string_view relation, const Value& a, const Value& b, bool outcome = false) {
  return distance_to_flip(std::vector{relation_named(relation)}, std::vector{a, b}, outcome);
}

Value text(std::string_view utf8) { return Value::str(utf8); }
Value number(std::int64_t value) { return Value::integer(value); }

TEST_CASE("numbers are as far apart as the step that flips the comparison") {
  CHECK(away("Eq", number(3), number(10)) == 7);
  CHECK(away("NotEq", number(3), Value::real(3.5), true) == 0.5);
  CHECK(away("Gt", number(3), number(10)) == 8);
  CHECK(away("GtE", number(3), number(10)) == 7);
  CHECK(away("Lt", number(3), number(10), true) == 7);
  CHECK(away("LtE", number(3), number(10), true) == 8);
  CHECK(away("Eq", Value::integer(Int(1) << 80), Value::integer((Int(1) << 80) + 2)) == 2);
}

TEST_CASE("each edit towards a text brings it nearer") {
  double last = away("Eq", Value::none(), text("open"));
  for (const char* attempt : {"", "a", "o", "op", "opn", "opem"}) {
    CAPTURE(attempt);
    const double distance = away("Eq", text(attempt), text("open"));
    CHECK(distance < last);
    CHECK(distance > 0);
    last = distance;
  }
}

TEST_CASE("membership and affixes measure the nearest candidate") {
  CHECK(away("In", number(8), Value::tuple({number(1), number(10), text("8")})) == 2);
  CHECK(away("In", text("key"), text("a long ky here")) == 1);
  CHECK(away("startswith", text("ht"), Value::tuple({text("ftp://"), text("http")})) == 2);
  CHECK(away("endswith", text("notes.tx_"), text(".txt")) < 1);
  CHECK(away("startswith", text("notes.tx_"), text(".txt")) > 2);
}

TEST_CASE("a chain is measured at the link that failed, or at its weakest") {
  const std::vector chain{Relation::kLess, Relation::kLess};
  CHECK(distance_to_flip(chain, std::vector{number(0), number(-2)}, false) == 4);
  CHECK(distance_to_flip(chain, std::vector{number(0), number(12), number(10)}, false) == 3);
  CHECK(distance_to_flip(chain, std::vector{number(0), number(8), number(10)}, true) == 2);
}

TEST_CASE("a distance is positive and finite whatever the operands") {
  const std::vector<Value> values{
      Value(),          Value::none(),         number(0), Value::integer(Int(1) << 2000),
      Value::real(NAN), Value::real(INFINITY), text(""),  Value::bytes(U"a"),
      Value::dict(),    Value::list({Value()})};
  for (const char* relation : {"truth", "Eq", "Lt", "GtE", "In", "Is", "startswith"}) {
    for (const Value& a : values) {
      for (const Value& b : values) {
        for (const bool outcome : {false, true}) {
          const double distance = away(relation, a, b, outcome);
          REQUIRE((distance > 0 && std::isfinite(distance)));
        }
      }
    }
  }
}

}  // namespace
}  // namespace branchseed::pools
