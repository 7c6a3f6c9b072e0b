// Secrets that were met somewhere, so that they are known again under any name. Never written.
#pragma once

#include <bitset>
#include <cstddef>
#include <deque>
#include <map>
#include <string>

#include "engine/secrets/forms.h"

namespace branchseed::secrets {

class KnownSecrets {
 public:
  // Past `capacity` the oldest is forgotten.
  explicit KnownSecrets(std::size_t capacity) : capacity_(capacity) {}

  void add(std::string_view secret, std::string_view name);
  // Also as it would be sent: in Base64, in hexadecimal and escaped for a URL.
  void add_with_encodings(std::string_view secret, std::string_view name);
  // How many were ever added.
  std::size_t additions() const { return additions_; }

  // Those in the text, in either case. A short secret counts only as the whole text. So does a
  // piece of a secret, if it is long and opaque enough to be no accident.
  void find(std::string_view text, Findings& found) const;

 private:
  struct Secret {
    std::string text;
    std::string name;
  };
  using Marks = std::bitset<1U << 16U>;

  const Secret* whole_of(std::string_view piece) const;

  std::size_t capacity_;
  std::size_t additions_ = 0;
  std::map<std::string, Secret, std::less<>> secrets_;  // By the text in lower case.
  std::deque<std::string> order_;
  // Hashes of a few bytes in a row, which rule out most texts without a look at the secrets.
  Marks starts_;
  Marks middles_;
};

}  // namespace branchseed::secrets
