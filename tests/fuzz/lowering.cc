// Any bytes as a source file: the IR, and the graphs that are built from it.
#include "cfg/cfg.h"
#include "extractor/syntax/parse.h"
#include "tests/fuzz/target.h"

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace branchseed;
  const auto module = parse(fuzz::as_text(data, size));
  const auto check = [&](ir::Span span) {
    fuzz::require(span.begin <= span.end && span.end <= module->text.size(), "a span is in range");
  };
  for (const ir::Expr& expr : module->exprs) check(expr.span);
  for (const cfg::Branch& branch : cfg::build(*module, "m.py").branches) {
    check(branch.span);
    fuzz::require(module->position(branch.span.begin).line >= 1, "a branch has a line");
  }
  return 0;
}
