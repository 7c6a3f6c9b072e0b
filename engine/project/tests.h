// Tells a project's tests from the code that they test.
#pragma once

#include <string_view>

namespace branchseed {

// By the usual names of test files and of their folders. The path begins inside the project.
bool is_test_path(std::string_view path);

}  // namespace branchseed
