#include "value/repr.h"

#include <charconv>
#include <cmath>

#include "value/unicode.h"
#include "value/utf8.h"
#include "value/walk.h"

namespace branchseed {
namespace {

// Writes repr(), or source code where the two differ.
class Writer {
 public:
  explicit Writer(bool as_source) : as_source_(as_source) {}

  Text spell(const Value& value) && {
    write(value);
    return std::move(out_);
  }

 private:
  void write(const Value& value) {
    const Walk::Step step(walk_, value);
    switch (value.kind()) {
      case Kind::kUnknown:
        throw Unsupported{"the text of a value that only a run can tell"};
      case Kind::kNone:
        return add("None");
      case Kind::kBool:
        return add(value.as_bool() ? "True" : "False");
      case Kind::kInt:
        return write_int(value.as_int());
      case Kind::kFloat:
        return write_float(value.as_double());
      case Kind::kStr:
        return write_quoted(value);
      case Kind::kBytes:
        add("b");
        return write_quoted(value);
      case Kind::kByteArray:
        add("bytearray(b");
        write_quoted(value);
        return add(")");
      case Kind::kTuple:
        return write_items("(", value.items(), value.items().size() == 1 ? ",)" : ")");
      case Kind::kList:
        return write_items("[", value.items(), "]");
      case Kind::kSet:
        return truth(value) ? write_items("{", elements(value), "}") : add("set()");
      case Kind::kFrozenSet:
        return truth(value) ? write_items("frozenset({", elements(value), "})")
                            : add("frozenset()");
      case Kind::kDict:
        return write_dict(value.table());
      case Kind::kObject:
        return write_object(value.object());
    }
  }

  void add(std::string_view ascii) {
    walk_.spend(ascii.size());
    out_.append(ascii.begin(), ascii.end());
  }

  void write_int(const Int& value) {
    if (!as_source_ || value.bit_length() <= 3 * kDecimalDigits) return add(decimal(value));
    add(value.sign() < 0 ? "-0x" : "0x");
    add(value.abs().to_string(16));
  }

  void write_float(double value) {
    const bool literal = !as_source_ || std::isfinite(value);
    add(literal ? float_repr(value) : "float('" + float_repr(value) + "')");
  }

  bool shows(char32_t c) const {
    return (!as_source_ || unicode::is_settled(c)) && unicode::is_printable(c);
  }

  void write_quoted(const Value& value) {
    const Text& text = value.text();
    const bool doubled = text.find('\'') != Text::npos && text.find('"') == Text::npos;
    const char32_t quote = doubled ? '"' : '\'';
    // A bytearray escapes its apostrophes even between double quotes.
    const char32_t escaped = value.is(Kind::kByteArray) ? '\'' : quote;
    out_ += quote;
    for (const char32_t c : text) {
      if (c == escaped || c == '\\') {
        out_ += {U'\\', c};
      } else if (c == '\n' || c == '\r' || c == '\t') {
        out_ += c == '\n' ? U"\\n" : c == '\r' ? U"\\r" : U"\\t";
      } else if ((c < 0x80 || value.is(Kind::kStr)) && shows(c)) {
        out_ += c;
      } else {
        out_ += escape(c);
      }
    }
    out_ += quote;
  }

  void write_items(std::string_view open, const std::vector<Value>& items, std::string_view close) {
    add(open);
    for (const Value& item : items) {
      if (&item != items.data()) add(", ");
      write(item);
    }
    add(close);
  }

  void write_dict(const Table& table) {
    add("{");
    for (const auto& entry : table.entries()) {
      if (&entry != table.entries().data()) add(", ");
      write(entry.first);
      add(": ");
      write(entry.second);
    }
    add("}");
  }

  void write_object(const Object& object) {
    const auto source = as_source_ ? object.source() : std::nullopt;
    if (as_source_ && !source) throw Unsupported{"an expression for " + object.type_name()};
    const Text text = source ? from_utf8(*source) : object.repr();
    walk_.spend(text.size());
    out_ += text;
  }

  bool as_source_;
  Walk walk_;
  Text out_;
};

}  // namespace

std::string decimal(const Int& value) {
  std::string digits = value.to_string();
  if (digits.size() > kDecimalDigits) throw Unsupported{"a decimal that long"};
  return digits;
}

std::string float_repr(double value) {
  if (std::isnan(value)) return "nan";
  if (std::isinf(value)) return value < 0 ? "-inf" : "inf";
  const double size = std::abs(value);
  const bool fixed = size == 0 || (size >= 1e-4 && size < 1e16);
  char buffer[32];
  const auto format = fixed ? std::chars_format::fixed : std::chars_format::scientific;
  std::string text(buffer, std::to_chars(buffer, std::end(buffer), value, format).ptr);
  if (fixed && text.find('.') == std::string::npos) text += ".0";
  return text;
}

std::string hex_digits(std::uint64_t value, std::size_t width) {
  std::string digits(width, '0');
  for (; width > 0; value >>= 4) digits[--width] = "0123456789abcdef"[value & 15];
  return digits;
}

Text escape(char32_t c) {
  if (c < 0x100) return widen("\\x" + hex_digits(c, 2));
  return widen(c < 0x10000 ? "\\u" + hex_digits(c, 4) : "\\U" + hex_digits(c, 8));
}

Text repr(const Value& value) { return Writer(false).spell(value); }

Text to_str(const Value& value) {
  if (value.is(Kind::kStr)) return value.text();
  return value.is(Kind::kObject) ? value.object().str() : repr(value);
}

std::optional<std::string> Object::source() const {
  std::optional<Construction> call = construction();
  const auto list = call ? to_source(Value::list(std::move(call->arguments))) : std::nullopt;
  if (!list) return std::nullopt;
  return call->callee + '(' + list->substr(1, list->size() - 2) + ')';
}

std::optional<std::string> to_source(const Value& value) {
  return or_default([&] { return std::optional(to_utf8(Writer(true).spell(value))); });
}

}  // namespace branchseed
