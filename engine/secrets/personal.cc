#include "engine/secrets/personal.h"

#include "engine/secrets/characters.h"

namespace branchseed::secrets {
namespace {

bool passes_luhn(std::string_view digits) {
  int sum = 0;
  for (std::size_t i = 0; i < digits.size(); ++i) {
    const int digit = (digits[digits.size() - 1 - i] - '0') * (i % 2 == 1 ? 2 : 1);
    sum += digit / 10 + digit % 10;
  }
  return sum % 10 == 0;
}

// One number in ten passes the check, so it must also start as a card of its length does.
bool is_card(std::string_view digits) {
  if (digits.size() < 14) return false;
  const std::string_view two = digits.substr(0, 2);
  bool is_issued = false;
  if (digits.size() == 14) is_issued = is_listed(two, " 30 36 38 ");
  if (digits.size() == 15) is_issued = is_listed(two, " 34 37 ");
  if (digits.size() == 16) {
    is_issued =
        two[0] == '4' || is_listed(two, " 22 23 24 25 26 27 35 51 52 53 54 55 60 62 64 65 ");
  }
  if (digits.size() == 19) is_issued = two == "62";
  return is_issued && passes_luhn(digits);
}

std::string_view card_number(std::string_view rest) {
  std::string digits;
  for (std::size_t at = 0; digits.size() < 19; ++at) {
    const std::string_view group = run_from(rest, at);
    if (group.size() < 3 || !std::ranges::all_of(group, is_digit)) break;
    digits += group;
    at += group.size();
    if (is_card(digits)) return rest.substr(0, at);
    if (at == rest.size() || (rest[at] != ' ' && rest[at] != '-')) break;
  }
  return {};
}

std::string_view social_security_number(std::string_view rest) {
  constexpr std::string_view kLayout = "000-00-0000";
  const std::string_view number = run_from(rest, 0, "-");
  const auto fits = [](char c, char model) { return model == '-' ? c == '-' : is_digit(c); };
  const bool holds = std::ranges::equal(number, kLayout, fits) && !number.starts_with("000");
  return holds ? number : std::string_view();
}

bool is_iban(std::string account) {
  std::ranges::rotate(account, account.begin() + 4);
  int rest = 0;
  for (const char c : account) {
    rest = (is_digit(c) ? rest * 10 + (c - '0') : rest * 100 + (c - 'A' + 10)) % 97;
  }
  return rest == 1;
}

std::string_view bank_account(std::string_view rest) {
  if (rest.size() < 15 || !is_upper(rest[0]) || !is_upper(rest[1]) || !is_digit(rest[2]) ||
      !is_digit(rest[3])) {
    return {};
  }
  std::string account;
  for (std::size_t at = 0; at < rest.size(); ++at) {
    const std::string_view group = run_from(rest, at);
    account += group;
    at += group.size();
    if (group.empty() || account.size() > 31 || std::ranges::any_of(group, is_lower)) break;
    if (account.size() >= 15 && is_iban(account)) return rest.substr(0, at);
    if (group.size() != 4) break;
  }
  return {};
}

// Tests make up their addresses under the domains that are reserved for that, or under a stand-in.
bool is_made_up(std::string_view domain) {
  const std::size_t dot = domain.rfind('.');
  const std::string_view owner = run_before(domain, dot, "-");
  return is_listed(domain.substr(dot + 1), " example invalid local localhost test ") ||
         is_listed(owner, " bar baz domain example foo host test ") || owner.size() < 2 ||
         is_digit(owner[0]);
}

std::string_view address_around(std::string_view text, std::size_t sign) {
  const std::string_view box = run_before(text, sign, "._%+-");
  std::string_view written = run_from(text, sign + 1, ".-");
  written = written.substr(0, written.find_last_not_of(".-") + 1);
  const std::string domain = lowered(written);
  const std::size_t dot = domain.rfind('.');
  const std::size_t start = sign - box.size();
  if (box.size() < 2 || dot == kNowhere || domain.size() < dot + 3 ||
      !std::ranges::all_of(domain.substr(dot + 1), is_alpha) ||
      text.substr(0, start).ends_with("//")) {
    return {};
  }
  const bool is_nobody = is_listed(lowered(box),
                                   " abuse admin contact git help hello info no-reply noreply"
                                   " postmaster root sales support test user webmaster ");
  // Nobody types an opaque name into a test.
  if (is_nobody || (is_made_up(domain) && !is_opaque(box))) return {};
  return text.substr(start, box.size() + 1 + domain.size());
}

}  // namespace

void find_personal_data(std::string_view text, Findings& found) {
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '@') add_finding(address_around(text, at), "an e-mail address", found);
    if (!starts_word(text, at)) continue;
    const std::string_view rest = text.substr(at);
    if (!is_digit(text[at])) {
      add_finding(bank_account(rest), "an account number", found);
    } else if (at < 2 || text[at - 1] != '.' || !is_digit(text[at - 2])) {  // No fraction.
      add_finding(card_number(rest), "a card number", found);
      add_finding(social_security_number(rest), "a social security number", found);
    }
  }
}

}  // namespace branchseed::secrets
