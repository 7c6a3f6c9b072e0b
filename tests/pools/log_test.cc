#include "pools/log.h"

#include <xxhash.h>

#include <cmath>
#include <string>
#include <vector>

#include "tests/catch.h"

namespace branchseed::pools {
namespace {

template <class Write>
Packed packed(std::uint32_t count, Write write) {
  Packed result{.count = count};
  ValueWriter writer(result.bytes);
  write(writer);
  return result;
}

std::string record(const std::string& branch) {
  std::string log;
  append_observation(log, {.branch = branch, .outcome = true, .context = "checkout", .time = 7},
                     packed(1, [&](ValueWriter& w) { w.str("seen at " + branch); }),
                     packed(1, [](ValueWriter& w) {
                       w.str("count");
                       w.integer(-3);
                     }));
  return log;
}

// A sound frame around any payload.
std::string framed(const std::string& payload, std::uint8_t version = kLogVersion) {
  std::string log = record("x").substr(0, 5) + static_cast<char>(version);
  const auto append = [&](char type, std::size_t number) {
    log += type;
    for (int shift = 24; shift >= 0; shift -= 8) log += static_cast<char>(number >> shift);
  };
  append('\xce', XXH32(payload.data(), payload.size(), version));
  append('\xc6', payload.size());
  return log + payload;
}

std::string branches_in(const DynamicPools& pools) {
  std::string found;
  for (const char* branch : {"a", "b", "c"}) {
    if (!pools.of(branch).empty()) found += branch;
  }
  return found;
}

TEST_CASE("an observation is read as it was written") {
  DynamicPools pools;
  CHECK(read_log(record("a"), pools, "f(1)").records == 1);
  REQUIRE(pools.of("a").size() == 1);
  const Observation& seen = pools.of("a").front();
  CHECK(seen.outcome);
  CHECK(seen.context == "checkout");
  CHECK(seen.start == "f(1)");
  CHECK(seen.time == 7);
  CHECK(to_source(seen.operands.at(0)) == "'seen at a'");
  CHECK(seen.arguments.at(0).first == "count");
  CHECK(to_source(seen.arguments.at(0).second) == "-3");
}

TEST_CASE("version 1's bytes stay readable") {
  DynamicPools pools;
  read_log(framed(std::string("\x94\x00\xa1\x61\xc2\xa0", 6), 1), pools);
  CHECK(pools.taken("a", false));
  CHECK_FALSE(pools.taken("a", true));
}

TEST_CASE("values keep their types") {
  const std::vector<Value> values = unpack(packed(7, [](ValueWriter& w) {
    w.integer(1);
    w.real(1);
    w.boolean(true);
    w.open(Tag::kBigInt, 1);
    w.str("-10000000000000000");
    w.open(Tag::kDict, 2);
    w.bytes("k");
    w.open(Tag::kTuple, 1);
    w.none();
    w.real(NAN);
    w.open(static_cast<Tag>(200), 0);
  }));
  REQUIRE(values.size() == 7);
  CHECK(to_source(Value::list({values.begin(), values.begin() + 5})) ==
        "[1, 1.0, True, -18446744073709551616, {b'k': (None,)}]");
  CHECK(std::isnan(values[5].as_double()));
  CHECK_FALSE(values[6].known());
}

TEST_CASE("a log cut at any length loses only its last record") {
  const std::string log = record("a") + record("b") + record("c");
  const std::size_t each = record("a").size();
  for (std::size_t length = 0; length <= log.size(); ++length) {
    CAPTURE(length);
    DynamicPools pools;
    const LogReport report = read_log(log.substr(0, length), pools);
    REQUIRE(branches_in(pools) == std::string("abc").substr(0, length / each));
    REQUIRE(report.consumed == length / each * each);
    REQUIRE(report.damaged == 0);
  }
}

TEST_CASE("a flipped bit costs only the record that holds it") {
  const std::string log = record("a") + record("b") + record("c");
  const std::size_t each = record("a").size();
  for (std::size_t bit = 0; bit < 8 * log.size(); ++bit) {
    CAPTURE(bit);
    std::string damaged = log;
    damaged[bit / 8] = static_cast<char>(damaged[bit / 8] ^ (1 << bit % 8));
    DynamicPools pools;
    const LogReport report = read_log(damaged, pools);
    REQUIRE(branches_in(pools) == std::string("abc").erase(bit / 8 / each, 1));
    REQUIRE(report.newer_version == 0);
  }
}

TEST_CASE("a log that was cut can be joined to another") {
  DynamicPools pools;
  const LogReport report = read_log(record("a") + record("b").substr(0, 30) + record("c"), pools);
  CHECK(branches_in(pools) == "ac");
  CHECK(report.damaged == 1);
}

// Headers that each claim `length` bytes, under a checksum that is wrong.
std::string broken_headers(std::size_t count, std::size_t length) {
  std::string header = framed(std::string(length, 'x')).substr(0, 16);
  header[7] = static_cast<char>(~header[7]);
  std::string log;
  while (count-- > 0) log += header;
  return log;
}

std::string record_holding(const std::string& branch, const std::string& bytes) {
  std::string log;
  append_observation(log, {.branch = branch}, packed(1, [&](ValueWriter& w) { w.bytes(bytes); }),
                     {});
  return log;
}

void check_damage(std::size_t length, bool between_records) {
  CAPTURE(length, between_records);
  const std::string sound = between_records ? framed("\x91\x09") : "";
  const std::string unit = broken_headers(1, length) + sound;
  constexpr std::size_t kUnits = 300'000;
  std::string log;
  for (std::size_t i = 0; i < kUnits; ++i) log += unit;
  log += record_holding("a", std::string(length, 'x') + record("b") + record("b")) + record("c");
  DynamicPools pools;
  const LogReport report = read_log(log, pools);
  CHECK(branches_in(pools) == "ac");
  CHECK(report.records == 2 + (between_records ? kUnits : 0));
  CHECK(report.consumed == log.size());
}

// Hashing all that these headers claim would come to terabytes.
TEST_CASE("records among any number of broken headers are all read") {
  for (const std::size_t length : {0, 50, 3'000, 1 << 16, 1 << 23}) {
    check_damage(length, false);
    check_damage(length, true);
  }
}

TEST_CASE("a record that holds a whole log is read after damage, and what it holds is not") {
  std::string inner;
  for (int i = 0; i < 100; ++i) inner += record("b");
  const std::string outer = record_holding("a", inner);
  for (std::string log : {outer.substr(0, 20), broken_headers(20'000, std::size_t{1} << 16)}) {
    DynamicPools pools;
    read_log(log.append(outer).append(record("c")), pools);
    CHECK(branches_in(pools) == "ac");
  }
}

TEST_CASE("a sound frame around any payload is safe to read") {
  const std::string payload = record("a").substr(16);
  for (std::size_t at = 0; at < payload.size(); ++at) {
    for (const char byte : {'\x00', '\x7f', '\x91', '\xc1', '\xcf', '\xdb', '\xdd', '\xdf'}) {
      std::string changed = payload;
      changed[at] = byte;
      DynamicPools pools;
      const LogReport report = read_log(framed(changed) + record("c"), pools);
      REQUIRE(report.records + report.damaged == 2);
      REQUIRE(pools.of("c").size() == 1);
    }
  }
  DynamicPools pools;
  CHECK(read_log(framed(std::string(100'000, '\x91')), pools).damaged == 1);
}

TEST_CASE("an unknown type of record is skipped, and a newer version stops the reader") {
  DynamicPools pools;
  const LogReport report = read_log(
      framed("\x91\x09") + record("a") + framed("?", kLogVersion + 1) + record("b"), pools);
  CHECK(branches_in(pools) == "a");
  CHECK(report.damaged == 0);
  CHECK(report.newer_version == kLogVersion + 1);
}

}  // namespace
}  // namespace branchseed::pools
