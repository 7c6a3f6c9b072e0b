#include "solver/probing.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "solver/replay.h"
#include "solver/tuning.h"

namespace branchseed::solver {
namespace {

// One of each sort that patterns and character classes tell apart.
constexpr TextView kSorts =
    U"aZ0_-.+/:@*%#=,;\u00e9\u4e2d\u0301\u0660\u05d0\u00a0\u200d\u00c9 \t\n\"'\\()[]<>\x7f\x01";

Value whole(double number) { return Value::integer(Int::truncate(std::round(number))); }

class Prober {
 public:
  Prober(const Value& condition, bool outcome, const std::vector<const Value*>& earlier)
      : condition_(condition), outcome_(outcome), earlier_(earlier) {}

  void vary_number(const Term& leaf) {
    const Value& present = leaf.result;
    if (present.is(Kind::kInt)) vary_integer(leaf);
    if (present.is(Kind::kFloat)) bisect(leaf);
    if (present.is_text()) vary_digits(leaf);
    if (!present.is_sequence() || present.items().empty() ||
        !present.items().back().is(Kind::kInt)) {
      return;
    }
    for (std::int64_t distance = -kNeighbours; distance <= kNeighbours; ++distance) {
      std::vector<Value> items = present.items();
      items.back() = Value::integer(items.back().as_int() + distance);
      attempt({{&leaf, Value::collection(present.kind(), std::move(items))}});
    }
  }

  // Where the condition is on a length, a character goes in as often as that is short.
  void vary_characters(const Term& leaf) {
    const Text& text = leaf.result.text();
    const double gap = std::abs(attempt({}).value_or(1));
    const auto count = static_cast<std::size_t>(std::clamp<double>(gap, 1, kVariedLength));
    for (const char32_t c : kSorts) {
      if (c > 0xFF && !leaf.result.is(Kind::kStr)) continue;
      const Text part(count, c);
      for (const Text& trial : {text + part, part + text, Text(text).insert(text.size() / 2, part),
                                Text(text).replace(0, 1, 1, c), Text(1, c)}) {
        attempt({{&leaf, Value::text(leaf.result.kind(), trial)}});
      }
    }
  }

  void vary_members(const Term& leaf, const Value& table) {
    for (const Value& member : elements(table)) {
      if (member.is(leaf.result.kind())) attempt({{&leaf, member}});
    }
  }

  // Two or three integers that several conditions tie together.
  void vary_together(const std::vector<const Term*>& leaves) {
    for (const Value* other : earlier_) {
      for (std::size_t i = 0; i < leaves.size(); ++i) {
        solve_pair(*other, *leaves[i], *leaves[(i + 1) % leaves.size()]);
      }
    }
    for (std::int64_t most = 1; most <= kGrid; ++most) {
      for (std::int64_t a = 1; a <= most; ++a) {
        for (std::int64_t b = leaves.size() > 2 ? a : most; b <= most; ++b) {
          std::array<std::int64_t, 3> values{a, b, most};
          const auto end = values.begin() + std::ssize(leaves);
          do {
            Trial trial;
            for (const Term* leaf : leaves) {
              trial.emplace_back(leaf, Value::integer(values[trial.size()]));
            }
            attempt(trial);
          } while (std::next_permutation(values.begin(), end));
        }
      }
    }
  }

  Edits found;
  Replay replay;

 private:
  // Gives the condition's difference, if it has one.
  std::optional<double> attempt(const Trial& trial) {
    if (found.size() >= kTrialAnswers) throw Replay::Spent{};
    replay.begin(trial);
    const std::optional<Replay::Answer> answer = replay.condition(condition_);
    const auto holds = [&](const Value* earlier) {
      const std::optional<Replay::Answer> again = replay.condition(*earlier);
      return again && again->outcome == earlier->as_bool();
    };
    if (answer && answer->outcome == outcome_ && std::ranges::all_of(earlier_, holds)) {
      Edit& edit = found.emplace_back(Edit{.cost = kByChance, .kind = "trial"});
      for (const auto& [leaf, value] : trial) edit.leaves.emplace_back(leaf->tag, value);
    }
    return answer ? answer->difference : std::nullopt;
  }

