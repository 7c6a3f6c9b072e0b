#include "engine/secrets/known.h"

#include <cstdint>

#include "engine/secrets/characters.h"
#include "value/repr.h"

namespace branchseed::secrets {
namespace {

constexpr std::size_t kShortestInside = 6;
constexpr std::size_t kShortestPiece = 8;

std::size_t mark_at(std::string_view text, std::size_t at) {
  std::uint64_t bytes = 0;
  for (const char c : text.substr(at, kShortestInside)) {
    bytes = bytes << 8U | static_cast<unsigned char>(c);
  }
  return bytes * 0x9E3779B97F4A7C15U >> 48U;
}

// Without the last, partial digit, which depends on what follows.
std::string in_base64(std::string_view text) {
  constexpr std::string_view kDigits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string result;
  unsigned waiting = 0;
  unsigned bits = 0;
  for (const char c : text) {
    waiting = waiting << 8U | static_cast<unsigned char>(c);
    for (bits += 8; bits >= 6; bits -= 6) result += kDigits[waiting >> (bits - 6) & 63U];
  }
  return result;
}

}  // namespace

void KnownSecrets::add(std::string_view secret, std::string_view name) {
  if (secret.size() < 2) return;
  const auto [added, is_new] =
      secrets_.try_emplace(lowered(secret), Secret{std::string(secret), std::string(name)});
  if (!is_new) return;
  ++additions_;
  const std::string& key = order_.emplace_back(added->first);
  starts_.set(mark_at(key, 0));
  for (std::size_t at = 0; at + kShortestPiece <= key.size(); ++at) middles_.set(mark_at(key, at));
  if (order_.size() > capacity_) {
    secrets_.erase(order_.front());
    order_.pop_front();
  }
}

void KnownSecrets::add_with_encodings(std::string_view secret, std::string_view name) {
  const std::size_t before = additions_;
  add(secret, name);
  if (additions_ == before || secret.size() < kShortestInside) return;
  std::string hexadecimal;
  std::string escaped;
  for (const char c : secret) {
    const std::string digits = hex_digits(static_cast<unsigned char>(c), 2);
    hexadecimal += digits;
    const bool is_plain = is_alnum(c) || std::string_view("-._~").find(c) != kNowhere;
    escaped += is_plain ? std::string(1, c) : "%" + digits;
  }
  add(in_base64(secret), name);
  add(hexadecimal, name);
  add(escaped, name);
}

const KnownSecrets::Secret* KnownSecrets::whole_of(std::string_view piece) const {
  const std::string lower = lowered(piece);
  if (!middles_.test(mark_at(lower, 0))) return nullptr;
  for (const auto& [key, secret] : secrets_) {
    const std::size_t at = key.find(lower);
    if (at == kNowhere) continue;
    const std::string_view run = run_from(secret.text, at - run_before(secret.text, at).size());
    const bool is_one_run = std::ranges::all_of(piece, is_alnum);
    if (is_opaque(is_one_run ? run : piece)) return &secret;
  }
  return nullptr;
}

void KnownSecrets::find(std::string_view text, Findings& found) const {
  if (secrets_.empty()) return;
  const std::string lower = lowered(text);
  if (text.size() < kShortestInside) {
    const auto same = starts_.test(mark_at(lower, 0)) ? secrets_.find(lower) : secrets_.end();
    if (same != secrets_.end()) found.push_back({text, same->second.name});
    return;
  }
  const std::size_t before = found.size();
  for (std::size_t at = 0; at + kShortestInside <= lower.size(); ++at) {
    if (!starts_.test(mark_at(lower, at))) continue;
    const std::string_view rest = std::string_view(lower).substr(at);
    const std::string_view start = rest.substr(0, kShortestInside);
    for (auto each = secrets_.lower_bound(start);
         each != secrets_.end() && each->first.starts_with(start); ++each) {
      if (rest.starts_with(each->first)) {
        found.push_back({text.substr(at, each->first.size()), each->second.name});
      }
    }
  }
  if (found.size() > before || text.size() < kShortestPiece) return;
  if (const Secret* whole = whole_of(text)) found.push_back({text, whole->name});
}

}  // namespace branchseed::secrets
