// Secrets that a name beside them gives away: a setting, a dict's entry, `password=...` in a text.
#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

#include "engine/secrets/forms.h"
#include "engine/secrets/names.h"

namespace branchseed::secrets {

// What stands for a secret that was taken out of a text.
inline constexpr std::string_view kMask = "***";

// Where a name and its value stand. The later in this list, the less it takes to be a secret.
enum class Place : std::uint8_t {
  kData,
  kQuery,    // A `name=value` in a text, where a bare `key` or `sig` is a credential's name too.
  kSetting,  // The environment or a file of settings, where any opaque value is a secret.
};

// By the name, and by what the value is like as a whole.
bool is_secret_pair(const Names& names, std::string_view name, std::string_view value, Place place);

// Every `name=value`, `name: value`, `<name>value` and `--name value`; also `name value` if the
// value is opaque. The separator is one of `=`, `:`, `>` and a space.
using PairVisit =
    std::function<void(std::string_view name, char separator, std::string_view value)>;
void for_each_pair(std::string_view text, const PairVisit& visit);

// All that is secret in a text: by form, in a URL or in a pair.
Findings find_secrets(const Names& names, std::string_view text);

// Of a variable or a setting, whose name may be empty: by its name, or by what its value holds.
bool is_secret(const Names& names, std::string_view name, std::string_view value);

// What may be said of a name that is data, and so can be a secret itself.
std::string safe_name(std::string_view name);

}  // namespace branchseed::secrets
