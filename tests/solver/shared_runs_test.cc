#include "solver/shared_runs.h"

#include "solver/reader.h"
#include "solver/spelling.h"
#include "solver/tuning.h"
#include "tests/catch.h"
#include "tests/solver/source.h"

namespace branchseed::solver {
namespace {

// Each run is that of a new search, for an outcome of the module's first branch.
struct Bench {
  explicit Bench(std::string_view module) : sources(module) {}

  std::shared_ptr<SharedRun> run(const std::string& call, bool outcome = true,
                                 const Manner& manner = {}) {
    const GoalDistances distances({&file, branch.decision, 0, outcome}, {&file});
    RecordedGuide guide(sources, recorded, distances);
    const Case test = *read_case(factory, call);
    auto shared = runs.run(factory, guide, test, identity_of(test, *speller.script(test)), manner);
    assumed = shared->first_assumption() != SIZE_MAX;
    consulted = guide.consulted();
    return shared;
  }

  OneFile sources;
  const SourceFile& file = sources.file;
  const cfg::Branch& branch = file.graphs.branches.front();
  evaluator::Program program{sources};
  InputFactory factory{program, program.load(file.source)};
  Speller speller{program, factory.home(), false};
  pools::DynamicPools recorded;
  SharedRuns runs;
  bool assumed = false;
  std::set<std::string> consulted;
};

bool last_outcome(const SharedRun& shared) { return shared.run().trace.events.back().outcome; }

constexpr std::string_view kPlain = "def f(n):\n  if n == 3: pass\n";
constexpr std::string_view kOpaque = "import lib\ndef f(n):\n  if lib.mode() == 'on': pass\n";

TEST_CASE("a run serves every goal of its function") {
  Bench bench(kPlain);
  const auto first = bench.run("f(1)");
  CHECK(bench.run("f(1)", false) == first);
  CHECK(bench.run("f(1)", true, {.as_spelled = true}) == first);
  CHECK(bench.run("f(1)", true, {.arranges = true}) != first);
  CHECK(bench.run("f(True)") != first);
}

TEST_CASE("a run that passed a default does not stand for the call as it is spelt") {
  Bench bench("def f(n, step=2):\n  if n == step: pass\n");
  const auto first = bench.run("f(1)");
  CHECK(bench.run("f(1)", true, {.as_spelled = true}) != first);
}

TEST_CASE("a run that was steered serves only the searches that steer alike") {
  Bench bench("import lib\ndef f(n):\n  if lib.mode():\n    if n: pass\n  else:\n    pass\n");
  const auto towards = bench.run("f(1)", true);
  const auto away = bench.run("f(1)", false);
  CHECK(towards->run().trace.events.at(1).outcome);
  CHECK_FALSE(away->run().trace.events.at(1).outcome);
  CHECK(bench.run("f(1)", true) == towards);
  CHECK(bench.run("f(1)", false) == away);
}

TEST_CASE("a value that is recorded later is not hidden by an earlier run") {
  Bench bench(kOpaque);
  const auto blind = bench.run("f(1)");
  CHECK(last_outcome(*blind));
  bench.recorded.add(bench.branch.id, pools::Observation{.operands = {Value::str("off")}});
  const auto informed = bench.run("f(1)");
  CHECK_FALSE(last_outcome(*informed));

  CHECK(bench.run("f(1)") == informed);
  CHECK(bench.assumed);
  CHECK(bench.consulted.contains(bench.branch.id));
}

TEST_CASE("proposals are shared, and charged for each time") {
  Bench bench(kPlain);
  const auto shared = bench.run("f(1)");
  Strategies strategies(bench.factory, bench.sources, nullptr);
  const Move flip{.event = 1, .outcome = true};
  std::size_t steps = 0;
  const SharedRun::Proposals first = shared->proposals(strategies, flip, steps);
  const std::size_t once = steps;
  REQUIRE_FALSE(first.empty());
  CHECK(shared->proposals(strategies, flip, steps) == first);
  CHECK(once > 0);
  CHECK(steps == 2 * once);
}

TEST_CASE("a run is dropped unless it is used again") {
  Bench bench("def f(n):\n  while True: pass\n");
  const std::weak_ptr<SharedRun> unused = bench.run("f(-1)");
  const std::weak_ptr<SharedRun> used = bench.run("f(-2)");
  for (std::size_t n = 0; n <= 2 * kSharedSteps / capacity::kRunSteps; ++n) {
    bench.run("f(" + std::to_string(n) + ")");
    bench.run("f(-2)");
  }
  CHECK(unused.expired());
  CHECK_FALSE(used.expired());
}

}  // namespace
}  // namespace branchseed::solver
