// Hands a command over to the Python package that was installed with this program.
#pragma once

#include <string>
#include <vector>

namespace branchseed::cli {

// Replaces this process with a Python that runs the module. `program` is argv[0]. Throws
// std::runtime_error if that Python cannot be found or started.
[[noreturn]] void run_python_module(const std::string& program, const std::string& module,
                                    const std::vector<std::string>& arguments);

}  // namespace branchseed::cli
