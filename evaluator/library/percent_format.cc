// The % operator of str, bytes and bytearray.
#include "evaluator/library/arguments.h"
#include "evaluator/library/arithmetic.h"
#include "evaluator/library/formatting.h"
#include "evaluator/library/operators.h"
#include "value/characters.h"

namespace branchseed::library {
namespace {

class Interpolation {
 public:
  Interpolation(const Value& pattern, const Value& values)
      : kind_(pattern.kind()),
        rest_(pattern.text()),
        values_(values),
        pending_(values.is(Kind::kTuple) ? values.items() : std::vector{values}) {}

  Value run() {
    Text out;
    for (std::size_t at = 0; (at = rest_.find('%')) != TextView::npos; check_length(out.size())) {
      out += rest_.substr(0, at);
      rest_.remove_prefix(at + 1);
      out += take_one_of(rest_, U"%") != 0 ? U"%" : field();
    }
    if (used_ < pending_.size() && !has_mapping()) fail("TypeError", "values are left over");
    return guessed(text_value(kind_, out.append(rest_)), guess_);
  }

 private:
  bool is_str() const { return kind_ == Kind::kStr; }

  // CPython takes nearly anything with subscripts for a mapping.
  bool has_mapping() const {
    if (values_.is(Kind::kObject)) unsupported("whether " + type_name(values_) + " is a mapping");
    return values_.is(Kind::kDict) || values_.is(Kind::kList) ||
           (is_str() && values_.is_text() && !values_.is(Kind::kStr));
  }

  Value next() {
    if (used_ == pending_.size()) fail("TypeError", "there are too few values");
    guess_ = guess_ || pending_[used_].guess;
    return pending_[used_++];
  }

  void select_by_key() {
    if (!has_mapping()) fail("TypeError", "the format needs a mapping");
    std::size_t end = 0;
    for (int depth = 1; depth > 0; ++end) {
      if (end == rest_.size()) fail("ValueError", "the key does not end");
      depth += rest_[end] == '(' ? 1 : rest_[end] == ')' ? -1 : 0;
    }
    const Kind key_kind = is_str() ? Kind::kStr : Kind::kBytes;
    pending_ = {get_item(values_, text_value(key_kind, rest_.substr(0, end - 1)))};
    used_ = 0;
    rest_.remove_prefix(end);
  }

  std::int64_t count() {
    if (take_one_of(rest_, U"*") == 0) {
      return static_cast<std::int64_t>(take_count(rest_).value_or(0));
    }
    const Int number = int_argument(next());
    check_length(static_cast<std::size_t>(number.abs().small().value_or(-1)));
    return *number.small();
  }

  Text field() {
    if (take_one_of(rest_, U"(") != 0) select_by_key();
    Text flags;
    while (const char32_t flag = take_one_of(rest_, U"-+ #0")) flags += flag;
    FormatSpec spec;
    const std::int64_t width = count();
    spec.width = static_cast<std::size_t>(std::abs(width));
    spec.align = width < 0 || is_one_of('-', flags) ? '<' : '>';
    if (take_one_of(rest_, U".") != 0) spec.precision = std::max<std::int64_t>(count(), 0);
    take_one_of(rest_, U"hlL");
    if (rest_.empty()) fail("ValueError", "the format does not end");
    spec.type = rest_.front();
    rest_.remove_prefix(1);
    const Value value = next();
    if (spec.type == 'c') {
      spec.precision.reset();
      return format_text(character(value), spec);
    }
    if (is_one_of(spec.type, is_str() ? U"sra" : U"srab")) {
      return format_text(text(value, spec.type), spec);
    }
    spec.sign = is_one_of('+', flags) ? '+' : is_one_of(' ', flags) ? ' ' : 0;
    spec.alternate = is_one_of('#', flags);
    if (spec.align == '>' && is_one_of('0', flags)) {
      spec.fill = '0';
      spec.align = '=';
    }
    return number(value, spec);
  }

  Text character(const Value& value) const {
    if (value.is_text() && value.is(Kind::kStr) == is_str() && value.text().size() == 1) {
      return value.text();
    }
    const Int code = int_argument(value);
    if (code < 0 || code > (is_str() ? 0x10FFFF : 0xFF)) fail("OverflowError", "no such character");
    return {static_cast<char32_t>(*code.small())};
  }

  Text text(const Value& value, char32_t type) {
    if (!is_str() && (type == 's' || type == 'b')) return bytes_argument(value);
    guess_ = guess_ || holds_unordered(value);
    return convert(value, is_str() ? type : 'a');
  }

  Text number(const Value& value, const FormatSpec& spec) const {
    if (is_one_of(spec.type, U"eEfFgG")) {
      if (!is_str() && value.is_integral() && value.as_int().bit_length() > 1023) {
        unsupported("an int that large as a float");
      }
      return format_float(float_argument(value), spec);
    }
    if (!is_str() && spec.type >= 0x80) unsupported("such a format");
    if (!is_one_of(spec.type, U"diuoxX")) fail("ValueError", "no such format");
    const bool truncated = value.is(Kind::kFloat) && is_one_of(spec.type, U"diu");
    return format_int(truncated ? arithmetic::to_int(value.as_double()) : int_argument(value),
                      spec);
  }

  Kind kind_;
  TextView rest_;
  const Value& values_;
  std::vector<Value> pending_;
  std::size_t used_ = 0;
  bool guess_ = false;
};

}  // namespace

Value percent_format(const Value& pattern, const Value& values) {
  if (!is_builtin(values)) unsupported("formatting " + type_name(values));
  return Interpolation(pattern, values).run();
}

}  // namespace branchseed::library
