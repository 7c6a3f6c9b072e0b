// Personal data that can be told by its form.
#pragma once

#include <string_view>

#include "engine/secrets/forms.h"

namespace branchseed::secrets {

// Card, bank account and social security numbers, and people's e-mail addresses.
void find_personal_data(std::string_view text, Findings& found);

}  // namespace branchseed::secrets
