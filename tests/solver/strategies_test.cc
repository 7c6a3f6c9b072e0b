#include "solver/strategies.h"

#include "pools/static_pool.h"
#include "solver/reader.h"
#include "solver/spelling.h"
#include "tests/catch.h"
#include "tests/solver/source.h"

namespace branchseed::solver {
namespace {

using Texts = std::vector<std::string>;
using Type = Move::Type;

// One run of `call`, with the module's last branch as the goal.
struct Bench {
  Bench(std::string_view module, std::string_view call)
      : sources(module), test(*read_case(factory, call)) {
    guide.begin(run.trace);
    run_case(program, test, guide, false, run);
  }

  // The cases that the strategy makes of the first move of its type.
  Texts propose(Type type) {
    const std::vector<Move> moves = assess(distances, run).moves;
    const auto move = std::ranges::find(moves, type, &Move::type);
    REQUIRE(move != moves.end());
    Texts texts;
    for (const Edit& edit : strategies.propose({test, run, *move}, steps)) {
      texts.push_back(speller.script(edited(test, run, edit))->text());
    }
    return texts;
  }

  OneFile sources;
  const SourceFile& file = sources.file;
  evaluator::Program program{sources};
  InputFactory factory{program, program.load(file.source)};
  Speller speller{program, factory.home(), false};
  const cfg::Branch& goal = file.graphs.branches.back();
  GoalDistances distances{{&file, goal.decision}, {&file}};
  pools::DynamicPools recorded;
  RecordedGuide guide{sources, recorded, distances};
  Strategies strategies{factory, sources,
                        [this] { return pools::StaticPools(program, file).of(goal); }};
  Case test;
  Run run;
  std::size_t steps = 0;
};

TEST_CASE("inversion works the wanted operand back to the input") {
  Bench bench("def f(n):\n  if n * 2 + 1 == 43: pass\n", "f(0)");
  CHECK(bench.propose(Type::kFlip).at(0) == "f(n=21)");
  CHECK(bench.steps > 0);
}

TEST_CASE("trials find what has no rule") {
  Bench bench("def f(n):\n  if n * n + n == 132 : pass\n", "f(0)");
  const std::string first = bench.propose(Type::kProbe).at(0);
  CHECK((first == "f(n=11)" || first == "f(n=-12)"));
}

TEST_CASE("mending gets past a fault") {
  Bench bench("def f(n):\n  share = 100 // n\n  if share == 7: pass\n", "f(0)");
  CHECK(bench.run.ending == Run::Ending::kRaised);
  CHECK(bench.propose(Type::kMend).at(0) == "f(n=1)");
}

TEST_CASE("provocation makes a try body raise") {
  Bench bench("def f(n):\n  try: 100 // n\n  except ZeroDivisionError: pass\n", "f(5)");
  CHECK(bench.propose(Type::kProvoke).at(0) == "f(n=0)");
}

TEST_CASE("set-up calls a method that changes the subject") {
  Bench bench(
      "class Door:\n"
      "  def __init__(self): self._open = False\n"
      "  def push(self): self._open = True\n"
      "  def enter(self):\n"
      "    if self._open: pass\n",
      "Door().enter()");
  CHECK(bench.propose(Type::kPrepare).at(0) == "subject = Door()\nsubject.push()\nsubject.enter()");
}

TEST_CASE("the static pool's values go to the input that is in the way, once") {
  Bench bench(
      "CODES = {'ab-1': 1, 'cd-2': 2, 3: 3}\n"
      "def f(other, code):\n"
      "  if len(code) != 4: return\n"
      "  if code in CODES: pass\n",
      "f('', '')");
  CHECK(bench.propose(Type::kPool) ==
        Texts{"f(other='', code='ab-1')", "f(other='', code='cd-2')"});
  CHECK(bench.propose(Type::kPool).empty());
}

}  // namespace
}  // namespace branchseed::solver
