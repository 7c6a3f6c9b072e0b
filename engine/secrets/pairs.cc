#include "engine/secrets/pairs.h"

#include "engine/secrets/characters.h"
#include "engine/secrets/personal.h"

namespace branchseed::secrets {
namespace {

constexpr std::size_t kLongestName = 64;
constexpr std::size_t kShortestKey = 8;  // Under a setting's name that may well be something else.

// It switches something on or off, or stands in for what is not there.
bool is_trivial(std::string_view value) {
  if (value.empty() || value.starts_with(kMask) || value.starts_with("${")) return true;
  return value.size() < 6 && is_listed(lowered(value), " 0 1 false no none null off on true yes ");
}

bool is_path(std::string_view value) {
  // Base64 can start with a slash too.
  if (value.starts_with('/')) return !is_opaque(run_from(value, 1)) && !value.ends_with('=');
  return value.starts_with("./") || value.starts_with("../") || value.starts_with("~/");
}

bool is_shouted(std::string_view name) { return std::ranges::none_of(name, is_lower); }

bool ends_in_password(std::string_view word) {
  if (is_listed(word, " bypass compass oldpwd ")) return false;
  return word.ends_with("pass") || word.ends_with("pwd") || word == "pw";
}

bool is_secret_setting(std::span<const std::string> words, std::string_view value) {
  const std::string& last = words.back();
  if (ends_in_password(last) || is_listed(last, " auth otp pin token ")) return true;
  if (value.find_first_of(kSpaces) != kNowhere) return is_key(words) && is_opaque(value);
  const bool is_mixed = value.size() >= kShortestKey && std::ranges::any_of(value, is_digit);
  // As the rules for passwords demand, and unlike an address or a format.
  const bool has_symbol = value.find_first_of("!#$&*^") != kNowhere &&
                          value.find_first_of("/{") == kNowhere && is_alnum(value.front());
  return is_opaque(value) || (is_mixed && has_symbol) ||
         (is_key(words) && (is_mixed || value.size() >= 2 * kShortestKey));
}

std::string_view trimmed_end(std::string_view text, std::string_view padding) {
  return text.substr(0, text.find_last_not_of(padding) + 1);
}

// A quoted value ends with its quote, and a bare one where a query, a list or a line would go on.
std::string_view value_from(std::string_view text, std::size_t at, std::string_view ends) {
  text = text.substr(std::min(text.find_first_not_of(" \t\\", at), text.size()));
  if (text.starts_with("b'") || text.starts_with("b\"")) text.remove_prefix(1);
  if (text.starts_with('"') || text.starts_with('\'')) {
    return trimmed_end(text.substr(1, text.find(text[0], 1) - 1), "\\");
  }
  text = text.substr(0, text.find_first_of(ends));
  return trimmed_end(text.substr(0, text.find(" #")), " \t");
}

std::string_view name_before(std::string_view text, std::size_t at) {
  return run_before(text, trimmed_end(text.substr(0, at), " \t\"'\\]").size(), "_-");
}

std::string percent_decoded(std::string_view text) {
  std::string result;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const bool may_escape = text[at] == '%' && at + 2 < text.size();
    const auto byte = may_escape ? read_number<unsigned>(text.substr(at + 1, 2), 16) : std::nullopt;
    result += byte ? static_cast<char>(*byte) : text[at];
    if (byte) at += 2;
  }
  return result;
}

bool is_secret_option(std::string_view name, std::string_view value) {
  if (name == "-u" || name == "--user") return value.find(':') != kNowhere && !is_digit(value[0]);
  return name == "-p" && is_opaque(value) && !is_path(value);
}

// The password of "user:password@host", or a token in the user's place.
void find_url_credentials(std::string_view text, Findings& found) {
  if (text.find('@') == kNowhere) return;
  for (std::size_t at = 0;; at += 2) {
    const std::string_view authority = text.substr(at, text.find_first_of("/ \r\n", at) - at);
    const std::size_t colon = authority.find(':');
    const std::size_t sign = authority.rfind('@');
    const std::string_view user = authority.substr(0, std::min(colon, sign));
    if (sign != kNowhere && (at > 0 || !is_listed(user, " acct mailto sip sips xmpp "))) {
      if (at > 0 && is_opaque(user)) found.push_back({user, "a token"});
      if (colon != kNowhere && colon + 1 < sign &&
          !authority.substr(colon + 1).starts_with(kMask)) {
        found.push_back({authority.substr(colon + 1, sign - colon - 1), "password"});
      }
    }
    if (at = text.find("//", at); at == kNowhere) return;
  }
}

Findings find_plain(const Names& names, std::string_view text) {
  Findings found;
  find_tokens(text, found);
  find_url_credentials(text, found);
  for_each_pair(text, [&](std::string_view name, char separator, std::string_view value) {
    // In prose and in source code, a word that only may be a secret's name is followed by anything.
    if (separator == ' ' && name[0] != '-' && names.judge(name) != Suspicion::kSure) return;
    if (is_secret_pair(names, name, value, separator == '=' ? Place::kQuery : Place::kData)) {
      found.push_back({value, safe_name(name)});
    }
  });
  find_personal_data(text, found);
  return found;
}

}  // namespace

