// The state of one evaluation: the import of a module, or a run of some inputs.
//
// The evaluator follows Python's semantics on concrete values. Where it meets code that it has no
// model for, it goes on with an unknown, and from then on no longer vouches for what it sees.
#pragma once

#include <optional>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "evaluator/program.h"
#include "evaluator/trace.h"

namespace branchseed::evaluator {

class Surroundings;

// A Python exception on its way to a handler.
struct Thrown {
  Value exception;
};

// The evaluation is over: it ran out of steps or depth, or its Guide has seen enough.
struct Halt {};

// Sets a variable for the length of a scope.
template <class T>
class Scoped {
 public:
  Scoped(T& variable, T value) : variable_(variable), before_(std::move(variable)) {
    variable_ = std::move(value);
  }
  Scoped(const Scoped&) = delete;
  Scoped& operator=(const Scoped&) = delete;
  ~Scoped() { variable_ = std::move(before_); }

 private:
  T& variable_;
  T before_;
};

// A position in the trace.
struct Mark {
  std::uint32_t event = 0;
  std::uint32_t term = 0;
};

class Interpreter {
 public:
  // For an import, whose changes stay.
  explicit Interpreter(Program& modules);
  // For a run, whose changes are taken back when the interpreter is destroyed.
  Interpreter(Program& modules, Trace& trace, Guide& guide);
  Interpreter(const Interpreter&) = delete;
  Interpreter& operator=(const Interpreter&) = delete;
  ~Interpreter();

  bool is_import() const { return trace_ == nullptr; }
  Journal& journal() { return is_import() ? program.journal() : journal_; }

  void tick(std::size_t count = 1) {
    steps += count;
    if (steps > step_limit) throw Halt{};
  }
  Scoped<std::size_t> nest();  // Counts one level of recursion.

  // Calls a primitive, and traces it. What the library cannot answer is an unknown.
  Value apply(std::string_view name, std::vector<Value> arguments,
              std::span<const library::Keyword> keywords = {});
  // The same, but gives nothing where the library has no model for these arguments.
  std::optional<Value> attempt(const library::Primitive& primitive, std::vector<Value>& arguments,
                               std::span<const library::Keyword> keywords = {});
  // The result, with this step as its origin if any argument depends on an input.
  Value derive(std::string_view step, std::vector<Value> arguments, Value result);
  // The same, whatever the arguments.
  Value track(std::string_view step, std::vector<Value> arguments, Value result);
  // A constant depends on the inputs too, if the frame's branches between two marks led to it.
  Value chosen(Value constant, const Frame& frame, Mark from, Mark to);
  // The result of code that has no model. It may raise, and may change its arguments.
  Value opaque(std::vector<Value> arguments);
  // Brings a container's marks up to date with the changes made through other references.
  void refresh(Value& value) const;
  // Call before changing a container.
  void will_change(const Value& container);

  // A real run may part from this one here, by raising.
  void doubt();
  // A real run may take another way here.
  void doubt_control();
  bool is_certain() const { return certain_; }

  Mark mark() const;
  void enter(const Frame& frame);
  // Follows a bool, or asks the Guide about an unknown, at the branch `site`.
  bool branch(const Frame& frame, ir::NodeId site, const Value& condition, Mark from);
  // The same where the source has no branch. `fallback` is followed at an unknown.
  bool choose(std::uint32_t detail, const Value& condition, bool fallback);
  void handler(const Frame& frame, ir::NodeId site, bool entered, Mark from, Mark to);
  // Takes note of a branch's operand, and lets the Guide replace one that is unknown.
  Value assume(Frame& frame, ir::NodeId site, std::size_t index, Value operand);

  void note_operand(Frame& frame, ir::NodeId site, const Value& operand, bool replaces) const;
  Value recall(const Frame& frame, const ir::Expr& dotted, Value value);

  Value exception(std::string_view type, const std::string& message);
  [[noreturn]] void raise(std::string_view type, const std::string& message);
  // Raises because of a step, which other inputs might get past.
  [[noreturn]] void fault(const Raised& error, std::string_view step, std::vector<Value> arguments,
                          std::span<const library::Keyword> keywords = {});

  Program& program;
  const std::uint64_t serial;
  std::size_t steps = 0;
  std::size_t step_limit;
  std::size_t call_depth = 0;
  std::size_t blind_choices = 0;  // Made at an unknown, with no Guide to ask.
  Place place;                    // The project's statement that is running.
  double gap = 0;                 // For the next event.
  Value handling;                 // The exception of the innermost `except` block.
  bool in_try = false;            // An import is inside a `try` that has handlers.
  bool is_tainted = false;        // An import may not get here, so what it binds is a guess.
  bool may_be_skipped = false;    // A cache could answer for the code that is running.
  Value deliberate;               // The last exception that the project's own code chose to raise.
  Surroundings* surroundings = nullptr;  // Without them, whatever is read from outside is unknown.
  std::vector<Value> generators;

 private:
  Event& record(Event::Type type, const Place& where);
  void distrust(const Value& container);
  std::optional<Value> by_version(const library::Primitive& primitive,
                                  const std::vector<Value>& arguments);
  Value mutate(const library::Primitive& primitive, std::vector<Value>& arguments,
               std::span<const library::Keyword> keywords);

  Trace* trace_ = nullptr;
  Guide* guide_ = nullptr;
  bool certain_ = true;
  Journal journal_;
  std::unordered_map<const void*, const Term*> changed_;
  std::unordered_set<const void*> distrusted_;
};

// Whether the value is unknown or a guess, or is a small container that holds such.
bool is_doubtful(const Value& value);

}  // namespace branchseed::evaluator
