#include "engine/secrets/judge.h"

#include <xxhash.h>

#include "engine/secrets/characters.h"
#include "engine/secrets/pairs.h"
#include "value/repr.h"

namespace branchseed::secrets {
namespace {

using Sort = Item::Sort;

constexpr std::size_t kRememberedSecrets = 1'024;
constexpr std::size_t kHarmlessBytes = std::size_t{1} << 20;
constexpr std::size_t kShortestRemembered = 6;
constexpr std::size_t kShortestSecretNumber = 4;
// A text of this length is not in the source by accident, and a hash does not give it away.
constexpr std::size_t kDistinctive = 12;

bool is_in_source(const Exposure& exposure, std::string_view text) {
  if (!exposure.source) return false;
  const std::string& source = *exposure.source;
  if (text.size() >= kDistinctive) return source.find(text) != kNowhere;
  return source.find('"' + std::string(text) + '"') != kNowhere ||
         source.find("'" + std::string(text) + "'") != kNowhere;
}

bool is_environment(const Item& dict) {
  for (std::size_t i = 0; i < dict.parts.size(); i += 2) {
    if (is_listed(dict.parts[i].text, " HOME PATH PWD SHELL ")) return true;
  }
  return false;
}

// A parser goes on to cut a URL into parts, which no longer show what they are.
bool is_url_password(const Finding& finding, std::string_view text) {
  const auto at = static_cast<std::size_t>(finding.part.data() - text.data());
  return text.substr(at + finding.part.size()).starts_with('@');
}

}  // namespace

class Judge::Marking {
 public:
  Marking(Judge& judge, const Exposure& exposure, bool is_generated)
      : judge_(judge), names_(judge.names()), exposure_(exposure), is_generated_(is_generated) {}

  Withheld run(Items& items) {
    if (names_.empty()) return {};
    judge_.origins_.read_environment();
    // What one item teaches may be in an earlier one.
    const std::size_t before = judge_.knowledge();
    visit(items);
    if (judge_.knowledge() != before) visit(items);
    return std::move(withheld_);
  }

 private:
  void visit(Items& items) {
    for (Item& operand : items.operands) visit(operand, exposure_.operands);
    for (auto& [name, value] : items.arguments) {
      Reason reason = reason_beside(name, value, Place::kData);
      const auto compared = exposure_.parameters.find(name);
      if (compared != exposure_.parameters.end()) reason.raise(compared->second);
      visit(value, reason);
    }
  }

  void visit(Item& item, const Reason& reason) {
    if (item.sort == Sort::kBlank || item.withheld) return;
    if (const Reason why = objection(item, reason)) {
      item.withheld = true;
      withheld_.insert(why.name);
      return;
    }
    const bool is_dict = item.sort == Sort::kDict;
    const Place place = is_dict && is_environment(item) ? Place::kSetting : Place::kData;
    for (std::size_t i = 0; i < item.parts.size(); ++i) {
      Reason own = reason;
      if (const Item* label = label_of(item, i)) {
        Reason beside = reason_beside(label->text, item.parts[i], place);
        if (label->withheld) beside.name = "a key";
        own.raise(beside);
      }
      visit(item.parts[i], own);
    }
  }

  // Headers come as a dict, as pairs, or each with its `name` and `value`. A command line has its
  // options before their values.
  static const Item* label_of(const Item& whole, std::size_t i) {
    if (i == 0 || whole.parts[i - 1].sort != Sort::kText) return nullptr;
    const Item& before = whole.parts[i - 1];
    if (whole.sort == Sort::kDict && before.text == "value") {
      for (std::size_t at = 0; at + 1 < whole.parts.size(); at += 2) {
        const bool is_label = is_listed(whole.parts[at].text, " name key ");
        if (is_label && whole.parts[at + 1].sort == Sort::kText) return &whole.parts[at + 1];
      }
    }
    if (whole.sort == Sort::kDict) return i % 2 == 1 ? &before : nullptr;
    if (whole.sort != Sort::kSequence) return nullptr;
    const bool is_option = before.text.starts_with('-') && before.text.find('=') == kNowhere &&
                           !whole.parts[i].text.starts_with("--");
    return whole.parts.size() == 2 || is_option ? &before : nullptr;
  }

