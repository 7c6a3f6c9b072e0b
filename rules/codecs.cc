// Encodings of text, numbers and records. The library's own opposite step undoes each.
#include <algorithm>

#include "evaluator/library/objects.h"
#include "rules/edits.h"
#include "rules/samples.h"
#include "rules/table.h"
#include "value/characters.h"

namespace branchseed::rules {
namespace {

struct Opposites {
  std::string_view forward;
  std::string_view backward;
};

constexpr Opposites kOpposites[] = {
    {"base64.b64encode", "base64.b64decode"},
    {"base64.standard_b64encode", "base64.standard_b64decode"},
    {"base64.urlsafe_b64encode", "base64.urlsafe_b64decode"},
    {"base64.b32encode", "base64.b32decode"},
    {"base64.b16encode", "base64.b16decode"},
    {"base64.encodebytes", "base64.decodebytes"},
    {"binascii.b2a_base64", "binascii.a2b_base64"},
    {"binascii.hexlify", "binascii.unhexlify"},
    {"binascii.b2a_hex", "binascii.a2b_hex"},
    {"bytes.hex", "bytes.fromhex"},
    {"bytearray.hex", "bytearray.fromhex"},
    {"json.dumps", "json.loads"},
    {"urllib.parse.quote", "urllib.parse.unquote"},
    {"urllib.parse.quote_plus", "urllib.parse.unquote_plus"},
    {"urllib.parse.quote", "urllib.parse.unquote_to_bytes"},
    {"html.escape", "html.unescape"},
    {"os.fsencode", "os.fsdecode"},
    {"float.hex", "float.fromhex"},
};

// ASCII text in the type that the argument has now, since most decoders take either.
Value in_present_type(const Value& present, const Value& text) {
  const bool convertible = present.is_text() && text.is_text() && ascii::holds_all(text.text());
  return convertible ? Value::text(present.kind(), text.text()) : text;
}

void undo(Attempt& a, const Value& wanted) {
  const auto* pair = std::ranges::find_if(kOpposites, [&](const Opposites& each) {
    return each.forward == a.name() || each.backward == a.name();
  });
  const bool decoding = pair->backward == a.name();
  const bool quoting = a.name().starts_with("urllib.") || a.name().starts_with("html.");
  if (quoting && wanted.is_text()) {
    for (Text& text : carried_back(text_of(a[0]), text_of(a.result()), wanted.text())) {
      a.offer(0, Value::text(a[0].is_text() ? a[0].kind() : Kind::kStr, std::move(text)));
    }
  }
  const Value source = compute(decoding ? pair->forward : pair->backward, {wanted});
  if (decoding || quoting) a.offer(0, in_present_type(a[0], source));
  a.offer(0, source);
  if (!a.empty() || decoding || !wanted.is_text()) return;
  // A prefix may stop within a group of digits.
  for (Text text = wanted.text() + U'0'; a.empty() && text.size() < wanted.text().size() + 4;
       text += '0') {
    a.approach(0, compute(pair->backward, {Value::text(wanted.kind(), text)}));
  }
  // No input encodes to filler, but one of the right length can be had.
  const std::size_t size = wanted.text().size();
  const Value model = is_vague(a[0]) || a[0].is_number() ? Value::bytes({}) : a[0];
  for (const std::size_t length : {size / 2, size * 3 / 4, size}) {
    a.approach(0, resized(model, length).front());
  }
}

Values codec_options(const Attempt& a, Value subject) {
  Values arguments = {std::move(subject)};
  if (const Value& codec = a.option(1, "encoding"); codec.known()) arguments.push_back(codec);
  return arguments;
}

void encode(Attempt& a, const Value& wanted) {
  if (!wanted.is_text() || wanted.is(Kind::kStr)) return;
  a.offer(0, compute("bytes.decode", codec_options(a, Value::bytes(wanted.text()))));
  if (a.empty()) a.approach(0, Value::str(wanted.text()));
}

void decode(Attempt& a, const Value& wanted) {
  if (!wanted.is(Kind::kStr) || (a.name() == "str" && !a.option(1, "encoding").known())) return;
  const Value bytes = compute("str.encode", codec_options(a, wanted));
  const bool array = a.name() == "bytearray.decode";
  if (bytes.is_text()) {
    a.offer(0, Value::text(array ? Kind::kByteArray : Kind::kBytes, bytes.text()));
  }
}

void to_bytes_type(Attempt& a, const Value& wanted) {
  if (!wanted.is_text() || wanted.is(Kind::kStr)) return;
  if (a.option(1, "encoding").known()) return encode(a, wanted);
  if (a[0].is_integral()) a.approach(0, integer(wanted.text().size()));
  a.offer(
      0, rebuilt(is_container(a[0]) || a[0].is_text() ? a[0] : Value::bytes({}), items_of(wanted)));
}

Value byte_order(const Attempt& a, std::size_t position) {
  const Value& order = a.option(position, "byteorder");
  return order.known() ? order : Value::str("big");
}

std::vector<library::Keyword> signedness(const Attempt& a) {
  return {{"signed", Value::boolean(is_true(a.option(a.size(), "signed")))}};
}

void integer_from_bytes(Attempt& a, const Value& wanted) {
  const auto n = whole(wanted);
  if (!n) return;
  const std::size_t least = (n->bit_length() + 7) / 8;
  // The bytes are often a slice of fixed width that the input is still too short to fill.
  for (const std::size_t size : {length_of(a[0]), least, least + 1, 2UL, 4UL, 8UL}) {
    const Values arguments = {Value::integer(*n), integer(size), byte_order(a, 1)};
    a.offer(0, compute("int.to_bytes", arguments, signedness(a)));
  }
}

void integer_to_bytes(Attempt& a, const Value& wanted) {
  if (!wanted.is_text()) return;
  a.offer(0, compute("int.from_bytes", {wanted, byte_order(a, 2)}, signedness(a)));
  a.approach(1, integer(wanted.text().size()));
}

Value layout_of(const Attempt& a) {
  const auto* compiled = a[0].as<library::Struct>();
  return compiled != nullptr ? Value::str(compiled->format) : a[0];
}

void unpack_record(Attempt& a, const Value& wanted) {
  if (!wanted.is_sequence()) return;
  Values arguments = wanted.items();
  arguments.insert(arguments.begin(), layout_of(a));
  const Value record = compute("struct.pack", arguments);
  if (!record.is_text()) return;
  const std::size_t at = amount(a.option(2, "offset")).value_or(0);
  Text buffer = record.text();
  if (a.method() == "unpack_from") {
    buffer = padded(text_of(a[1]), at).replace(at, buffer.size(), buffer);
  }
  a.approach(1, Value::text(a[1].is(Kind::kByteArray) ? Kind::kByteArray : Kind::kBytes, buffer));
}

void pack_record(Attempt& a, const Value& wanted) {
  const Values fields = items_of(compute("struct.unpack", {layout_of(a), wanted}));
  Changes changes;
  for (std::size_t i = 0; i < fields.size(); ++i) {
    if (!same(a[i + 1], fields[i])) changes.emplace_back(i + 1, fields[i]);
  }
  a.offer(std::move(changes));
}

constexpr Rule kRules[] = {
    {"base64.b64encode base64.b64decode base64.standard_b64encode base64.standard_b64decode "
     "base64.urlsafe_b64encode base64.urlsafe_b64decode base64.b32encode base64.b32decode "
     "base64.b16encode base64.b16decode base64.encodebytes base64.decodebytes "
     "binascii.b2a_base64 binascii.a2b_base64 binascii.hexlify binascii.unhexlify "
     "binascii.b2a_hex binascii.a2b_hex bytes.hex bytes.fromhex bytearray.hex bytearray.fromhex "
     "json.dumps json.loads urllib.parse.quote urllib.parse.unquote urllib.parse.quote_plus "
     "urllib.parse.unquote_plus urllib.parse.unquote_to_bytes html.escape html.unescape "
     "os.fsencode os.fsdecode float.hex float.fromhex",
     undo},
    {"str.encode codecs.encode", encode},
    {"bytes.decode bytearray.decode codecs.decode str", decode},
    {"bytes bytearray", to_bytes_type},
    {"int.from_bytes", integer_from_bytes},
    {"int.to_bytes", integer_to_bytes},
    {"struct.unpack struct.unpack_from struct.Struct.unpack struct.Struct.unpack_from",
     unpack_record},
    {"struct.pack struct.Struct.pack", pack_record},
};

}  // namespace

Rules codec_rules() { return kRules; }

}  // namespace branchseed::rules
