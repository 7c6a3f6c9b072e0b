// Any bytes as a literal. A value that is read must be spelt as a literal that reads back the same.
#include "extractor/syntax/parse.h"
#include "tests/fuzz/target.h"

namespace {

using namespace branchseed;

std::optional<Value> read(std::string_view literal) {
  const auto module = parse("x = " + std::string(literal));
  if (!module->problems.empty() || module->top().body.empty()) return std::nullopt;
  const auto* assignment = module->top().body.front()->as<ir::Assign>();
  const auto* constant = assignment ? assignment->value->as<ir::Constant>() : nullptr;
  return constant ? std::optional(constant->value) : std::nullopt;
}

}  // namespace

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::optional<Value> value = read(fuzz::as_text(data, size));
  const std::optional<std::string> spelt = value ? to_source(*value) : std::nullopt;
  if (!spelt || spelt->starts_with("float(") || spelt->starts_with('-')) return 0;  // No literals.
  const std::optional<Value> again = read(*spelt);
  fuzz::require(again && same(*value, *again), "a literal reads back the same");
  return 0;
}
