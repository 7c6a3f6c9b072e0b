// Calls each function of a Python file whose name starts with "case", in the evaluator, and prints
// a line for it: its name, then "returns EXPRESSION", "raises TYPE" or "unknown".
#include <fstream>
#include <iostream>
#include <iterator>

#include "extractor/evaluator/calls.h"
#include "extractor/parse.h"

namespace {

using namespace branchseed;
using namespace branchseed::evaluator;

struct NoModules final : Loader {
  const ModuleSource* find(std::string_view /*name*/) override { return nullptr; }
};

struct NoAdvice final : Guide {
  bool decide(const Place& /*place*/, std::span<const Value> /*arguments*/) override {
    return false;
  }
  Value assume(const Place& /*place*/, std::size_t /*index*/, const Value& operand,
               std::span<const Value> /*arguments*/) override {
    return operand;
  }
  Value recall(const ModuleSource& /*source*/, const ir::Expr& /*dotted*/,
               const Value& value) override {
    return value;
  }
};

std::string outcome(Program& program, const Value& function) {
  Trace trace;
  NoAdvice guide;
  Interpreter vm(program, trace, guide);
  try {
    // Arguments are inputs, so that the tracing is under test too.
    CallArguments arguments;
    for (const auto& fallback : function.as<Function>()->defaults) {
      arguments.positional.push_back(vm.track(step::kInput, {}, shallow_copy(*fallback)));
    }
    Value result = call(vm, function, std::move(arguments));
    vm.refresh(result);
    const std::optional<std::string> source = to_source(result);
    return vm.is_certain() && source && !is_doubtful(result) ? "returns " + *source : "unknown";
  } catch (const Thrown& thrown) {
    const std::string type = type_name(thrown.exception);
    return vm.is_certain() ? "raises " + type.substr(1, type.size() - 2) : "unknown";
  } catch (const Halt&) {
    return "unknown";
  }
}

}  // namespace

int main(int count, char** arguments) {
  if (count != 2) return 2;
  std::ifstream file(arguments[1], std::ios::binary);
  const auto tree = parse(std::string(std::istreambuf_iterator<char>(file), {}));
  const ModuleSource source{"cases", false, tree.get()};
  NoModules loader;
  Program program(loader);
  for (const auto& [name, value] : std::vector(program.load(source).frame->locals.entries())) {
    if (!name.starts_with("case")) continue;
    std::cout << name << ' '
              << (value.as<Function>() != nullptr ? outcome(program, value) : "unknown") << '\n';
  }
}