  Reason reason_beside(std::string_view name, const Item& value, Place place) const {
    if (is_generated_ || value.sort == Sort::kBlank) return {};
    Suspicion suspicion = names_.judge(name);
    if (suspicion != Suspicion::kSure && value.sort == Sort::kText) {
      const bool holds = is_secret_pair(names_, name, value.text, place);
      suspicion =
          holds && !is_in_source(exposure_, value.text) ? Suspicion::kSure : Suspicion::kNone;
    }
    return suspicion == Suspicion::kNone ? Reason() : Reason{suspicion, safe_name(name)};
  }

  Reason objection(const Item& item, const Reason& reason) {
    const bool by_shape =
        (reason.suspicion == Suspicion::kByShape && looks_like_credential(item.text)) ||
        (reason && is_opaque(item.text));
    if (reason.suspicion == Suspicion::kSure || (by_shape && !is_in_source(exposure_, item.text))) {
      learn(item, reason);
      return reason;
    }
    if (item.sort != Sort::kText && item.text.size() < kShortestSecretNumber) return {};
    return inside(item.text);
  }

  void learn(const Item& item, const Reason& reason) {
    if (item.sort == Sort::kText && !inside(item.text) && is_opaque(item.text)) {
      judge_.remember(item.text, reason.name);
    }
    for (const Item& part : item.parts) learn(part, reason);
  }

  Reason inside(const std::string& text) {
    Harmless& harmless = judge_.harmless_;
    if (harmless.knowledge != judge_.knowledge() || harmless.bytes > kHarmlessBytes) {
      harmless = {.knowledge = judge_.knowledge()};
    }
    if (harmless.texts.contains(text)) return {};
    Findings found;
    if (is_generated_) {
      find_tokens(text, found);
    } else {
      found = find_secrets(names_, text);
    }
    for (const Finding& each : found) {
      if (!is_generated_ && (is_opaque(each.part) || is_url_password(each, text))) {
        judge_.remember(each.part, each.name);
      }
    }
    judge_.origins_.find(text, found);
    judge_.remembered_.find(text, found);
    if (found.empty() && !is_generated_) {
      harmless.bytes += sizeof(std::string) + harmless.texts.insert(text).first->size();
    }
    if (found.empty() || is_in_source(exposure_, text)) return {};
    for (Finding& each : found) {
      if (each.part.size() < kDistinctive || !is_in_source(exposure_, each.part)) {
        return {Suspicion::kSure, std::move(each.name)};
      }
    }
    return {};
  }

  Judge& judge_;
  const Names& names_;
  const Exposure& exposure_;
  bool is_generated_;
  Withheld withheld_;
};

Judge::Judge(Names names, const std::string& source_folder)
    : origins_(std::move(names), source_folder), remembered_(kRememberedSecrets) {}

void Judge::remember(std::string_view text, std::string_view name) {
  if (text.size() >= kShortestRemembered) remembered_.add(text, name);
}

std::size_t Judge::knowledge() const { return origins_.additions() + remembered_.additions(); }

Withheld Judge::mark(const Exposure& exposure, Items& items) {
  return Marking(*this, exposure, false).run(items);
}

Withheld Judge::mark_generated(Items& items) {
  const Exposure none;
  return Marking(*this, none, true).run(items);
}

std::string Judge::masked(std::string_view name) const {
  if (names().empty()) return std::string(name);
  Findings found = find_secrets(names(), name);
  origins_.find(name, found);
  remembered_.find(name, found);
  std::vector<bool> hidden(name.size());
  for (const Finding& each : found) {
    const auto at = static_cast<std::size_t>(each.part.data() - name.data());
    // Plain words are how contexts are named: "password: reset", "test_postgres".
    if (name.substr(0, at).ends_with('=') || is_url_password(each, name) || is_opaque(each.part) ||
        each.part.find_first_of("0123456789@") != kNowhere) {
      std::fill_n(hidden.begin() + static_cast<std::ptrdiff_t>(at), each.part.size(), true);
    }
  }
  std::string result;
  for (std::size_t at = 0; at < name.size();) {
    const std::size_t start = at;
    while (at < name.size() && hidden[at] == hidden[start]) ++at;
    const std::string_view part = name.substr(start, at - start);
    result += hidden[start] ? kMask : part;
    // So that two users' contexts stay apart.
    if (hidden[start] && part.size() >= kDistinctive) {
      result += hex_digits(XXH32(part.data(), part.size(), 0) & 0xffffU, 4);
    }
  }
  return result;
}

}  // namespace branchseed::secrets
