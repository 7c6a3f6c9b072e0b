// What a rule works with: a step's present arguments, and a sieve for its candidates.
//
// A rule only proposes. Each candidate is run through the library and dropped if it misses the aim,
// so a rule can be generous and need not repeat the corner cases of its primitive.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "rules/rules.h"
#include "value/capacity.h"

namespace branchseed::rules {

using Values = std::vector<Value>;
using Texts = std::vector<Text>;
using Changes = std::vector<std::pair<std::size_t, Value>>;

// Neither a result nor an error where the library cannot tell.
struct Outcome {
  Value result;
  std::optional<Raised> error;
};

// Whether a result is the wanted one. A list stands for any sequence or lazy result, and an unknown
// for anything.
bool gives(const Value& result, const Value& wanted);

class Attempt {
 public:
  using Aim = std::function<bool(const Outcome&)>;

  Attempt(const Step& step, Aim aim);

  std::string_view name() const { return step_.primitive; }
  std::string_view method() const;  // The name's last part.
  const Values& arguments() const { return arguments_; }
  std::size_t size() const { return arguments_.size(); }
  bool movable(std::size_t i) const { return step_.can_move(i); }
  const Value& result() const { return result_; }
  std::span<const library::Keyword> keywords() const { return step_.keywords; }

  // Both give an unknown for an argument that was left out.
  const Value& operator[](std::size_t i) const;
  const Value& option(std::size_t i, std::string_view keyword) const;

  // The type of text that the step works on: its receiver's, else that of an argument, else str.
  Kind text_kind() const;
  Value as_text(Text text) const { return Value::text(text_kind(), std::move(text)); }

  Outcome run(const Changes& changes) const;

  // Each keeps the candidate, and says so, unless it misses the aim, is a repeat, moves a fixed
  // argument or finds no room.
  bool offer(Changes changes, std::string_view kind = {});
  bool offer(std::size_t i, Value value, std::string_view kind = {});
  void offer_each(std::size_t i, const Values& values, std::string_view kind = {});
  void offer_texts(std::size_t i, const Texts& texts, std::string_view kind = {});
  // For a blind guess: also drops a candidate that the library cannot run.
  bool guess(Changes changes);
  // Also keeps a candidate that gives another result, marked as near.
  bool approach(Changes changes);
  bool approach(std::size_t i, Value value);

  // From now on the argument has this value, and every answer says so.
  void assume(std::size_t i, Value value);

  void set_room(std::size_t answers) { room_ = answers; }
  bool full() const { return answers_.size() >= room_ || checks_ >= capacity::kChecksPerRule; }
  bool empty() const { return answers_.empty() && unchecked_.empty(); }
  bool solved() const;  // Whether there is an answer that is not just near.
  std::size_t count() const { return answers_.size(); }
  std::vector<Rewrite> take();

 private:
  enum class Demand : std::uint8_t { kProven, kPlausible, kNear };
  bool consider(Changes changes, std::string_view kind, Demand demand);
  bool changes_anything(const Changes& changes) const;

  const Step& step_;
  Aim aim_;
  Values arguments_;
  Value result_;
  Changes assumed_;
  std::vector<Rewrite> answers_;
  std::vector<Rewrite> unchecked_;  // Those that the library could not run.
  std::size_t room_ = capacity::kRewritesPerRule;
  std::size_t checks_ = 0;
};

// A primitive's result, or an unknown if it raises or is not modelled.
Value compute(std::string_view primitive, const Values& arguments,
              std::span<const library::Keyword> keywords = {});

// Calls `visit(side, other)` for each movable one of two operands, and shares the room out.
void each_side(Attempt& a, const std::function<void(std::size_t, std::size_t)>& visit);

}  // namespace branchseed::rules
