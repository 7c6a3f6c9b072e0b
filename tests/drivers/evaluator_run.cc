// Calls each function of a Python file whose name starts with "case", in the evaluator, and prints
// a line for it: its name, then "returns EXPRESSION", "raises TYPE" or "unknown". A second
// argument names the standard library's folder, whose pure modules are then read as the engine
// does.
#include <algorithm>
#include <fstream>
#include <iostream>
#include <iterator>
#include <map>

#include "evaluator/calls.h"
#include "extractor/syntax/parse.h"

namespace {

using namespace branchseed;
using namespace branchseed::evaluator;

std::unique_ptr<const ir::Module> parse_file(std::ifstream& file) {
  return parse(std::string(std::istreambuf_iterator<char>(file), {}));
}

// Has no project. An empty path means no standard library either.
class Folder final : public Loader {
 public:
  explicit Folder(std::string path) : path_(std::move(path)) {}

  const ModuleSource* find(std::string_view /*name*/) override { return nullptr; }

  const ModuleSource* find_standard(std::string_view name) override {
    if (path_.empty()) return nullptr;
    const auto [found, is_new] = modules_.try_emplace(std::string(name));
    auto& [tree, source] = found->second;
    std::string stem(name);
    std::ranges::replace(stem, '.', '/');
    for (const bool is_package : {false, true}) {
      if (!is_new || tree != nullptr) break;
      std::ifstream file(path_ + "/" + stem + (is_package ? "/__init__.py" : ".py"));
      if (file) tree = parse_file(file);
      source = {found->first, is_package, tree.get()};
    }
    return tree != nullptr ? &source : nullptr;
  }

 private:
  std::string path_;
  std::map<std::string, std::pair<std::unique_ptr<const ir::Module>, ModuleSource>> modules_;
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

// At any depth. The value has a source text, and so holds no cycle.
bool is_sure(const Value& value) {
  if (is_doubtful(value)) return false;
  if (value.is_sequence()) return std::ranges::all_of(value.items(), is_sure);
  return !value.is_table() || std::ranges::all_of(value.table().entries(), [](const auto& entry) {
    return is_sure(entry.first) && is_sure(entry.second);
  });
}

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
    return vm.is_certain() && source && is_sure(result) ? "returns " + *source : "unknown";
  } catch (const Thrown& thrown) {
    const std::string type = type_name(thrown.exception);
    return vm.is_certain() ? "raises " + type.substr(1, type.size() - 2) : "unknown";
  } catch (const Halt&) {
    return "unknown";
  }
}

}  // namespace

int main(int count, char** arguments) {
  if (count != 2 && count != 3) return 2;
  std::ifstream file(arguments[1], std::ios::binary);
  const auto tree = parse_file(file);
  const ModuleSource source{"cases", false, tree.get()};
  Folder standard(count == 3 ? arguments[2] : "");
  Program program(standard);
  for (const auto& [name, value] : std::vector(program.load(source).frame->locals.entries())) {
    if (!name.starts_with("case")) continue;
    std::cout << name << ' '
              << (value.as<Function>() != nullptr ? outcome(program, value) : "unknown") << '\n';
  }
}
