// Arithmetic operators, and what they mean for texts and containers.
#include "evaluator/library/operators.h"

#include <cmath>
#include <functional>

#include "evaluator/library/arguments.h"
#include "evaluator/library/arithmetic.h"
#include "evaluator/library/comparison.h"
#include "evaluator/library/formatting.h"
#include "evaluator/library/registry.h"

namespace branchseed::library {
namespace {

using Operator = Value (*)(const Value&, const Value&);

[[noreturn]] void mismatch(const Value& a, const Value& b) {
  wrong_type(is_builtin(a) ? b : a, "an operand that fits");
}

bool numbers(const Value& a, const Value& b) { return a.is_number() && b.is_number(); }
bool ints(const Value& a, const Value& b) { return a.is_integral() && b.is_integral(); }
bool growable(const Value& value) { return value.is(Kind::kList) || value.is(Kind::kByteArray); }

template <class Operation>
Value calculate(const Value& a, const Value& b) {
  if (!numbers(a, b)) mismatch(a, b);
  if (ints(a, b)) return Value::integer(Operation()(a.as_int(), b.as_int()));
  return Value::real(Operation()(float_argument(a), float_argument(b)));
}

template <Operator F>
Value on_numbers(const Value& a, const Value& b) {
  if (!numbers(a, b)) mismatch(a, b);
  return F(a, b);
}

template <Operator F>
Value on_ints(const Value& a, const Value& b) {
  if (!ints(a, b)) mismatch(a, b);
  return F(a, b);
}

template <class Sequence>
Sequence repeated(const Sequence& unit, std::int64_t times) {
  Sequence result;
  if (unit.empty() || times <= 0) return result;
  check_length(static_cast<std::size_t>(times));
  check_length(static_cast<std::size_t>(times) * unit.size());
  for (; times > 0; --times) result.insert(result.end(), unit.begin(), unit.end());
  return result;
}

// A dict's view combines with any iterable, and a set only with another set.
Value combine_sets(SetOperation operation, const Value& a, const Value& b) {
  const bool views = (is_set_like(a) && !a.is_set()) || (is_set_like(b) && !b.is_set());
  if (!(views || (a.is_set() && b.is_set())) || !is_builtin(a) || !is_builtin(b)) mismatch(a, b);
  try {
    Value result = Value::collection(views ? Kind::kSet : a.kind(), consume(a));
    update_set(operation, result, b);
    return result;
  } catch (const Raised&) {
    unsupported("a view's operator that may raise");  // CPython does not hash every item.
  }
}

template <class Operation, SetOperation OnSets>
Value bitwise(const Value& a, const Value& b) {
  if (OnSets == SetOperation::kUnion && a.is(Kind::kDict) && b.is(Kind::kDict)) {
    Value result = shallow_copy(a);
    update_dict(result, b);
    return result;
  }
  if (!ints(a, b)) return combine_sets(OnSets, a, b);
  const Int bits = Operation()(a.as_int(), b.as_int());
  return a.is(Kind::kBool) && b.is(Kind::kBool) ? Value::boolean(bits != 0) : Value::integer(bits);
}

constexpr Operator kAnd = bitwise<std::bit_and<>, SetOperation::kIntersection>;
constexpr Operator kOr = bitwise<std::bit_or<>, SetOperation::kUnion>;
constexpr Operator kXor = bitwise<std::bit_xor<>, SetOperation::kSymmetric>;

Value subtract(const Value& a, const Value& b) {
  if (numbers(a, b)) return calculate<std::minus<>>(a, b);
  return combine_sets(SetOperation::kDifference, a, b);
}

Value modulo(const Value& a, const Value& b) {
  return a.is_text() ? percent_format(a, b) : on_numbers<arithmetic::modulo>(a, b);
}

Value matrix_multiply(const Value& a, const Value& b) { mismatch(a, b); }

Value add_in_place(const Value& a, const Value& b) {
  if (!growable(a)) return add(a, b);
  if (a.is(Kind::kByteArray)) {
    bytes_argument(b);
    if (a.identity() == b.identity()) unsupported("adding a bytearray to itself");
  }
  extend(a, b);
  return guessed(a, is_unordered(b));
}

Value multiply_in_place(const Value& a, const Value& b) {
  if (!growable(a)) return multiply(a, b);
  const std::int64_t times = size_argument(b);
  if (a.is_text()) {
    a.mutable_text() = repeated(a.text(), times);
  } else {
    a.items() = repeated(a.items(), times);
  }
  return a;
}

template <SetOperation OnSets, Operator Otherwise>
Value in_place(const Value& a, const Value& b) {
  if (OnSets == SetOperation::kUnion && a.is(Kind::kDict)) {
    update_dict(a, b);
    return a;
  }
  if (!a.is(Kind::kSet) || !b.is_set()) return Otherwise(a, b);
  update_set(OnSets, a, b);
  return a;
}

Value negate(const Value& a) {
  return a.is_integral() ? Value::integer(-a.as_int()) : Value::real(-float_argument(a));
}

Value positive(const Value& a) {
  return a.is_integral() ? Value::integer(a.as_int()) : Value::real(float_argument(a));
}

Value absolute(const Value& a) {
  if (a.is_integral()) return Value::integer(a.as_int().abs());
  return Value::real(std::abs(float_argument(a)));
}

Value invert(const Value& a) { return Value::integer(~int_argument(a)); }
Value index(const Value& a) { return Value::integer(int_argument(a)); }
Value is_true(const Value& a) { return Value::boolean(truth(a)); }
Value is_false(const Value& a) { return Value::boolean(!truth(a)); }

Value divide_with_rest(const Value& a, const Value& b) {
  return Value::tuple({arithmetic::floor_divide(a, b), arithmetic::modulo(a, b)});
}

Value power(const Arguments& arguments) {
  const auto [base, exponent, modulus] = parameters<2>(arguments, {"base", "exp", "mod"});
  if (!given(modulus)) return on_numbers<arithmetic::power>(base, exponent);
  if (!ints(base, exponent)) mismatch(base, exponent);
  return Value::integer(
      arithmetic::modular_power(base.as_int(), exponent.as_int(), int_argument(modulus)));
}

Value concatenate(const Arguments& arguments) {
  Text joined;
  for (const Value& part : variadic(arguments, 0)) {
    check_length(joined.size() + str_argument(part).size());
    joined += part.text();
  }
  return Value::str(std::move(joined));
}

constexpr Primitive kPrimitives[] = {
    BRANCHSEED_OPERATOR("add", binary<add>),
    BRANCHSEED_OPERATOR("sub", binary<subtract>),
    BRANCHSEED_OPERATOR("mul", binary<multiply>),
    BRANCHSEED_OPERATOR("truediv", binary<on_numbers<arithmetic::true_divide>>),
    BRANCHSEED_OPERATOR("floordiv", binary<on_numbers<arithmetic::floor_divide>>),
    BRANCHSEED_OPERATOR("mod", binary<modulo>),
    BRANCHSEED_OPERATOR("lshift", binary<on_ints<arithmetic::shift_left>>),
    BRANCHSEED_OPERATOR("rshift", binary<on_ints<arithmetic::shift_right>>),
    BRANCHSEED_OPERATOR("xor", binary<kXor>),
    BRANCHSEED_OPERATOR("matmul", binary<matrix_multiply>),
    BRANCHSEED_OPERATOR("neg", unary<negate>),
    BRANCHSEED_OPERATOR("pos", unary<positive>),
    BRANCHSEED_OPERATOR("invert", unary<invert>),
    BRANCHSEED_OPERATOR("truth", unary<is_true>),
    BRANCHSEED_OPERATOR("abs", unary<absolute>),
    {"and", binary<kAnd>},
    {"or", binary<kOr>},
    {"pow", power},
    {"divmod", binary<on_numbers<divide_with_rest>>},
    {"concat", concatenate},
    {"iadd", binary<add_in_place>, Use::kMutator},
    {"imul", binary<multiply_in_place>, Use::kMutator},
    {"isub", binary<in_place<SetOperation::kDifference, subtract>>, Use::kMutator},
    {"ior", binary<in_place<SetOperation::kUnion, kOr>>, Use::kMutator},
    {"iand", binary<in_place<SetOperation::kIntersection, kAnd>>, Use::kMutator},
    {"ixor", binary<in_place<SetOperation::kSymmetric, kXor>>, Use::kMutator},
    {"operator.and_", binary<kAnd>},
    {"operator.or_", binary<kOr>},
    {"operator.not_", unary<is_false>},
    {"operator.pow", binary<on_numbers<arithmetic::power>>},
    {"operator.index", unary<index>},
};

}  // namespace

Primitives operator_primitives() { return kPrimitives; }

Value add(const Value& a, const Value& b) {
  if (a.is_text() && b.is_text() && a.is(Kind::kStr) == b.is(Kind::kStr)) {
    return text_value(a.kind(), a.text() + b.text());
  }
  if (!a.is_sequence() || a.kind() != b.kind()) return calculate<std::plus<>>(a, b);
  check_length(a.items().size() + b.items().size());
  std::vector<Value> items = a.items();
  items.insert(items.end(), b.items().begin(), b.items().end());
  return Value::collection(a.kind(), std::move(items));
}

Value multiply(const Value& a, const Value& b) {
  if (a.is_text()) return Value::text(a.kind(), repeated(a.text(), size_argument(b)));
  if (a.is_sequence()) return Value::collection(a.kind(), repeated(a.items(), size_argument(b)));
  return b.is_text() || b.is_sequence() ? multiply(b, a) : calculate<std::multiplies<>>(a, b);
}

}  // namespace branchseed::library
