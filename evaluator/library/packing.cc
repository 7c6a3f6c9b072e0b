// The struct module.
#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "evaluator/library/arguments.h"
#include "evaluator/library/formatting.h"
#include "evaluator/library/objects.h"
#include "evaluator/library/registry.h"
#include "value/characters.h"

namespace branchseed::library {
namespace {

[[noreturn]] void refuse(std::string message) { fail("struct.error", std::move(message)); }

struct Field {
  char32_t code;
  std::size_t offset;
  std::size_t size;
};

struct Layout {
  bool little_endian = false;
  std::size_t size = 0;
  std::vector<Field> fields;  // One for each value.
};

std::size_t size_of(char32_t code, bool native) {
  if (is_one_of(code, U"xcbB?sp")) return 1;
  if (is_one_of(code, U"hHe")) return 2;
  if (is_one_of(code, U"iIf")) return 4;
  if (is_one_of(code, U"qQd")) return 8;
  if (is_one_of(code, U"lL")) return native ? sizeof(long) : 4;
  if (is_one_of(code, U"nNP") && native) return sizeof(void*);
  if (is_one_of(code, U"FD")) unsupported("a complex number");
  refuse("no such format character");
}

const Text& format_argument(const Value& format) {
  if (!format.is(Kind::kStr) && !format.is(Kind::kBytes)) wrong_type(format, "str");
  if (!ascii::holds_all(format.text())) unsupported("a format that is not ASCII");
  return format.text();
}

Layout lay_out(TextView format) {
  const char32_t mode = take_one_of(format, U"@=<>!");
  const bool native = mode == 0 || mode == '@';
  Layout layout;
  layout.little_endian =
      native || mode == '=' ? std::endian::native == std::endian::little : mode == '<';
  while (!format.empty()) {
    if (take_one_of(format, U" \t\n\r\v\f") != 0) continue;
    const std::size_t count = take_count(format).value_or(1);
    if (format.empty()) refuse("a count without a format character");
    const char32_t code = format.front();
    format.remove_prefix(1);
    const std::size_t size = size_of(code, native);
    if (native) layout.size += (size - layout.size % size) % size;
    check_length(layout.size + count * size);
    if (code == 's' || code == 'p') {
      layout.fields.push_back({code, layout.size, count});
    } else if (code != 'x') {
      for (std::size_t i = 0; i < count; ++i) {
        layout.fields.push_back({code, layout.size + i * size, size});
      }
    }
    layout.size += count * size;
  }
  return layout;
}

void check_modelled(const Field& field) {
  if (is_one_of(field.code, U"epP")) unsupported("such a format character");
}

std::uint64_t float_bits(const Field& field, const Value& value) {
  if (!value.is_number()) refuse("the value is not a float");
  const double real = value.as_double();
  const bool too_large =
      field.code == 'f' ? std::abs(real) > std::numeric_limits<float>::max() : std::isinf(real);
  if (too_large && (value.is_integral() || std::isfinite(real))) unsupported("a float that large");
  if (field.code == 'd') return std::bit_cast<std::uint64_t>(real);
  return std::bit_cast<std::uint32_t>(static_cast<float>(real));
}

std::uint64_t int_bits(const Field& field, const Value& value) {
  if (!value.is_integral()) refuse("the value is not an int");
  const Int number = value.as_int();
  const Int span = Int(1) << 8 * field.size;
  const Int lowest = ascii::is_lower(field.code) ? -(span >> 1) : 0;
  if (number < lowest || number >= lowest + span) refuse("the int is out of range");
  const auto half = [](const Int& part) {
    return static_cast<std::uint64_t>(*(part & 0xFFFFFFFF).small());
  };
  return half(number >> 32) << 32 | half(number);
}

Text pack_field(const Field& field, const Value& value, bool little_endian) {
  check_modelled(field);
  if (!is_builtin(value)) unsupported("packing " + type_name(value));
  if (field.code == 'c' && !(value.is(Kind::kBytes) && value.text().size() == 1)) {
    refuse("the value is not one byte");
  }
  if (field.code == 'c' || field.code == 's') {
    if (!value.is_text() || value.is(Kind::kStr)) refuse("the value is not bytes");
    return value.text().substr(0, field.size);
  }
  std::uint64_t bits = field.code == '?'              ? truth(value)
                       : is_one_of(field.code, U"fd") ? float_bits(field, value)
                                                      : int_bits(field, value);
  Text bytes;
  for (; bytes.size() < field.size; bits >>= 8) bytes += static_cast<char32_t>(bits & 0xFF);
  if (!little_endian) std::ranges::reverse(bytes);
  return bytes;
}

Value unpack_field(const Field& field, Text bytes, bool little_endian) {
  check_modelled(field);
  if (field.code == 'c' || field.code == 's') return Value::bytes(std::move(bytes));
  if (little_endian) std::ranges::reverse(bytes);
  std::uint64_t bits = 0;
  Int number = ascii::is_lower(field.code) && bytes[0] >= 0x80 ? -1 : 0;
  for (const char32_t byte : bytes) {
    bits = bits << 8 | byte;
    number = number * 0x100 + byte;
  }
  if (field.code == '?') return Value::boolean(bits != 0);
  if (field.code == 'd') return Value::real(std::bit_cast<double>(bits));
  if (field.code == 'f') return Value::real(std::bit_cast<float>(static_cast<std::uint32_t>(bits)));
  return Value::integer(number);
}

Value unpack_at(const Layout& layout, const Text& bytes, std::size_t offset) {
  std::vector<Value> values;
  values.reserve(layout.fields.size());
  for (const Field& field : layout.fields) {
    values.push_back(
        unpack_field(field, bytes.substr(offset + field.offset, field.size), layout.little_endian));
  }
  return Value::tuple(std::move(values));
}

// Each of these takes the arguments that follow the format or the Struct.
using Operation = Value (*)(const Layout&, const Arguments&);

Value pack(const Layout& layout, const Arguments& arguments) {
  const auto values = variadic(arguments, 0);
  if (values.size() != layout.fields.size()) refuse("another number of values to pack");
  Text bytes(layout.size, 0);
  for (std::size_t i = 0; i < values.size(); ++i) {
    const Text part = pack_field(layout.fields[i], values[i], layout.little_endian);
    bytes.replace(layout.fields[i].offset, part.size(), part);
  }
  return Value::bytes(std::move(bytes));
}

Value unpack(const Layout& layout, const Arguments& arguments) {
  const auto [buffer] = positional<1>(arguments);
  if (bytes_argument(buffer).size() != layout.size) refuse("the buffer has another size");
  return unpack_at(layout, buffer.text(), 0);
}

Value unpack_from(const Layout& layout, const Arguments& arguments) {
  const auto [buffer, start] = parameters<1>(arguments, {"buffer", "offset"});
  const std::int64_t size = std::ssize(bytes_argument(buffer));
  std::int64_t offset = start.known() ? size_argument(start) : 0;
  if (offset < 0) offset += size;
  if (offset < 0 || size - offset < static_cast<std::int64_t>(layout.size)) {
    refuse("the buffer is too short");
  }
  return unpack_at(layout, buffer.text(), static_cast<std::size_t>(offset));
}

Value size(const Layout& layout, const Arguments& arguments) {
  positional<0>(arguments);
  return size_value(layout.size);
}

const Value& first(const Arguments& arguments) {
  return variadic({arguments.positional, {}}, 1)[0];
}

template <Operation F>
Value with_format(const Arguments& arguments) {
  if (F == unpack) positional<2>(arguments);
  if (F == unpack_from) parameters<2>(arguments, {"", "buffer", "offset"});
  const Layout layout = lay_out(format_argument(first(arguments)));
  return F(layout, {arguments.positional.subspan(1), arguments.keywords});
}

template <Operation F>
Value with_struct(const Arguments& arguments) {
  const Layout layout = lay_out(receiver<Struct>(first(arguments)).format);
  return F(layout, {arguments.positional.subspan(1), arguments.keywords});
}

Value calculate_size(const Value& format) {
  return size_value(lay_out(format_argument(format)).size);
}

Value make_struct(const Arguments& arguments) {
  const auto [format] = parameters<1>(arguments, {"format"});
  lay_out(format_argument(format));
  return make<Struct>(format.text());
}

Value format_of(const Value& self) { return Value::str(receiver<Struct>(self).format); }

constexpr Primitive kPrimitives[] = {
    {"struct.pack", with_format<pack>},
    {"struct.unpack", with_format<unpack>},
    {"struct.unpack_from", with_format<unpack_from>},
    {"struct.calcsize", unary<calculate_size>},
    {"struct.Struct", make_struct},
    {"struct.Struct.pack", with_struct<pack>},
    {"struct.Struct.unpack", with_struct<unpack>},
    {"struct.Struct.unpack_from", with_struct<unpack_from>},
    {"struct.Struct.size", with_struct<size>, Use::kProperty},
    {"struct.Struct.format", unary<format_of>, Use::kProperty},
};

}  // namespace

Primitives packing_primitives() { return kPrimitives; }

}  // namespace branchseed::library
