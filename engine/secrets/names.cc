#include "engine/secrets/names.h"

#include <algorithm>
#include <array>

#include "engine/printable.h"
#include "engine/seed.h"

namespace branchseed::secrets {
namespace {

constexpr auto kDefaults = std::to_array<std::string_view>(
    {"password",     "passwd",        "passphrase",     "secret",
     "credential",   "authorization", "api_key",        "access_key",
     "private_key",  "signing_key",   "encryption_key", "session_key",
     "access_token", "api_token",     "auth_token",     "bearer_token",
     "csrf_token",   "refresh_token", "session_token",  "card_number",
     "cvv",          "token?",        "auth?",          "cookie?",
     "jwt?",         "pwd?",          "session_id?"});

// A name that ends in one of these says something about a secret, and does not hold it.
constexpr auto kAbout = std::to_array<std::string_view>(
    {"count", "enabled", "error", "file", "kind", "label", "len", "length", "name", "path",
     "policy", "prompt", "required", "size", "type", "url"});

constexpr std::size_t kShortestMixedCredential = 6;
constexpr std::size_t kShortestPlainCredential = 16;

bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }
bool is_lower(char c) { return (c >= 'a' && c <= 'z') || static_cast<unsigned char>(c) > 127; }
bool is_letter(char c) { return is_upper(c) || is_lower(c); }
bool is_digit(char c) { return c >= '0' && c <= '9'; }

// "HTTP_X-APIKey2" is http, x, api, key and 2.
std::vector<std::string> words_of(std::string_view name) {
  std::vector<std::string> words;
  for (std::size_t i = 0; i < name.size(); ++i) {
    const char c = name[i];
    if (!is_letter(c) && !is_digit(c)) continue;
    const char before = i > 0 ? name[i - 1] : ' ';
    const bool before_lower = i + 1 < name.size() && is_lower(name[i + 1]);
    const bool is_hump = is_upper(c) && (is_lower(before) || before_lower);
    if (is_hump || !(is_digit(c) ? is_digit(before) : is_letter(before))) words.emplace_back();
    words.back() += is_upper(c) ? static_cast<char>(c - 'A' + 'a') : c;
  }
  return words;
}

// Whether some words in a row spell it, or its plural.
bool spells(std::span<const std::string> words, std::string_view joined) {
  for (std::size_t first = 0; first < words.size(); ++first) {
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

bool Reason::raise(const Reason& other) {
  if (other.suspicion <= suspicion) return false;
  *this = other;
  return true;
}

Names::Names() {
  for (const std::string_view entry : kDefaults) apply(entry);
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

Suspicion Names::judge(std::string_view name) const {
  const std::vector<std::string> words = words_of(name);
  const bool is_about = !words.empty() && std::ranges::find(kAbout, words.back()) != kAbout.end();
  Suspicion found = Suspicion::kNone;
  for (const Entry& entry : entries_) {
    if (is_about && !entry.joined.ends_with(words.back())) continue;
    if (spells(words, entry.joined)) found = std::max(found, entry.suspicion);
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

bool looks_like_credential(std::string_view text) {
  for (std::size_t at = 0; at < text.size();) {
    const std::string_view run = text.substr(at, text.find_first_of(" \t\r\n", at) - at);
    const bool is_mixed =
        std::ranges::any_of(run, is_letter) &&
        !std::ranges::all_of(run, [](char c) { return is_letter(c) || c == '_'; });
    if (run.size() >= (is_mixed ? kShortestMixedCredential : kShortestPlainCredential)) return true;
    at += run.size() + 1;
  }
  return false;
}

std::vector<std::string> split_entries(std::string_view list) {
  std::vector<std::string> entries;
  for (std::size_t at = 0; (at = list.find_first_not_of(", ", at)) != std::string_view::npos;) {
    at += entries.emplace_back(list.substr(at, list.find_first_of(", ", at) - at)).size();
  }
  return entries;
}

}  // namespace branchseed::secrets
