#include "evaluator/library/regex_objects.h"

#include <functional>

namespace branchseed::regex {

Value Pattern::compile(const Value& text, std::uint32_t flags) {
  if (text.as<Pattern>() != nullptr) {
    if (flags != 0) throw Raised{"ValueError", "flags given with a compiled pattern"};
    return text;
  }
  if (!text.known() || text.is(Kind::kObject)) throw Unsupported{"this object as a pattern"};
  if (!text.is(Kind::kStr) && !text.is(Kind::kBytes)) {
    throw Raised{"TypeError", "first argument must be string or compiled pattern"};
  }
  auto regex = Regex::compile(text.text(), text.is(Kind::kBytes), flags);
  return Value::object(std::make_shared<Pattern>(std::move(regex)));
}

Value Pattern::text() const {
  return Value::text(regex_->bytes() ? Kind::kBytes : Kind::kStr, regex_->pattern());
}

bool Pattern::equals(const Value& other) const {
  const auto* that = other.as<Pattern>();
  return that != nullptr && flags() == that->flags() && regex_->bytes() == that->regex_->bytes() &&
         regex_->pattern() == that->regex_->pattern();
}

std::size_t Pattern::hash() const { return std::hash<Text>()(regex_->pattern()); }

std::optional<Object::Construction> Pattern::construction() const {
  Construction call{"re.compile", {text()}};
  if (const std::uint32_t given = flags() & ~kUnicode)
    call.arguments.push_back(Value::integer(given));
  return call;
}

Value Match::run(const Query& query) {
  std::optional<Captures> found = query.regex().run(query.visible(), query.mode, query.pos);
  return found ? Value::object(std::make_shared<Match>(query, std::move(*found))) : Value::none();
}

std::size_t Match::index(const Value& number_or_name) const {
  const Tree& tree = query_.regex().tree();
  if (number_or_name.is_integral()) {
    const auto number = static_cast<std::size_t>(number_or_name.as_int().small().value_or(-1));
    if (number <= tree.groups()) return number;
  } else if (number_or_name.is(Kind::kStr)) {
    if (const auto named = tree.group_named(number_or_name.text())) return *named;
  } else if (!number_or_name.is(Kind::kNone)) {
    throw Unsupported{"this value as a group"};
  }
  throw Raised{"IndexError", "no such group"};
}

Value Match::group(std::size_t index, const Value& absent) const {
  const std::optional<Span>& span = captures_.groups[index];
  if (!span) return absent;
  return Value::text(query_.subject.kind(),
                     query_.subject.text().substr(span->start, span->size()));
}

}  // namespace branchseed::regex
