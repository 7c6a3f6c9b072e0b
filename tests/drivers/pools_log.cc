// Usage: pools_log BRANCH... < LOG
// Prints each observation of those branches as a line of tab-separated fields: the branch, the
// outcome, the context, the operands and the arguments.
#include <iostream>
#include <iterator>
#include <span>

#include "pools/log.h"

namespace {

using namespace branchseed;

// As a Python expression, with `...` for what is unknown or cut short.
std::string spell(const Value& value) {
  const std::string source = to_source(value).value_or("...");
  return value.guess ? "(" + source + ", ...)" : source;
}

}  // namespace

int main(int argc, char** argv) {
  const std::string log(std::istreambuf_iterator<char>(std::cin), {});
  pools::DynamicPools recorded;
  const pools::LogReport report = pools::read_log(log, recorded);
  for (const char* branch : std::span(argv + 1, argv + argc)) {
    for (const pools::Observation& seen : recorded.of(branch)) {
      std::cout << branch << '\t' << seen.outcome << '\t' << seen.context << "\t[";
      for (const Value& operand : seen.operands) std::cout << spell(operand) << ", ";
      std::cout << "]\t{";
      for (const auto& [name, value] : seen.arguments) {
        std::cout << '"' << name << "\": " << spell(value) << ", ";
      }
      std::cout << "}\n";
    }
  }
  return report.damaged == 0 && report.consumed == log.size() ? 0 : 1;
}
