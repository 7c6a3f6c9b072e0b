// re.Pattern and re.Match as values.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "evaluator/library/objects.h"
#include "value/regex/matcher.h"
#include "value/value.h"

namespace branchseed::regex {

class Pattern final : public library::Builtin {
 public:
  // re.compile(text, flags), and it throws as that does.
  static Value compile(const Value& text, std::uint32_t flags = 0);

  explicit Pattern(std::shared_ptr<const Regex> regex) : regex_(std::move(regex)) {}

  const Regex& regex() const { return *regex_; }
  Value text() const;                                           // Pattern.pattern: str or bytes.
  std::uint32_t flags() const { return regex_->tree().flags; }  // Pattern.flags.

  std::string type_name() const override { return "re.Pattern"; }
  bool equals(const Value& other) const override;
  std::size_t hash() const override;
  std::optional<Construction> construction() const override;

 private:
  std::shared_ptr<const Regex> regex_;
};

// One call of match, fullmatch or search.
struct Query {
  Value pattern;  // A Pattern.
  Value subject;  // A str or bytes.
  Mode mode = Mode::kSearch;
  std::size_t pos = 0;
  std::size_t endpos = 0;

  const Regex& regex() const { return pattern.as<Pattern>()->regex(); }
  TextView visible() const { return TextView(subject.text()).substr(0, endpos); }
};

class Match final : public library::Builtin {
 public:
  static Value run(const Query& query);  // A Match, or None.

  Match(Query query, Captures captures)
      : query_(std::move(query)), captures_(std::move(captures)) {}

  const Query& query() const { return query_; }
  const Captures& captures() const { return captures_; }
  std::size_t index(const Value& number_or_name) const;  // Throws IndexError.
  Value group(std::size_t index, const Value& absent = Value::none()) const;

  std::string type_name() const override { return "re.Match"; }

 private:
  Query query_;
  Captures captures_;
};

}  // namespace branchseed::regex
