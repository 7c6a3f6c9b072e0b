#include "engine/secrets/forms.h"

#include <array>

#include "engine/secrets/characters.h"

namespace branchseed::secrets {
namespace {

constexpr std::size_t kShortestMixedCredential = 6;
constexpr std::size_t kShortestPlainCredential = 16;
constexpr std::string_view kInToken = "_-.+/=$~";

bool is_opaque_run(std::string_view run) {
  if (run.size() < 5) return false;
  std::size_t turns = 0;  // Between letters and digits.
  bool has_lower_after_digit = false;
  bool has_capitals_then_lower = false;
  for (std::size_t i = 1; i < run.size(); ++i) {
    if (is_digit(run[i]) != is_digit(run[i - 1])) ++turns;
    if (!is_lower(run[i])) continue;
    has_lower_after_digit |= is_digit(run[i - 1]);
    has_capitals_then_lower |= i > 1 && is_upper(run[i - 1]) && is_upper(run[i - 2]);
  }
  const auto capitals = static_cast<std::size_t>(std::ranges::count_if(run, is_upper));
  if (turns == 0) {
    const bool is_camel_case = capitals > 1 && capitals * 4 <= run.size();
    return run.size() >= 20 && is_alpha(run.front()) && !is_camel_case;
  }
  return run.size() >= 16 || (run.size() >= 6 && turns >= 3) ||
         (run.size() >= 8 && has_capitals_then_lower) ||
         (turns >= 2 && capitals > 0 && has_lower_after_digit);
}

struct Prefix {
  std::string_view text;
  std::size_t least;  // Characters after it.
  // It also starts ordinary names, such as `hf_hub_download`, so the rest must be opaque.
  bool is_common = false;
};

constexpr auto kPrefixes = std::to_array<Prefix>({
    // Code hosts and package registries.
    {"ghp_", 8},
    {"gho_", 8},
    {"ghu_", 8},
    {"ghs_", 8},
    {"ghr_", 8},
    {"github_pat_", 8},
    {"glpat-", 8},
    {"gldt-", 8},
    {"glrt-", 8},
    {"glptt-", 8},
    {"ATATT", 16},
    {"ATBB", 16},
    {"dckr_pat_", 8},
    {"pypi-", 16, true},
    {"npm_", 16, true},
    {"rubygems_", 16, true},
    // Clouds and vaults.
    {"AKIA", 12},
    {"ASIA", 16, true},
    {"AIza", 12},
    {"ya29.", 12},
    {"GOCSPX-", 8},
    {"dop_v1_", 8},
    {"doo_v1_", 8},
    {"dapi", 32, true},
    {"hvs.", 16, true},
    {"hvb.", 16, true},
    {"dp.pt.", 16},
    {"dp.st.", 16},
    {"sbp_", 16, true},
    {"tskey-", 16},
    {"glsa_", 16},
    {"AGE-SECRET-KEY-", 8},
    // Payments.
    {"sk_live_", 6},
    {"sk_test_", 6},
    {"rk_live_", 6},
    {"rk_test_", 6},
    {"whsec_", 8},
    {"sq0atp-", 8},
    {"sq0csp-", 8},
    {"shpat_", 8},
    {"shpss_", 8},
    {"shpca_", 8},
    {"shppa_", 8},
    // Messages.
    {"xoxa-", 8},
    {"xoxb-", 8},
    {"xoxe-", 8},
    {"xoxp-", 8},
    {"xoxr-", 8},
    {"xoxs-", 8},
    {"xapp-", 16},
    {"SG.", 16, true},
    {"SK", 32, true},
    {"key-", 32, true},
    {"xkeysib-", 16},
    {"hooks.slack.com/", 16},
    {"discord.com/api/webhooks/", 8},
    {"discordapp.com/api/webhooks/", 8},
    // Other services.
    {"sk-", 16, true},
    {"sk_", 20, true},
    {"hf_", 16, true},
    {"gsk_", 16, true},
    {"r8_", 16, true},
    {"xai-", 20, true},
    {"ntn_", 16, true},
    {"lin_api_", 8},
    {"sntrys_", 8},
    {"PMAK-", 16},
    {"NRAK-", 16},
    // Keys and password hashes.
    {"django-insecure-", 16},
    {"$2a$", 20},
    {"$2b$", 20},
    {"$2y$", 20},
    {"$5$", 20},
    {"$6$", 20},
    {"$y$", 20},
    {"$apr1$", 16},
    {"$pbkdf2", 20},
    {"pbkdf2_sha", 20, true},
});

constexpr auto kStartsPrefix = [] {
  std::array<bool, 256> starts{};
  for (const Prefix& prefix : kPrefixes) starts[static_cast<unsigned char>(prefix.text[0])] = true;
  return starts;
}();

// Each of these takes the text from the start of a word, and returns the secret there, if any.

std::string_view prefixed_token(std::string_view rest) {
  if (!kStartsPrefix[static_cast<unsigned char>(rest[0])]) return {};
  for (const Prefix& prefix : kPrefixes) {
    if (prefix.text[0] != rest[0] || !rest.starts_with(prefix.text)) continue;
    const std::string_view tail = run_from(rest, prefix.text.size(), kInToken);
    if (tail.size() >= prefix.least && (!prefix.is_common || is_opaque(tail))) {
      return rest.substr(0, prefix.text.size() + tail.size());
    }
  }
  return {};
}

// `{"` in Base64 starts a JWT and a signed cookie.
std::string_view signed_token(std::string_view rest) {
  if (!rest.starts_with("eyJ")) return {};
  const std::string_view token = run_from(rest, 0, "_-.=");
  return token.size() >= 16 && std::ranges::count(token, '.') >= 2 ? token : std::string_view();
}

std::string_view bot_token(std::string_view rest) {
  if (!is_digit(rest[0])) return {};
  const std::size_t colon = rest.find_first_not_of("0123456789");
  if (colon == kNowhere || colon < 8 || !rest.substr(colon).starts_with(":AA")) return {};
  const std::size_t size = run_from(rest, colon + 1, "_-").size();
  return size >= 30 ? rest.substr(0, colon + 1 + size) : std::string_view();
}

std::string_view after_scheme(std::string_view rest) {
  const std::string_view word = run_from(rest, 0);
  if (word.size() < 3 || word.size() > 9 || !rest.substr(word.size()).starts_with(' ')) return {};
  const std::string_view value = run_from(rest, word.size() + 1, kInToken);
  if (value.size() < kShortestMixedCredential) return {};
  const std::string scheme = lowered(word);
  const bool has_humps =
      std::ranges::any_of(value.substr(1), is_upper) && std::ranges::any_of(value, is_lower);
  bool holds = false;
  if (scheme == "bearer") {
    holds = has_humps || std::ranges::any_of(value, is_digit) ||
            value.size() >= kShortestPlainCredential;
  } else if (is_listed(scheme, " basic token apikey oauth negotiate ntlm bot ")) {
    holds = is_opaque(value) || (scheme == "basic" && has_humps && value.size() % 4 == 0);
  }
  return holds ? value : std::string_view();
}

// The line that opens a key is no secret, and parsers look for it.
std::string_view private_key(std::string_view text) {
  for (const std::string_view mark :
       {"PRIVATE KEY-----", "PRIVATE KEY BLOCK-----", "PRIVATE KEY ----", "Private-Lines:"}) {
    const std::size_t at = text.find(mark);
    if (at == kNowhere) continue;
    std::string_view body = text.substr(at + mark.size());
    body = body.substr(0, body.find("-----END"));
    if (std::ranges::any_of(body, is_alnum)) return body;
    // Its start was cut off.
    if (const std::size_t end = text.rfind("-----END", at);
        end != kNowhere && is_opaque(text.substr(0, end))) {
      return text.substr(0, end);
    }
  }
  return {};
}

}  // namespace

bool is_opaque(std::string_view text) {
  for (std::size_t at = 0; at < text.size(); ++at) {
    const std::string_view run = run_from(text, at);
    if (is_opaque_run(run)) return true;
    at += run.size();
  }
  return false;
}

bool looks_like_credential(std::string_view text) {
  for (std::size_t at = 0; at < text.size();) {
    const std::string_view run = text.substr(at, text.find_first_of(kSpaces, at) - at);
    const bool is_mixed =
        std::ranges::any_of(run, is_alphabetic) &&
        !std::ranges::all_of(run, [](char c) { return is_alphabetic(c) || c == '_'; });
    if (run.size() >= (is_mixed ? kShortestMixedCredential : kShortestPlainCredential)) return true;
    at += run.size() + 1;
  }
  return false;
}

void find_tokens(std::string_view text, Findings& found) {
  constexpr std::size_t kShortest = 12;
  if (text.size() < kShortest) return;
  add_finding(private_key(text), "a private key", found);
  if (const std::size_t at = text.find("$argon2"); at != kNowhere) {
    const std::string_view hash = run_from(text, at, "+/=$,");
    if (hash.size() >= 32) add_finding(hash, "a password's hash", found);
  }
  for (std::size_t at = 0; at + kShortest <= text.size(); ++at) {
    if (!starts_word(text, at)) continue;
    for (const auto token_at : {prefixed_token, signed_token, bot_token, after_scheme}) {
      add_finding(token_at(text.substr(at)), "a token", found);
    }
  }
}

}  // namespace branchseed::secrets
