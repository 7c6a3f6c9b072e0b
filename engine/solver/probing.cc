#include "engine/solver/probing.h"

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "extractor/capacity.h"
#include "extractor/evaluator/interpreter.h"

namespace branchseed::solver {
namespace {

constexpr std::size_t kProbedInputs = 3;
constexpr std::size_t kAnswers = 2;
constexpr std::size_t kStepsPerTerm = 3;  // As the evaluator would count them.
constexpr std::size_t kEarlierEvents = 8;
constexpr std::size_t kVariedLength = 64;
constexpr std::size_t kDepth = 400;
constexpr std::int64_t kNeighbours = 40;
constexpr std::size_t kPositions = 4;

struct Spent {};

class Prober {
 public:
  Prober(const Value& condition, bool outcome, const std::vector<const Value*>& earlier)
      : condition_(condition), outcome_(outcome), earlier_(earlier) {}

  void vary_characters(const Term& leaf) {
    // One of each sort that patterns and character classes tell apart.
    constexpr TextView kSorts =
        U"\u00e9\u4e2d\u0301\u0660\u05d0\u00a0\u200d\u00c9aZ0_-.+/:@*%#=,; \t\n\"'\\()[]<>\x7f\x01";
    leaf_ = &leaf;
    const Text& text = leaf.result.text();
    for (const char32_t c : kSorts) {
      if (c > 0xFF && !leaf.result.is(Kind::kStr)) continue;
      for (const Text& trial : {Text(1, c), Text(text).replace(0, 1, 1, c), text + c,
                                Text(text).insert(text.size() / 2, 1, c)}) {
        attempt(Value::text(leaf.result.kind(), trial));
      }
    }
  }

  void vary(const Term& leaf) {
    leaf_ = &leaf;
    const Value& present = leaf.result;
    if (present.is(Kind::kInt)) vary_integer(present.as_int());
    if (present.is(Kind::kFloat)) bisect(present.as_double(), false);
    if (present.is_text()) vary_text(present);
    if (present.is_sequence()) vary_items(present);
  }

  Edits found;
  std::size_t work = 0;

 private:
  Value replay(const Value& value, std::size_t depth) {
    if (value.origin == leaf_) return trial_;
    if (value.origin == nullptr)
      return evaluator::movable(value) ? replay_items(value, depth) : value;
    if (const auto known = memo_.find(value.origin); known != memo_.end()) return known->second;
    if (++work > capacity::kProbingSteps || depth > kDepth) throw Spent{};
    return memo_[value.origin] = replay(*value.origin, depth + 1);
  }

  Value replay_items(const Value& value, std::size_t depth) {
    if (!value.is_sequence()) return value;
    std::vector<Value> items = value.items();
    for (Value& item : items) item = replay(item, depth + 1);
    return Value::collection(value.kind(), std::move(items));
  }

  Value replay(const Term& term, std::size_t depth) {
    const std::string_view name = term.primitive;
    if (name == step::kMapped) return replay_items(term.result, depth);
    if (name == step::kField || name == step::kDefault) return replay(term.arguments[0], depth);
    if (name == step::kNot) return Value::boolean(!truth(replay(term.arguments[0], depth)));
    if (name == step::kBoth || name == step::kEither) {
      const bool decisive = name == step::kEither;
      const auto decides = [&](const Value& part) {
        return truth(replay(part, depth)) == decisive;
      };
      return Value::boolean(std::ranges::any_of(term.arguments, decides) == decisive);
    }
    const library::Primitive* primitive = library::find(name);
    if (primitive == nullptr || primitive->use == library::Use::kMutator) return term.result;
    std::vector<Value> arguments = term.arguments;
    for (Value& argument : arguments) {
      argument = replay(argument, depth);
      if (!argument.known()) throw Unsupported{"an unknown step"};
    }
    const bool compares = arguments.size() == 2 && term.result.is(Kind::kBool);
    if (compares && arguments[0].is_number() && arguments[1].is_number()) {
      difference_ = arguments[0].as_double() - arguments[1].as_double();
    }
    return primitive->call({arguments, term.keywords});
  }

  // The last comparison's left side less its right, unless the trial raises.
  std::optional<double> attempt(const Value& trial) {
    if (found.size() >= kAnswers) throw Spent{};
    trial_ = trial;
    memo_.clear();
    difference_.reset();
    try {
      const bool is_met = truth(replay(condition_, 0)) == outcome_;
      const evaluator::Scoped kept(difference_, difference_);
      const auto holds = [&](const Value* earlier) {
        return truth(replay(*earlier, 0)) == earlier->as_bool();
      };
      if (is_met && std::ranges::all_of(earlier_, holds))
        found.push_back({.leaves = {{leaf_->tag, trial}}, .kind = "full"});
    } catch (const Raised&) {
      return std::nullopt;
    } catch (const Unsupported&) {
      return std::nullopt;
    }
    return difference_;
  }

