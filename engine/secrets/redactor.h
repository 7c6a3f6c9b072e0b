// Takes the secrets out of an observation, just before it is written.
#pragma once

#include <cstddef>
#include <deque>
#include <set>
#include <string>

#include "engine/secrets/exposure.h"
#include "pools/log.h"

namespace branchseed::secrets {

inline constexpr std::size_t kRememberedSecrets = 64;
inline constexpr std::size_t kShortestRememberedSecret = 6;  // In bytes.

struct Redacted {
  pools::Packed operands;
  pools::Packed arguments;
  std::set<std::string> withheld;  // The names that caused a value to become unknown.
};

class Redactor {
 public:
  explicit Redactor(Names names) : names_(std::move(names)) {}

  const Names& names() const { return names_; }

  // A text that holds this one is withheld from now on, whatever it is called there.
  void remember(std::string_view text, std::string_view name);

  Redacted redact(const Exposure& exposure, const pools::Packed& operands,
                  const pools::Packed& arguments);

  // Why a text is secret by what it holds: a remembered secret, `password=...`, a URL's password.
  Reason inside(std::string_view text) const;

 private:
  struct Secret {
    std::string text;
    std::string name;
  };

  Names names_;
  std::deque<Secret> remembered_;  // The latest first. Never written anywhere.
};

}  // namespace branchseed::secrets
