#include "evaluator/library/arguments.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "evaluator/library/objects.h"
#include "value/capacity.h"
#include "value/walk.h"

namespace branchseed::library {
namespace {

bool holds_unordered(const Value& value, Walk& walk) {
  const Walk::Step step(walk, value);
  const auto holds = [&](const Value& part) { return holds_unordered(part, walk); };
  if (value.is_sequence()) return std::ranges::any_of(value.items(), holds);
  if (!value.is_table()) return false;
  return is_unordered(value) ||
         std::ranges::any_of(value.table().entries(), [&](const Table::Entry& entry) {
           return holds(entry.first) || holds(entry.second);
         });
}

}  // namespace

void fail(std::string_view type, std::string message) {
  throw Raised{std::string(type), std::move(message)};
}

void unsupported(std::string what) { throw Unsupported{std::move(what)}; }

bool is_builtin(const Value& value) {
  return value.is(Kind::kObject) ? value.as<Builtin>() != nullptr : value.known();
}

void wrong_type(const Value& value, std::string_view expected) {
  std::string message = type_name(value) + " in place of " + std::string(expected);
  if (!is_builtin(value)) unsupported(std::move(message));
  fail("TypeError", std::move(message));
}

void bind_into(const Arguments& arguments, std::size_t required,
               std::span<const std::string_view> names, std::span<Value> bound) {
  const std::size_t count = arguments.positional.size();
  if (count > bound.size() || (count > 0 && !names.empty() && names[count - 1].starts_with('*'))) {
    fail("TypeError", "too many arguments");
  }
  const auto assign = [&](std::size_t at, const Value& value) {
    if (!value.known()) unsupported("an argument that only a run can tell");
    if (bound[at].known()) fail("TypeError", "an argument is given twice");
    bound[at] = value;
  };
  for (std::size_t i = 0; i < count; ++i) assign(i, arguments.positional[i]);
  for (const Keyword& keyword : arguments.keywords) {
    const auto name = std::ranges::find_if(names, [&](std::string_view candidate) {
      return !candidate.empty() && candidate.substr(candidate[0] == '*' ? 1 : 0) == keyword.name;
    });
    if (name == names.end()) fail("TypeError", "unexpected keyword " + keyword.name);
    assign(static_cast<std::size_t>(name - names.begin()), keyword.value);
  }
  for (std::size_t i = count; i < required; ++i) {
    if (!bound[i].known()) fail("TypeError", "an argument is missing");
  }
}

std::span<const Value> variadic(const Arguments& arguments, std::size_t required) {
  if (!arguments.keywords.empty()) fail("TypeError", "unexpected keyword");
  if (arguments.positional.size() < required) fail("TypeError", "an argument is missing");
  return arguments.positional;
}

Int int_argument(const Value& value) {
  if (!value.is_integral()) wrong_type(value, "int");
  return value.as_int();
}

std::int64_t size_argument(const Value& value) {
  const auto small = int_argument(value).small();
  if (!small) fail("OverflowError", "the int does not fit in 64 bits");
  return *small;
}

int c_int_argument(const Value& value) {
  const std::int64_t wide = size_argument(value);
  if (!std::in_range<int>(wide)) fail("OverflowError", "the int does not fit in 32 bits");
  return static_cast<int>(wide);
}

double float_argument(const Value& value) {
  if (!value.is_number()) wrong_type(value, "float");
  const double real = value.as_double();
  if (value.is_integral() && std::isinf(real)) fail("OverflowError", "too large for a float");
  return real;
}

const Text& str_argument(const Value& value) {
  if (!value.is(Kind::kStr)) wrong_type(value, "str");
  return value.text();
}

const Text& bytes_argument(const Value& value) {
  if (!value.is(Kind::kBytes) && !value.is(Kind::kByteArray)) wrong_type(value, "bytes");
  return value.text();
}

bool flag_argument(const Value& value, bool fallback) {
  if (!value.known()) return fallback;
  if (!value.is_integral() || value.as_int().bit_length() > 31) unsupported("such a switch");
  return truth(value);
}

char32_t byte_argument(const Value& value) {
  const Int byte = int_argument(value);
  if (byte < 0 || byte > 0xFF) fail("ValueError", "a byte is 0 to 255");
  return static_cast<char32_t>(*byte.small());
}

std::int64_t bound_argument(const Value& value, std::int64_t fallback) {
  if (!given(value)) return fallback;
  using Limits = std::numeric_limits<std::int64_t>;
  const Int bound = int_argument(value);
  return bound.small().value_or(bound.sign() < 0 ? Limits::min() : Limits::max());
}

void check_receiver(const Arguments& arguments, Kind kind) {
  if (arguments.positional.empty()) fail("TypeError", "the receiver is missing");
  const Value& self = arguments.positional.front();
  if (self.is(kind) || (kind == Kind::kInt && self.is(Kind::kBool))) return;
  wrong_type(self, "the method's own type");
}

void check_work(std::size_t a, std::size_t b) {
  if (a != 0 && b > capacity::kSearchSteps / a) unsupported("a search that long");
}

void check_length(std::size_t length) {
  if (length > capacity::kSequenceLength) unsupported("a result that long");
}

Value size_value(std::size_t size) { return Value::integer(static_cast<std::int64_t>(size)); }

Value text_value(Kind kind, TextView text) {
  check_length(text.size());
  return Value::text(kind, Text(text));
}

std::vector<Value> consume(const Value& iterable) {
  if (iterable.is_text()) check_length(iterable.text().size());
  std::vector<Value> items = elements(iterable);
  if (auto* iterator = iterable.as<Iterator>()) iterator->abandon();
  return items;
}

bool is_unordered(const Value& iterable) {
  return iterable.is_set() && iterable.table().size() > 1;
}

bool holds_unordered(const Value& value) {
  Walk walk;
  return holds_unordered(value, walk);
}

}  // namespace branchseed::library
