// Secrets that can be told by their form alone.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace branchseed::secrets {

// A part of a text that is secret.
struct Finding {
  std::string_view part;
  std::string name;  // For people: "password", "a card number". Never the secret itself.
};
using Findings = std::vector<Finding>;

inline void add_finding(std::string_view part, std::string_view name, Findings& found) {
  if (!part.empty()) found.push_back({part, std::string(name)});
}

// Whether it holds a run of characters that nobody would write as a word, a version or a name. So
// does a hash, so this alone makes no secret.
bool is_opaque(std::string_view text);

// Far less: 16 characters without a space, or 6 that mix letters with digits or punctuation.
bool looks_like_credential(std::string_view text);

// Services' tokens, JWTs, private keys, password hashes, and what follows `Bearer`.
void find_tokens(std::string_view text, Findings& found);

}  // namespace branchseed::secrets
