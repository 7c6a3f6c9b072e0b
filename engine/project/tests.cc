#include "engine/project/tests.h"

#include <algorithm>

#include "engine/system/disk.h"

namespace branchseed {

bool is_test_path(std::string_view path) {
  return std::ranges::any_of(disk::split(path, '/'), [](std::string_view name) {
    if (!name.ends_with(".py")) return name == "tests" || name == "test";
    return name.starts_with("test_") || name.ends_with("_test.py") || name.ends_with("_tests.py") ||
           name == "tests.py" || name == "conftest.py";
  });
}

}  // namespace branchseed
