#include "rules/attempt.h"

#include <algorithm>

#include "evaluator/library/objects.h"
#include "evaluator/library/regex_objects.h"
#include "evaluator/objects.h"
#include "rules/samples.h"

namespace branchseed::rules {
namespace {

const Value& absent() {
  static const Value kAbsent{};
  return kAbsent;
}

bool same_groups(const regex::Match& a, const regex::Match& b) {
  const std::size_t groups = a.captures().groups.size();
  if (groups != b.captures().groups.size()) return false;
  for (std::size_t i = 0; i < groups; ++i) {
    if (!same(a.group(i), b.group(i))) return false;
  }
  return true;
}

// The library cannot look into it, and to ask would cost an exception.
bool is_bare_instance(const Value& value) {
  const auto* instance = value.as<evaluator::Instance>();
  return instance != nullptr && !instance->base.known();
}

bool gives_within(const Value& result, const Value& wanted, std::size_t depth) {
  if (!wanted.known() || same(result, wanted)) return true;
  if (depth > capacity::kValueDepth || is_bare_instance(result) || is_bare_instance(wanted)) {
    return false;
  }
  if (const auto* match = result.as<regex::Match>()) {
    const auto* model = wanted.as<regex::Match>();
    return model != nullptr ? same_groups(*match, *model) : asks_for_match(wanted);
  }
  if (wanted.is_sequence() && (result.is_sequence() || result.is(Kind::kObject))) {
    return std::ranges::equal(
        elements(result), wanted.items(),
        [&](const Value& x, const Value& y) { return gives_within(x, y, depth + 1); });
  }
  const auto* stream = result.as<library::Stream>();
  const auto* model = wanted.as<library::Stream>();
  if (stream != nullptr && model != nullptr) return stream->content == model->content;
  return equals(result, wanted);
}

// A copy that a primitive may change or use up.
Value expendable(const Value& value) {
  if (const auto* stream = value.as<library::Stream>()) {
    return library::make<library::Stream>(*stream);
  }
  if (value.as<library::Iterator>() != nullptr) return Value::list(elements(value));
  return shallow_copy(value);
}

Outcome apply(std::string_view name, const Values& arguments,
              std::span<const library::Keyword> keywords) {
  const library::Primitive* primitive = library::find(name);
  const auto known = [](const Value& value) { return value.known(); };
  if (primitive == nullptr || !std::ranges::all_of(arguments, known)) return {};
  try {
    Values copies;
    copies.reserve(arguments.size());
    for (const Value& argument : arguments) {
      const bool changed = copies.empty() && primitive->use == library::Use::kMutator;
      const bool used_up = argument.is(Kind::kObject) && name != "is";
      copies.push_back(changed || used_up ? expendable(argument) : argument);
    }
    return {.result = primitive->call({copies, keywords})};
  } catch (const Raised& error) {
    return {.error = error};
  } catch (const Unsupported&) {
    return {};
  }
}

bool is_method_of(std::string_view name, const Value& receiver) {
  const library::Primitive* primitive = library::find(name);
  return primitive != nullptr && primitive->use != library::Use::kStatic &&
         name.starts_with(type_name(receiver) + ".");
}

bool fit_for_a_seed(const Value& value) {
  const auto wide = [](char32_t c) { return c > 0xFF; };
  return value.known() && length_of(value) <= capacity::kSeedLength &&
         (value.is(Kind::kStr) || std::ranges::none_of(text_of(value), wide));
}

bool same_changes(const Changes& a, const Changes& b) {
  return std::ranges::equal(a, b, [](const auto& x, const auto& y) {
    return x.first == y.first && same(x.second, y.second);
  });
}

}  // namespace

bool gives(const Value& result, const Value& wanted) {
  return or_default([&] { return gives_within(result, wanted, 0); });
}

Value compute(std::string_view primitive, const Values& arguments,
              std::span<const library::Keyword> keywords) {
  return apply(primitive, arguments, keywords).result;
}

Attempt::Attempt(const Step& step, Aim aim)
    : step_(step),
      aim_(std::move(aim)),
      arguments_(step.arguments.begin(), step.arguments.end()),
      result_(step.result) {}

std::string_view Attempt::method() const { return name().substr(name().rfind('.') + 1); }

const Value& Attempt::operator[](std::size_t i) const {
  return i < size() ? arguments_[i] : absent();
}

const Value& Attempt::option(std::size_t i, std::string_view keyword) const {
  const auto found = std::ranges::find(keywords(), keyword, &library::Keyword::name);
  return found == keywords().end() ? (*this)[i] : found->value;
}

Kind Attempt::text_kind() const {
  if (name().starts_with("str.")) return Kind::kStr;
  if (name().starts_with("bytes.")) return Kind::kBytes;
  if (name().starts_with("bytearray.")) return Kind::kByteArray;
  for (const bool moving : {false, true}) {
    for (std::size_t i = 0; i < size(); ++i) {
      if (movable(i) == moving && arguments_[i].is_text()) return arguments_[i].kind();
    }
  }
  return Kind::kStr;
}

Outcome Attempt::run(const Changes& changes) const {
  Values arguments = arguments_;
  for (const auto& [i, value] : changes) {
    if (i < size()) arguments[i] = value;
  }
  // A receiver of another type brings its own method of that name, if it has one.
  const bool retyped = !arguments.empty() && arguments[0].kind() != step_.arguments[0].kind();
  if (retyped && is_method_of(name(), step_.arguments[0])) {
    const std::string type = type_name(arguments[0]);
    if (library::has_attribute(type, method()) == false) return {.error = Raised{"AttributeError"}};
    return apply(type + "." + std::string(method()), arguments, keywords());
  }
  return apply(name(), arguments, keywords());
}

bool Attempt::changes_anything(const Changes& changes) const {
  return std::ranges::any_of(changes, [&](const auto& change) {
    return !same(step_.arguments[change.first], change.second);
  });
}

bool Attempt::consider(Changes changes, std::string_view kind, Demand demand) {
  if (full() || changes.empty()) return false;
  for (auto& [i, value] : changes) {
    if (!movable(i) || !fit_for_a_seed(value)) return false;
    if (name() != "is") value = shallow_copy(value);
    value.origin = nullptr;
  }
  for (const auto& assumption : assumed_) {
    const auto overrides = [&](const auto& change) { return change.first == assumption.first; };
    if (std::ranges::none_of(changes, overrides)) changes.push_back(assumption);
  }
  const auto repeats = [&](const Rewrite& kept) { return same_changes(kept.arguments, changes); };
  if (std::ranges::any_of(answers_, repeats) || std::ranges::any_of(unchecked_, repeats)) {
    return false;
  }

  ++checks_;
  const Outcome outcome = run(changes);
  const bool decided = outcome.result.known() || outcome.error;
  const bool proven = decided && aim_(outcome);
  if (!proven) {
    const bool tolerated =
        decided ? demand == Demand::kNear && !outcome.error : demand != Demand::kProven;
    if (!tolerated || !changes_anything(changes)) return false;
  }
  if (!decided && unchecked_.size() >= room_) return false;
  (decided ? answers_ : unchecked_)
      .push_back({std::move(changes), kind, !proven && demand == Demand::kNear});
  return true;
}

std::vector<Rewrite> Attempt::take() {
  // Beside an answer that is certain, an unchecked one is only a further chance.
  const bool certain = !std::ranges::all_of(answers_, &Rewrite::near);
  for (Rewrite& rewrite : unchecked_) {
    rewrite.near = rewrite.near || certain;
    if (answers_.size() < room_) answers_.push_back(std::move(rewrite));
  }
  return std::move(answers_);
}

bool Attempt::offer(Changes changes, std::string_view kind) {
  return consider(std::move(changes), kind, Demand::kPlausible);
}

bool Attempt::offer(std::size_t i, Value value, std::string_view kind) {
  return offer({{i, std::move(value)}}, kind);
}

void Attempt::offer_each(std::size_t i, const Values& values, std::string_view kind) {
  for (const Value& value : values) offer(i, value, kind);
}

void Attempt::offer_texts(std::size_t i, const Texts& texts, std::string_view kind) {
  for (const Text& text : texts) offer(i, as_text(text), kind);
}

bool Attempt::guess(Changes changes) { return consider(std::move(changes), {}, Demand::kProven); }

bool Attempt::approach(Changes changes) { return consider(std::move(changes), {}, Demand::kNear); }

bool Attempt::approach(std::size_t i, Value value) { return approach({{i, std::move(value)}}); }

void Attempt::assume(std::size_t i, Value value) {
  if (!movable(i)) return;
  value.origin = nullptr;
  std::erase_if(assumed_, [&](const auto& change) { return change.first == i; });
  assumed_.emplace_back(i, value);
  arguments_[i] = std::move(value);
  result_ = run({}).result;
}

bool Attempt::solved() const {
  return !std::ranges::all_of(answers_, &Rewrite::near) ||
         !std::ranges::all_of(unchecked_, &Rewrite::near);
}

void each_side(Attempt& a, const std::function<void(std::size_t, std::size_t)>& visit) {
  if (a.movable(0)) {
    if (a.movable(1)) a.set_room(capacity::kRewritesPerRule / 2);
    visit(0, 1);
  }
  a.set_room(capacity::kRewritesPerRule);
  if (a.movable(1)) visit(1, 0);
}

}  // namespace branchseed::rules
