// The operand log: what runs have recorded. It is user data, so every later release must read it.
//
// A log is a run of records and nothing else. Having no header, logs can be cut between records and
// joined with `cat`, and no one byte is needed to read the rest. A record is a msgpack array whose
// first four parts have fixed widths:
//
//   94 a3 'b' 's' 'l'   A mark, by which a reader finds the next record after a damaged one.
//   VV                  The format's version, 1 to 127. This frame is the same in all of them.
//   ce CC CC CC CC      XXH32 of the payload, with the version as its seed.
//   c6 NN NN NN NN      The payload's length. The payload follows.
//
// The checksum covers the version, so a flipped bit is never taken for a newer format. A payload is
// a msgpack array that starts with its type:
//
//   [0, branch, outcome, context, stamp]                                      An outcome.
//   [1, branch, outcome, context, time, [operand...], {name: value}, stamp]   An Observation.
//   [2, file, [line key...], context]                                         Executed lines.
//   [3, branch, name, context]                                                A withheld secret.
//   [4, branch, [module, function], context, {name: value}]                   A Call.
//
// A stamp is [file, code], and may be missing.
//
// Every type, now and later, has what it is about in its second field and a context in its fourth.
//
// A reader skips types that it does not know and fields past those that it knows, so adding either
// needs no new version. The time lets logs merge in any order; see DynamicPools.
//
// None, booleans, floats, bytes, 64-bit integers and text are msgpack's own (text is UTF-8, with a
// lone surrogate as three bytes). Any other value is an array that starts with a Tag. No value
// holds code, and reading a log looks up no name, so it runs nothing.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "pools/dynamic_pool.h"

namespace branchseed::pools {

inline constexpr std::uint8_t kLogVersion = 1;

// Part of the format: never renumber.
enum class RecordType : std::uint8_t {
  kOutcome = 0,
  kObservation = 1,
  kLines = 2,
  kWithheld = 3,
  kCall = 4,
  kOther = 255,  // Never written. It stands for the types of later releases.
};

// Part of the format: never renumber. A reader takes a tag that it does not know for kUnknown.
enum class Tag : std::uint8_t {
  kUnknown = 0,    // Nothing follows.
  kBigInt = 1,     // Hexadecimal digits, after an optional minus.
  kByteArray = 2,  // Bytes.
  kTuple = 3,      // Items, as for the next three.
  kList = 4,
  kSet = 5,
  kFrozenSet = 6,
  kDict = 7,     // Keys and values in turn.
  kRange = 8,    // Start, stop and step.
  kPattern = 9,  // A compiled regular expression's source and flags.
  kPart = 10,    // A container of which only the first items were kept.
  // Only in a Call:
  kName = 11,  // A module's name, and the dotted path in it to a class, a function or a constant.
  // Its class's name, and a tuple: the kNames of its class and of some bases, the arguments of its
  // constructor and its fields as dicts, and the built-in value that it extends. Each but the first
  // may be unknown.
  kObject = 12,
  kRecord = 13,  // Anywhere: a named tuple's names and items in turn.
};

// Appends values in the log's format.
class ValueWriter {
 public:
  explicit ValueWriter(std::string& out) : out_(out) {}

  void none();
  void boolean(bool value);
  void integer(std::int64_t value);
  void real(double value);
  void str(std::string_view utf8);
  void bytes(std::string_view bytes);
  // That many values follow, or names and values. A recorded container needs open() instead.
  void array(std::size_t size);
  void map(std::size_t size);
  // The next `parts` values belong to this one.
  void open(Tag tag, std::size_t parts);

 private:
  std::string& out_;
};

std::vector<Value> unpack(const Packed& values);

// A value of a Call. One that holds no kName or kObject has no tag, and is all in `value`.
struct Tree {
  Value value;
  Tag tag = Tag::kUnknown;
  std::vector<Tree> parts;
};

std::vector<Tree> unpack_trees(const Packed& values);

// Which code made a record; see engine/index/stamps.h.
struct Stamp {
  std::string_view file;  // As branch ids spell it. Empty if the record does not say.
  std::uint64_t code = 0;
};

struct Event {
  std::string_view branch;
  bool outcome = false;
  std::string_view context;
  std::uint64_t time = 0;
  Stamp stamp;
};

void append_outcome(std::string& log, const Event& event);
// Each of the arguments is a name and then a value, and counts once.
void append_observation(std::string& log, const Event& event, const Packed& operands,
                        const Packed& arguments);
void append_lines(std::string& log, std::string_view file, std::span<const LineKey> lines,
                  std::string_view context);
void append_withheld(std::string& log, std::string_view branch, std::string_view name,
                     std::string_view context);

void append_call(std::string& log, std::string_view branch, const Call& call,
                 std::string_view context);

struct LogReport {
  std::size_t records = 0;
  std::size_t damaged = 0;   // Stretches of bytes that were skipped.
  std::size_t consumed = 0;  // What follows may be a record that is still being written.
  int newer_version = 0;     // If not 0, reading stopped at a record of this version.
};

// Whether an outcome or an observation holds for the code as it is now.
using Judge = std::function<bool(const Event&)>;

// `start` becomes that of every Observation. Without a judge, nothing is stale.
LogReport read_log(std::string_view log, DynamicPools& pools, std::string_view start = {},
                   const Judge& judge = {});

// A sound record, for tools that copy or drop records without decoding their values.
struct Record {
  std::string_view bytes;  // With its frame, so a log in itself. It points into the scanned log.
  RecordType type = RecordType::kOther;
  // `branch` is the file for kLines. Only observations have a time. The views last for one visit.
  Event event;
};

LogReport scan_log(std::string_view log, const std::function<void(const Record&)>& visit);

}  // namespace branchseed::pools
