// What one run of the evaluator leaves behind: the branches that it took, and how each condition
// was computed from the inputs.
#pragma once

#include <cstdint>
#include <deque>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "evaluator/library/library.h"
#include "extractor/loader.h"

namespace branchseed {

// One step of a computation that depends on an input. Each argument's `origin` leads further back.
struct Term {
  std::string_view primitive;  // The library's name for it, or one from `step` below.
  std::vector<Value> arguments;
  std::vector<library::Keyword> keywords;
  Value result;
  std::uint32_t movable = 0;  // Bit i: arguments[i] is or holds a value with an origin.
  std::uint32_t tag = 0;      // For kInput and kAssumed; their maker gives it meaning.
  bool from_input = false;    // False if only object state leads here.
};

// Steps that are the evaluator's own, with their arguments.
namespace step {
inline constexpr std::string_view kInput = "<input>";
inline constexpr std::string_view kOpaque = "<opaque>";    // Whatever went into unmodelled code.
inline constexpr std::string_view kAssumed = "<assumed>";  // The unknown that this stands in for.
inline constexpr std::string_view kNot = "<not>";          // A bool.
inline constexpr std::string_view kBoth = "<both>";        // Bools, up to the first false one.
inline constexpr std::string_view kEither = "<either>";    // Bools, up to the first true one.
inline constexpr std::string_view kDefault = "<default>";  // What `or` gave, what it passed over.
// A constant that branches led to, then their conditions, the latest first.
inline constexpr std::string_view kChosen = "<chosen>";
inline constexpr std::string_view kField = "<field>";      // Its value, the object, its name.
inline constexpr std::string_view kChanged = "<changed>";  // A container as it was, what went in.
inline constexpr std::string_view kMapped = "<mapped>";    // The list that a comprehension read.
inline constexpr std::string_view kIsInstance = "<isinstance>";  // The value, the type.
inline constexpr std::string_view kIsSubclass = "<issubclass>";  // The class, the base.
inline constexpr std::string_view kHasAttribute = "<hasattr>";   // The value, the name.
inline constexpr std::string_view kCallable = "<callable>";      // The value.
inline constexpr std::string_view kTypeOf = "<type>";            // The value.
}  // namespace step

namespace evaluator {

struct Place {
  const ModuleSource* source = nullptr;
  const ir::Scope* scope = nullptr;
  ir::NodeId site = 0;  // As cfg::Branch::site; for a choice or a fault, the running statement.
};

struct Event {
  enum class Type : std::uint8_t {
    kEnter,    // A function's body began.
    kBranch,   // Of any decision but `except`.
    kHandler,  // True if it was entered, false if the `try` body raised nothing.
    kChoice,   // A fork that is no branch, such as the end of a comprehension's loop.
    kFault,    // An operation raised.
  };
  Type type = Type::kBranch;
  Place place;
  std::uint32_t detail = 0;  // Tells the choices of one statement apart.
  bool outcome = false;
  bool guessed = false;  // The condition was unknown, and the Guide chose.
  bool certain = true;   // Python would do the same, from the start of the run up to here.
  // A bool, or an unknown. For kFault its origin is the step that raised.
  Value condition;
  Value operand;   // kBranch: what the source tests; of several, the one that an input feeds.
  double gap = 0;  // How far apart the numbers were that were last compared.
  Raised error;    // kFault.
  // What ran for the condition, or in a handler's `try` body, is from these positions up to this
  // event and `last_term`.
  std::uint32_t first_event = 0;
  std::uint32_t first_term = 0;
  std::uint32_t last_term = 0;
};

struct Trace {
  std::deque<Term> terms;
  std::vector<Event> events;
};

// Answers what the evaluator cannot work out. `arguments` are those of the running function.
class Guide {
 public:
  virtual ~Guide() = default;

  // The outcome to follow at a condition that is unknown.
  virtual bool decide(const Place& place, std::span<const Value> arguments) = 0;

  // A value to go on with for an operand that is unknown or a guess; `index` counts as in
  // pools::Observation. May return the operand.
  virtual Value assume(const Place& place, std::size_t index, const Value& operand,
                       std::span<const Value> arguments) = 0;

  // The same for a name or a chain of attributes that no input feeds.
  virtual Value recall(const ModuleSource& source, const ir::Expr& dotted, const Value& value) = 0;
};

// Whether the value has an origin, or is a small container of one that has.
bool movable(const Value& value);

// Adds a step to the trace, and returns its result with that origin.
Value derive(Trace& trace, std::string_view primitive, std::vector<Value> arguments, Value result,
             std::span<const library::Keyword> keywords = {});

// A copy that shares nothing changeable with the value and has no marks, and so outlives the run.
Value detached(const Value& value);

}  // namespace evaluator
}  // namespace branchseed