  // Takes both conditions for linear in both inputs: ours is to be met, and the other kept as it
  // is.
  void solve_pair(const Value& other, const Term& x, const Term& y) {
    const auto moved = [&](double dx, double dy) {
      return Trial{{&x, whole(x.result.as_double() + dx)}, {&y, whole(y.result.as_double() + dy)}};
    };
    std::array<std::array<double, 3>, 2> at{};  // By condition: here, a step along x, one along y.
    for (std::size_t point = 0; point < 3; ++point) {
      replay.begin(moved(point == 1 ? 1 : 0, point == 2 ? 1 : 0));
      for (std::size_t row = 0; row < 2; ++row) {
        const std::optional<Replay::Answer> answer =
            replay.condition(row == 0 ? condition_ : other);
        if (!answer || !answer->difference) return;
        at[row][point] = *answer->difference;
      }
    }
    const double other_x = at[1][1] - at[1][0];
    const double other_y = at[1][2] - at[1][0];
    const double determinant = (at[0][1] - at[0][0]) * other_y - (at[0][2] - at[0][0]) * other_x;
    for (const double beyond : {0, 1, -1, 2, -2}) {
      const double scale = (beyond - at[0][0]) / determinant;
      if (std::abs(scale * other_x) + std::abs(scale * other_y) < 1e15) {
        attempt(moved(scale * other_y, -scale * other_x));
      }
    }
  }

  // Strides outwards until the difference changes sign, and then halves the interval.
  void bisect(const Term& leaf) {
    const bool is_whole = leaf.result.is(Kind::kInt);
    const double start = leaf.result.as_double();
    const auto at = [&](double x) {
      return attempt({{&leaf, is_whole ? whole(x) : Value::real(x)}});
    };
    const std::optional<double> origin = std::abs(start) < 1e300 ? at(start) : std::nullopt;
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
        for (int halving = 0; halving < kHalvings && (!is_whole || std::abs(far - near) > 1);
             ++halving) {
          const double middle = is_whole ? std::floor((near + far) / 2) : (near + far) / 2;
          ((at(middle).value_or(0) < 0) == (*origin < 0) ? near : far) = middle;
        }
        break;
      }
    }
  }

  void vary_integer(const Term& leaf) {
    const Int present = leaf.result.as_int();
    const auto at = [&](const Int& number) { attempt({{&leaf, Value::integer(number)}}); };
    for (std::int64_t distance = 1; distance <= kNeighbours; ++distance) {
      at(present + distance);
      at(present - distance);
    }
    // Bit tricks tend to ask for a power of two.
    for (std::size_t bit = 0; bit < 64; ++bit) at(Int(1) << bit);
    bisect(leaf);
    for (std::int64_t distance = kNeighbours + 1; distance <= kNeighbours * kNeighbours;
         ++distance) {
      at(present + distance);
    }
  }

  void vary_digits(const Term& leaf) {
    const Value& present = leaf.result;
    const Text& text = present.text();
    const auto with = [&](std::size_t at, TextView part) {
      attempt({{&leaf, Value::text(present.kind(), Text(text).replace(at, part.size(), part))}});
    };
    // Check digits stand at the end, or else near the start.
    for (std::size_t n = 0; n < std::min(text.size(), kPositions); ++n) {
      const std::size_t at = n % 2 == 0 ? text.size() - 1 - n / 2 : n / 2;
      const bool is_digit = text[at] >= '0' && text[at] <= '9';
      const char32_t last = is_digit ? '9' : present.is(Kind::kStr) ? '~' : 0xFF;
      for (char32_t c = is_digit ? '0' : present.is(Kind::kStr) ? ' ' : 0; c <= last; ++c) {
        with(at, TextView(&c, 1));
      }
    }
    for (char32_t pair = 0; pair < 100 && text.size() >= 2; ++pair) {
      with(text.size() - 2, Text{U'0' + pair / 10, U'0' + pair % 10});
    }
  }

  const Value& condition_;
  bool outcome_;
  const std::vector<const Value*>& earlier_;
};