  // Strides outwards until the difference changes sign, and then halves the interval.
  void bisect(double start, bool whole) {
    constexpr int kDoublings = 48;
    constexpr int kHalvings = 64;
    const auto at = [&](double x) {
      return attempt(whole ? Value::integer(Int::truncate(x)) : Value::real(x));
    };
    const std::optional<double> origin = std::isfinite(start) ? at(start) : std::nullopt;
    if (!origin) return;
    for (const double sign : {1.0, -1.0}) {
      double near = start;
      for (int doubling = 0; doubling < kDoublings; ++doubling) {
        double far = start + sign * std::ldexp(1.0, doubling);
        const std::optional<double> there = at(far);
        if (!there) break;
        if ((*there < 0) == (*origin < 0)) {
          near = far;
          continue;
        }
        for (int halving = 0; halving < kHalvings && (!whole || std::abs(far - near) > 1);
             ++halving) {
          const double middle = whole ? std::floor((near + far) / 2) : (near + far) / 2;
          ((at(middle).value_or(0) < 0) == (*origin < 0) ? near : far) = middle;
        }
        break;
      }
    }
  }

  void vary_integer(const Int& present) {
    bisect(present.to_double(), true);
    for (std::int64_t distance = 1; distance <= kNeighbours; ++distance) {
      attempt(Value::integer(present + distance));
      attempt(Value::integer(present - distance));
    }
    for (std::int64_t distance = kNeighbours + 1; distance <= kNeighbours * kNeighbours;
         ++distance) {
      attempt(Value::integer(present + distance));
    }
  }

  void vary_text(const Value& present) {
    const Text& text = present.text();
    const auto with = [&](std::size_t at, TextView part) {
      attempt(Value::text(present.kind(), Text(text).replace(at, part.size(), part)));
    };
    // Check digits stand at the end, or else near the start.
    for (std::size_t n = 0; n < std::min(text.size(), kPositions); ++n) {
      const std::size_t at = n % 2 == 0 ? text.size() - 1 - n / 2 : n / 2;
      const bool is_digit = text[at] >= '0' && text[at] <= '9';
      const char32_t last = is_digit ? '9' : present.is(Kind::kStr) ? '~' : 0xFF;
      for (char32_t c = is_digit ? '0' : present.is(Kind::kStr) ? ' ' : 0; c <= last; ++c)
        with(at, TextView(&c, 1));
    }
    for (char32_t pair = 0; pair < 100 && text.size() >= 2; ++pair) {
      with(text.size() - 2, Text{U'0' + pair / 10, U'0' + pair % 10});
    }
  }

  void vary_items(const Value& present) {
    if (present.items().empty() || !present.items().back().is(Kind::kInt)) return;
    for (std::int64_t distance = -kNeighbours; distance <= kNeighbours; ++distance) {
      std::vector<Value> items = present.items();
      items.back() = Value::integer(items.back().as_int() + distance);
      attempt(Value::collection(present.kind(), std::move(items)));
    }
  }

  const Value& condition_;
  bool outcome_;
  const std::vector<const Value*>& earlier_;
  const Term* leaf_ = nullptr;
  Value trial_;
  std::unordered_map<const Term*, Value> memo_;
  std::optional<double> difference_;
};

// Whether arithmetic lies between the inputs and the condition. Anything else has exact rules.
bool computes(const Value& value, int& budget) {
  if (value.origin == nullptr || --budget < 0) return false;
  const Term& term = *value.origin;
  for (const std::string_view name : {"mod", "mul", "pow", "floordiv", "truediv", "xor", "and",
                                      "sum", "rshift", "abs", "sub", "add", "math.sqrt"}) {
    if (term.primitive == name && term.result.is_number() && (name != "add" || term.movable == 3) &&
        (name != "sub" || term.movable == 3))
      return true;
  }
  return std::ranges::any_of(term.arguments,
                             [&](const Value& argument) { return computes(argument, budget); });
}

// Whether the condition asks what sort of characters a text has.
bool classifies(const Value& value, int depth) {
  if (value.origin == nullptr || depth == 0) return false;
  const std::string_view name = value.origin->primitive;
  if (name.starts_with("re.") ? !name.starts_with("re.Match.")
                              : name.starts_with("str.is") || name.starts_with("unicodedata."))
    return true;
  return std::ranges::any_of(value.origin->arguments, [&](const Value& argument) {
    return classifies(argument, depth - 1);
  });
}

}  // namespace

Edits probe(const Run& run, std::size_t event, bool outcome, std::size_t& work) {
  const Value& condition = run.trace.events[event].condition;
  int budget = 40;
  const bool is_arithmetic = computes(condition, budget);
  if (!condition.known() || (!is_arithmetic && !classifies(condition, 3))) return {};
  std::vector<const Value*> earlier;
  for (std::size_t i = event - std::min(event, kEarlierEvents); i < event; ++i) {
    const Value& one = run.trace.events[i].condition;
    if (one.is(Kind::kBool) && one.origin != nullptr) earlier.push_back(&one);
  }
  Edits edits;
  std::vector<const Term*> leaves = sources_of(condition);
  leaves.resize(std::min(leaves.size(), kProbedInputs));
  for (const Term* leaf : leaves) {
    Prober prober(condition, outcome, earlier);
    try {
      if (is_arithmetic) {
        prober.vary(*leaf);
      } else if (leaf->result.is_text() && leaf->result.text().size() <= kVariedLength) {
        prober.vary_characters(*leaf);
      }
    } catch (const Spent&) {  // NOLINT(bugprone-empty-catch): what it found by then counts.
    }
    work += kStepsPerTerm * prober.work;
    offer(edits, std::move(prober.found));
  }
  return edits;
}

}  // namespace branchseed::solver
