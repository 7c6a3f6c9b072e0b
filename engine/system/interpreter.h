// The Python that this program is, or is installed beside. It is found without being started.
#pragma once

#include <optional>
#include <string>

namespace branchseed {

// Empty if there is no such Python.
const std::string& standard_library_folder();

// The 11 of 3.11.
std::optional<int> python_minor();

}  // namespace branchseed