// Whether a step near the condition is one for which the rules know only some of the answers.
template <class Test>
bool has_step(const Value& value, const Test& test, int& budget) {
  if (value.origin == nullptr || budget-- <= 0) return false;
  return test(*value.origin) ||
         std::ranges::any_of(value.origin->arguments, [&](const Value& argument) {
           return has_step(argument, test, budget);
         });
}

bool computes(const Value* condition) {
  constexpr auto kNames =
      std::to_array<std::string_view>({"mod", "mul", "pow", "floordiv", "truediv", "xor", "and",
                                       "sum", "rshift", "abs", "math.sqrt"});
  int budget = 40;
  const auto test = [&](const Term& term) {
    const bool joins_inputs =
        (term.primitive == "add" || term.primitive == "sub") && term.movable == 3;
    return term.result.is_number() &&
           (joins_inputs || std::ranges::count(kNames, term.primitive) != 0);
  };
  return has_step(*condition, test, budget);
}

bool classifies(const Value& condition) {
  int budget = 3;
  const auto test = [](const Term& term) {
    const std::string_view name = term.primitive;
    if (name.starts_with("re.")) return !name.starts_with("re.Match.");
    return name.starts_with("str.is") || name.starts_with("unicodedata.") ||
           (name == "len" && term.arguments[0].is_text());
  };
  return has_step(condition, test, budget);
}

// The smallest table in which an earlier condition found the input. The rule for `in` offers only
// its first few members.
const Value* table_holding(const Term* leaf, const std::vector<const Value*>& earlier) {
  const Value* smallest = nullptr;
  for (const Value* condition : earlier) {
    const Term* term = condition->origin;
    if (term->primitive == step::kNot) term = term->arguments[0].origin;
    if (term == nullptr || term->primitive != "contains" || !term->result.is(Kind::kBool)) continue;
    const Value& table = term->arguments[0];
    const bool is_large =
        (table.is_table() || table.is_sequence()) && length_of(table) > kFewMembers;
    if (is_large && term->result.as_bool() && !evaluator::movable(table) &&
        std::ranges::count(sources_of(term->arguments[1]), leaf) != 0 &&
        (smallest == nullptr || length_of(table) < length_of(*smallest))) {
      smallest = &table;
    }
  }
  return smallest;
}

}  // namespace

Edits probe(const Run& run, std::size_t event, bool outcome, std::size_t& work) {
  const Value& condition = run.trace.events[event].condition;
  if (!condition.known()) return {};
  std::vector<const Value*> earlier;
  for (std::size_t i = event - std::min(event, kEarlierEvents); i < event; ++i) {
    const Value& one = run.trace.events[i].condition;
    if (one.is(Kind::kBool) && one.origin != nullptr) earlier.push_back(&one);
  }
  Edits edits;
  const auto run_prober = [&](const auto& vary) {
    Prober prober(condition, outcome, earlier);
    try {
      vary(prober);
    } catch (const Replay::Spent&) {  // NOLINT(bugprone-empty-catch): what it found by then counts.
    }
    work += kStepsPerTerm * prober.replay.work();
    offer(edits, std::move(prober.found));
  };
  const bool is_arithmetic = computes(&condition);
  const bool is_tied = is_arithmetic || std::ranges::any_of(earlier, computes);
  std::vector<const Term*> leaves = sources_of(condition);
  leaves.resize(std::min(leaves.size(), kProbedInputs));
  std::vector<const Term*> integers;
  for (const Term* leaf : leaves) {
    const Value& input = leaf->result;
    if (const Value* table = table_holding(leaf, earlier)) {
      run_prober([&](Prober& prober) { prober.vary_members(*leaf, *table); });
    }
    if (is_arithmetic || (is_tied && input.is_number())) {
      run_prober([&](Prober& prober) { prober.vary_number(*leaf); });
    } else if (input.is_text() && input.text().size() <= kVariedLength && classifies(condition)) {
      run_prober([&](Prober& prober) { prober.vary_characters(*leaf); });
    }
    if (input.is(Kind::kInt) && input.as_int().small()) integers.push_back(leaf);
  }
  if (edits.empty() && is_tied && integers.size() > 1) {
    run_prober([&](Prober& prober) { prober.vary_together(integers); });
  }
  return edits;
}

}  // namespace branchseed::solver
