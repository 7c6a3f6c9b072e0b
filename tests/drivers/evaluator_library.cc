// Answers requests to the library, one line each, so that a test can compare them with CPython's.
//
//   list                          NAME USE, for every primitive
//   call NAME ARGUMENTS KEYWORDS  ok|guess (RESULT, ARGUMENTS), raised TYPE ARGUMENTS, unsupported
//   source VALUE                  to_source() as a str, or None
//   same VALUE VALUE, constant NAME, has TYPE NAME, bases TYPE, subtype TYPE BASE
//
// A value is words: None, True, False, `?` (unknown), `int HEX`, `float BITS`, a text's type with
// its length and code points, a container's type with its length and items (a dict's in pairs), or
// `made NAME ARGUMENTS` for what a primitive returns. Other objects go out as `object TYPE STATE`.
#include <algorithm>
#include <bit>
#include <iostream>
#include <sstream>

#include "evaluator/library/objects.h"
#include "evaluator/library/registry.h"

namespace {

using namespace branchseed;

template <class T>
T next(std::istream& in) {
  T word{};
  in >> word;
  return word;
}

Kind kind_named(const std::string& type) {
  for (const Kind kind : {Kind::kStr, Kind::kBytes, Kind::kByteArray}) {
    if (type_name(Value::text(kind, U"")) == type) return kind;
  }
  for (const Kind kind : {Kind::kTuple, Kind::kList, Kind::kSet, Kind::kFrozenSet}) {
    if (type_name(Value::collection(kind, {})) == type) return kind;
  }
  return Kind::kDict;
}

Value read(std::istream& in) {
  const auto type = next<std::string>(in);
  if (type == "?") return {};
  if (type == "None") return Value::none();
  if (type == "True" || type == "False") return Value::boolean(type == "True");
  if (type == "int") return Value::integer(Int::parse(next<std::string>(in), 16).value());
  if (type == "float") return Value::real(std::bit_cast<double>(next<std::uint64_t>(in)));
  if (type == "made") {
    const auto name = next<std::string>(in);
    return library::call(name, read(in).items());
  }
  const Kind kind = kind_named(type);
  const auto size = next<std::size_t>(in);
  if (kind == Kind::kStr || kind == Kind::kBytes || kind == Kind::kByteArray) {
    Text text(size, 0);
    for (char32_t& c : text) c = next<std::uint32_t>(in);
    return Value::text(kind, text);
  }
  std::vector<Value> items(size);
  for (Value& item : items) item = read(in);
  return kind == Kind::kDict ? library::call("dict", {Value::list(items)})
                             : Value::collection(kind, items);
}

Value state(const Value& object) {
  if (const auto* range = object.as<library::Range>()) return Value::str(range->repr());
  if (const auto* layout = object.as<library::Struct>()) return Value::str(layout->format);
  if (const auto* slice = object.as<library::Slice>()) {
    return Value::tuple({slice->start, slice->stop, slice->step});
  }
  if (const auto* stream = object.as<library::Stream>()) {
    if (stream->closed) return Value::none();
    if (!stream->position) return {};
    return Value::tuple({Value::text(stream->kind, stream->content),
                         Value::integer(static_cast<std::int64_t>(*stream->position))});
  }
  try {
    return Value::list(elements(object));
  } catch (const Unsupported&) {
    return {};
  }
}

std::string write(const Value& value) {
  if (!value.known()) return "?";
  if (value.is(Kind::kNone) || value.is(Kind::kBool)) return to_utf8(repr(value));
  if (value.is(Kind::kInt)) return "int " + value.as_int().to_string(16);
  if (value.is(Kind::kFloat)) {
    return "float " + std::to_string(std::bit_cast<std::uint64_t>(value.as_double()));
  }
  if (value.is(Kind::kObject)) return "object " + type_name(value) + " " + write(state(value));
  std::string out = type_name(value) + " ";
  if (value.is_text()) {
    out += std::to_string(value.text().size());
    for (const char32_t c : value.text()) out += " " + std::to_string(c);
    return out;
  }
  const auto items = elements(value.is(Kind::kDict) ? library::call("dict.items", {value}) : value);
  out += std::to_string(items.size());
  for (const Value& item : items) out += " " + write(item);
  return out;
}

bool holds_guess(const Value& value) {
  return value.guess || (value.is_sequence() && std::ranges::any_of(value.items(), holds_guess));
}

std::string call(std::istream& in) {
  const library::Primitive* primitive = library::find(next<std::string>(in));
  const Value positional = read(in);
  const Value named = read(in);
  std::vector<library::Keyword> keywords;
  for (const auto& [name, value] : named.table().entries()) {
    keywords.push_back({to_utf8(name.text()), value});
  }
  try {
    const Value result = primitive->call({positional.items(), keywords});
    const Value outcome = Value::tuple({result, positional});
    return (holds_guess(outcome) ? "guess " : "ok ") + write(outcome);
  } catch (const Raised& raised) {
    return "raised " + raised.type + " " + write(positional);
  }
}

std::string answer(std::istream& in) {
  const auto request = next<std::string>(in);
  if (request == "call") return call(in);
  if (request == "source") {
    const auto source = to_source(read(in));
    return write(source ? Value::str(*source) : Value::none());
  }
  if (request == "same") {
    const Value first = read(in);
    return write(Value::boolean(same(first, read(in))));
  }
  std::string out;
  if (request == "list") {
    for (const library::Primitive* primitive : library::all_primitives()) {
      out += std::string(primitive->name) + " " + std::to_string(static_cast<int>(primitive->use)) +
             " ";
    }
    return out;
  }
  const auto name = next<std::string>(in);
  if (request == "constant") return write(library::constant(name).value_or(Value()));
  if (request == "subtype") {
    return write(Value::boolean(library::is_subtype(name, next<std::string>(in))));
  }
  if (request == "has") {
    const auto has = library::has_attribute(name, next<std::string>(in));
    return has ? write(Value::boolean(*has)) : "?";
  }
  const auto bases = library::bases(name);
  if (!bases) return "?";
  for (const std::string_view base : *bases) out += std::string(base) + " ";
  return out;
}

}  // namespace

int main() {
  std::ios::sync_with_stdio(false);
  for (std::string line; std::getline(std::cin, line);) {
    std::istringstream in(line);
    try {
      std::cout << answer(in) << '\n';
    } catch (const Unsupported&) {
      std::cout << "unsupported\n";
    }
  }
}
