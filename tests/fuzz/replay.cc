// In place of libFuzzer, for builds without it: runs a target on each file that is named.
#include <fstream>
#include <iostream>
#include <iterator>
#include <vector>

#include "tests/fuzz/target.h"

int main(int argc, char** argv) {
  for (int i = 1; i < argc; ++i) {
    std::cout << argv[i] << '\n' << std::flush;
    std::ifstream file(argv[i], std::ios::binary);
    branchseed::fuzz::require(file.is_open(), "the file can be read");
    const std::vector<std::uint8_t> bytes(std::istreambuf_iterator<char>(file), {});
    LLVMFuzzerTestOneInput(bytes.data(), bytes.size());
  }
}
