// The stages, all in syntax/: `encoding` makes UTF-8; `lines` cuts it into logical lines of tokens;
// `phrase` has tree-sitter parse one simple statement or one header at a time; `lowering` turns
// those trees into the IR; `bindings` fills in each scope's names.
#include "extractor/syntax/parse.h"

#include <map>

#include "extractor/syntax/bindings.h"
#include "extractor/syntax/encoding.h"
#include "extractor/syntax/lowering.h"
#include "value/capacity.h"

namespace branchseed {
namespace {

std::unique_ptr<ir::Module> empty_module() {
  auto module = std::make_unique<ir::Module>();
  module->line_starts = {0};
  ir::Scope& top = module->scopes.emplace_back();
  top.name = top.qualified = "<module>";
  return module;
}

// One mistake can be noticed by several stages, and the earliest stage names it best.
void keep_first_of_each_line(std::vector<ir::Problem>& problems) {
  std::map<std::uint32_t, std::string> by_line;
  for (ir::Problem& problem : problems) {
    by_line.try_emplace(problem.line, std::move(problem.message));
  }
  problems.clear();
  for (auto& [line, message] : by_line) {
    if (problems.size() == capacity::kProblemsPerFile) break;
    problems.push_back({line, std::move(message)});
  }
  problems.shrink_to_fit();
}

std::unique_ptr<ir::Module> read(std::string_view bytes) {
  auto module = empty_module();
  const std::vector<std::uint32_t> damage = syntax::decode(bytes, *module);
  const syntax::Lines lines = syntax::split_lines(module->text);
  thread_local syntax::Grammar grammar;
  syntax::Lowering(*module, lines, damage, grammar).run();
  grammar.trim();
  syntax::bind_names(*module);
  keep_first_of_each_line(module->problems);
  return module;
}

}  // namespace

std::unique_ptr<const ir::Module> unread(std::string reason) {
  auto module = empty_module();
  module->problems.push_back({0, std::move(reason)});
  return module;
}

std::unique_ptr<const ir::Module> parse(std::string_view bytes) {
  if (bytes.size() > capacity::kFileBytes) {
    return unread("The file is larger than " + std::to_string(capacity::kFileBytes >> 20) +
                  " MiB, so it was not read.");
  }
  try {
    return read(bytes);
  } catch (const std::bad_alloc&) {
    return unread("There is not enough memory to read the file.");
  }
}

}  // namespace branchseed
