// What tests/extractor/syntax/ cannot see through the driver.
#include "extractor/syntax/parse.h"

#include <thread>

#include "tests/catch.h"

namespace branchseed {
namespace {

// The sources of the first statement's subexpressions.
std::string children_of(std::string_view source) {
  const auto module = parse(source);
  std::string result;
  for (const ir::Expr* child : ir::children(*module->top().body[0]->as<ir::Evaluate>()->value)) {
    result += std::string(module->source(child->span)) + ';';
  }
  return result;
}

TEST_CASE("children come in evaluation order") {
  CHECK(children_of("a if b else c") == "b;a;c;");
  CHECK(children_of("f(a, *b, k=c, **d)") == "f;a;*b;c;d;");
  CHECK(children_of("{a: b, **c}") == "a;b;c;");
  CHECK(children_of("{k: v for x in a if b for y in c}") == "a;x;b;c;y;k;v;");
  CHECK(children_of("a * b + (c - d)") == "a;b;c - d;");
  CHECK(children_of("(x := a)") == "a;x;");
  CHECK(children_of("lambda p, q=a, *, r=b: c") == "a;b;");
  CHECK(children_of("f'a{b:c}'") == "a;{b:c};");
  CHECK(children_of("a").empty());
}

TEST_CASE("a position counts lines and characters from one") {
  const auto module = parse(
      "\xEF\xBB\xBF"
      "a\r\n'\u00E9\U0001F600' + b\n");
  const auto at = [&](std::size_t offset) {
    const ir::Position position = module->position(static_cast<std::uint32_t>(offset));
    return std::to_string(position.line) + ':' + std::to_string(position.column);
  };
  CHECK(at(0) == "1:1");
  CHECK(at(1) == "1:2");
  CHECK(at(2) == "2:1");
  CHECK(at(module->text.find('b')) == "2:8");
  CHECK(at(module->text.size()) == "3:1");
}

TEST_CASE("a scope knows its place, also after a statement that was taken back") {
  const auto module = parse("class A:\n  x = lambda: 1_\n  def __f(self, k=lambda: 0): pass\n");
  REQUIRE(module->scopes.size() == 4);
  for (std::uint32_t index = 1; index < 4; ++index) {
    CHECK(module->scopes[index].index == index);
    CHECK(module->scopes[index].parent->index < index);
  }
  CHECK(module->scopes[2].name == "__f");
  CHECK(module->source(module->scopes[2].span) == "def __f(self, k=lambda: 0): pass");
  CHECK(module->scopes[3].qualified == "A.<lambda>");
  CHECK(module->scopes[3].type == ir::Scope::Type::kLambda);
}

TEST_CASE("threads parse at the same time") {
  std::string source = "# coding: cp1252\n";
  for (int i = 0; i < 50; ++i) source += "def f(a):\n  b c\n  return f'{a + 1.5}\\N{BULLET}\x80'\n";
  std::vector<std::unique_ptr<const ir::Module>> modules(4);
  {
    std::vector<std::jthread> threads;
    threads.reserve(modules.size());
    for (auto& module : modules) threads.emplace_back([&] { module = parse(source); });
  }
  const auto alone = parse(source);
  for (const auto& module : modules) {
    CHECK(module->text == alone->text);
    CHECK(module->node_count == alone->node_count);
    CHECK(module->scopes.size() == 51);
  }
}

}  // namespace
}  // namespace branchseed
