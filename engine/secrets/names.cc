#include "engine/secrets/names.h"

#include <algorithm>

#include "engine/project/settings.h"
#include "engine/secrets/characters.h"
#include "engine/system/disk.h"
#include "value/printable.h"
#include "value/usage_error.h"

namespace branchseed::secrets {
namespace {

constexpr std::string_view kDefaults =
    "password passwd passphrase secret credential authorization card_number cvv cvc ssn"
    " api_key access_key private_key signing_key encryption_key session_key"
    " access_token api_token auth_token bearer_token csrf_token refresh_token session_token"
    " token? auth? cookie? jwt? pass? pw? pwd? session_id?";

// A name that ends in one of these says something about a secret, and does not hold it.
constexpr std::string_view kAbout =
    " algorithm backend count dir domain enabled endpoint error expiry file folder format host"
    " issuer kind label len length lifetime method mode name path policy port prompt provider"
    " required scheme size timeout ttl type uri url ";

// From this length, an entry also counts at the end of a word, as in PGPASSWORD.
constexpr std::size_t kShortestEnding = 5;

bool is_small(char c) { return is_lower(c) || static_cast<unsigned char>(c) > 127; }

// Whether some words in a row spell it, or its plural.
bool spells(std::span<const std::string> words, std::string_view joined) {
  for (std::size_t first = 0; first < words.size(); ++first) {
    if (joined.size() >= kShortestEnding && words[first].ends_with(joined)) return true;
    if (!words[first].starts_with(joined.front())) continue;
    std::string_view rest = joined;
    for (const std::string& word : words.subspan(first)) {
      if (word.starts_with(rest) && (word == rest || word.substr(rest.size()) == "s")) return true;
      if (!rest.starts_with(word)) break;
      rest.remove_prefix(word.size());
    }
  }
  return false;
}

bool is_change(std::string_view entry) { return entry.starts_with('+') || entry.starts_with('-'); }

}  // namespace

std::vector<std::string> words_of(std::string_view name) {
  std::vector<std::string> words;
  for (std::size_t i = 0; i < name.size(); ++i) {
    const char c = name[i];
    if (!is_alphabetic(c) && !is_digit(c)) continue;
    const char before = i > 0 ? name[i - 1] : ' ';
    const bool before_lower = i + 1 < name.size() && is_small(name[i + 1]);
    const bool is_hump = is_upper(c) && (is_small(before) || before_lower);
    if (is_hump || !(is_digit(c) ? is_digit(before) : is_alphabetic(before))) words.emplace_back();
    words.back() += ascii::lower(c);
  }
  return words;
}

bool is_key(std::span<const std::string> words) {
  if (words.empty()) return false;
  const std::string_view before = words.size() > 1 ? words[words.size() - 2] : std::string_view();
  if (words.back() == "code") {
    return before.empty() ||
           is_listed(before,
                     " access activation admin backup door invite license login master override"
                     " recovery reset root security unlock verification ");
  }
  return is_listed(words.back(),
                   " dsn hmac key keys licence license otp pepper phpsessid salt session sid sig"
                   " signature ") &&
         !is_listed(before,
                    " cache dedup foreign group hash idempotency lookup object partition primary"
                    " public routing row shard sort ");
}

bool is_named_key(std::span<const std::string> words) { return words.size() > 1 && is_key(words); }

bool Reason::raise(const Reason& other) {
  if (other.suspicion <= suspicion) return false;
  *this = other;
  return true;
}

Names::Names() {
  for (const std::string& entry : split_entries(kDefaults)) apply(entry);
}

Names::Names(std::span<const std::string> entries) {
  if (std::ranges::any_of(entries, is_change)) {
    if (!std::ranges::all_of(entries, is_change)) {
      throw UsageError(
          "The secrets mix a new list with changes to the default one; start every name with + or "
          "-, or none.");
    }
    *this = Names();
  }
  for (const std::string& entry : entries) apply(entry);
}

void Names::apply(std::string_view entry) {
  std::string joined;
  for (const std::string& word : words_of(entry)) joined += word;
  if (joined.empty()) {
    throw UsageError("'" + printable(entry) +
                     "' cannot name a secret; give words, such as api_key.");
  }
  const auto removed = std::erase_if(entries_, [&](const Entry& e) { return e.joined == joined; });
  if (!entry.starts_with('-')) {
    entries_.push_back({joined, entry.ends_with('?') ? Suspicion::kByShape : Suspicion::kSure});
  } else if (removed == 0) {
    throw UsageError("'" + printable(entry.substr(1)) +
                     "' is not in the list of secrets, so it cannot be taken out.");
  }
}

Suspicion Names::judge(std::string_view name) const { return judge(words_of(name)); }

Suspicion Names::judge(std::span<const std::string> words) const {
  Suspicion found = Suspicion::kNone;
  for (const Entry& entry : entries_) {
    if (!spells(words, entry.joined)) continue;
    if (!is_listed(words.back(), kAbout) || entry.joined.ends_with(words.back())) {
      found = std::max(found, entry.suspicion);
    }
  }
  return found;
}

Reason Names::reason(std::string_view name) const {
  const Suspicion suspicion = judge(name);
  return suspicion == Suspicion::kNone ? Reason() : Reason{suspicion, std::string(name)};
}

std::string Names::spelled() const {
  std::string list;
  for (const Entry& entry : entries_) {
    list += entry.joined + (entry.suspicion == Suspicion::kByShape ? "? " : " ");
  }
  return list;
}

Names configured_names(const std::string& source_folder) {
  for (const std::string& folder : {source_folder, disk::absolute(".")}) {
    const Settings settings = settings_for(folder);
    if (settings.secrets) return Names(*settings.secrets);
  }
  return {};
}

std::vector<std::string> split_entries(std::string_view list) {
  std::vector<std::string> entries;
  for (std::size_t at = 0; (at = list.find_first_not_of(", ", at)) != std::string_view::npos;) {
    at += entries.emplace_back(list.substr(at, list.find_first_of(", ", at) - at)).size();
  }
  return entries;
}

}  // namespace branchseed::secrets