bool is_secret_pair(const Names& names, std::string_view name, std::string_view value,
                    Place place) {
  if (is_trivial(value)) return false;
  if (is_secret_option(name, value)) return true;
  const std::vector<std::string> words = words_of(name);
  const Suspicion suspicion = names.judge(words);
  if (suspicion == Suspicion::kSure) return true;
  if (words.empty() || is_path(value)) return false;
  if (suspicion == Suspicion::kByShape && looks_like_credential(value)) return true;
  if (place == Place::kSetting) return is_secret_setting(words, value);
  // DB_PASS, Pwd=, --pass; but a lexer's table has a PASS.
  const bool is_variable = is_shouted(name) && words.size() > 1;
  const bool is_password = place == Place::kQuery || is_variable || name.starts_with("--");
  if (is_password && ends_in_password(words.back()) && (is_variable || words.size() == 1)) {
    return true;
  }
  if (place == Place::kQuery && is_key(words)) return is_opaque(run_from(value, 0, "%+-./_~"));
  return is_named_key(words) && is_opaque(value);
}

void for_each_pair(std::string_view text, const PairVisit& visit) {
  for (std::size_t at = 1; at + 1 < text.size(); ++at) {
    const char separator = text[at];
    std::string_view name;
    std::string_view value;
    if (separator == '=' || separator == ':') {
      if (separator == ':' && (text[at - 1] == ':' || text[at + 1] == ':')) continue;
      name = name_before(text, at);
      if (!name.empty()) value = value_from(text, at + 1, "&,;\"'\r\n");
    } else if (separator == '>') {
      name = run_before(text, at, "_-");
      if (text.substr(0, at - name.size()).ends_with('<')) {
        value = value_from(text, at + 1, "<\r\n");
      }
    } else if (separator == ' ' && is_alnum(text[at - 1])) {
      name = run_before(text, at, "_-");
      value = value_from(text, at + 1, kSpaces);
      if (value.starts_with('-') || (name[0] != '-' && !is_opaque(value))) continue;
    }
    if (!name.empty() && !value.empty()) visit(name, separator, value);
  }
}

Findings find_secrets(const Names& names, std::string_view text) {
  constexpr std::size_t kShortest = 4;
  if (text.size() < kShortest) return {};
  Findings found = find_plain(names, text);
  if (found.empty() && text.find('%') != kNowhere) {
    const std::string decoded = percent_decoded(text);
    if (decoded.size() == text.size()) return found;
    const Findings inside = find_plain(names, decoded);
    if (!inside.empty()) found.push_back({text, inside.front().name});
  }
  return found;
}

bool is_secret(const Names& names, std::string_view name, std::string_view value) {
  return is_secret_pair(names, name, value, Place::kSetting) || !find_secrets(names, value).empty();
}

std::string safe_name(std::string_view name) {
  const bool is_plain = name.size() <= kLongestName && !is_opaque(name) &&
                        run_from(name, 0, "_-.").size() == name.size();
  return std::string(is_plain ? name : "a key");
}

}  // namespace branchseed::secrets
