#include "solver/scheduler.h"

#include "solver/seeder.h"
#include "tests/catch.h"
#include "tests/solver/source.h"

namespace branchseed {
namespace {

using Type = Scheduler::Task::Type;
using Numbers = std::vector<std::size_t>;

Scheduler::Task expect(Scheduler& scheduler, Type type, std::size_t goal) {
  const std::optional<Scheduler::Task> task = scheduler.next();
  REQUIRE(task);
  CHECK(task->type == type);
  CHECK(task->goal == goal);
  return *task;
}

Scheduler with_goals(std::size_t count, const Scheduler::Policy& policy) {
  Scheduler scheduler(policy);
  for (std::size_t i = 0; i < count; ++i) scheduler.add({.is_first = i == 0});
  return scheduler;
}

TEST_CASE("a likely seed runs at once, and what it covers is not asked for") {
  Scheduler scheduler = with_goals(3, {});
  scheduler.answered(expect(scheduler, Type::kQuick, 0), true, 0, {{0.99, true}});
  expect(scheduler, Type::kRun, 0);
  scheduler.executed(Numbers{0, 1}, true);
  expect(scheduler, Type::kQuick, 2);
}

TEST_CASE("with a choice, the seed that takes most goals runs first") {
  Scheduler scheduler = with_goals(5, {.choice = 2});
  scheduler.answered(expect(scheduler, Type::kQuick, 0), true, 0, {{0.99, true, {1}}});
  // The first seed has promised the second goal.
  scheduler.answered(expect(scheduler, Type::kQuick, 2), true, 0, {{0.99, true, {1, 3}}});
  expect(scheduler, Type::kRun, 2);
  scheduler.executed(Numbers{1, 2, 3}, true);
  scheduler.answered(expect(scheduler, Type::kQuick, 4), true, 0, {{0.99, true, {0, 1}}});
  expect(scheduler, Type::kRun, 4);
}

TEST_CASE("a goal is asked for once the seed that promised it has failed") {
  Scheduler scheduler = with_goals(2, {.choice = 2});
  scheduler.answered(expect(scheduler, Type::kQuick, 0), true, 0, {{0.99, true, {1}}});
  expect(scheduler, Type::kRun, 0);
  scheduler.executed({}, true);
  expect(scheduler, Type::kQuick, 1);
}

TEST_CASE("a doubtful seed waits for all requests, and must beat the generator's own tests") {
  Scheduler scheduler = with_goals(2, {.thorough_requests = 1});
  scheduler.answered(expect(scheduler, Type::kQuick, 0), true, 0, {{0.3, false}});
  scheduler.answered(expect(scheduler, Type::kQuick, 1), false, 0);
  CHECK_FALSE(scheduler.next(0.4, false));
  scheduler.answered(expect(scheduler, Type::kThorough, 0), true, 0, {{0.3, false}});
  scheduler.answered(expect(scheduler, Type::kThorough, 1), false, 0);
  expect(scheduler, Type::kRun, 0);
  CHECK_FALSE(scheduler.next());
}

TEST_CASE("a goal behind failures waits until a test gets there") {
  Scheduler scheduler = with_goals(2, {.patience = 1});
  scheduler.answered(expect(scheduler, Type::kQuick, 0), false, 0);
  CHECK_FALSE(scheduler.next());
  scheduler.approached(1, 1, 1);
  expect(scheduler, Type::kQuick, 1);
}

TEST_CASE("a goal is asked for again after a nearer test and a rest") {
  Scheduler scheduler = with_goals(1, {.quick_requests = 2});
  scheduler.approached(0, 1, 1);
  scheduler.answered(expect(scheduler, Type::kQuick, 0), false, 0);
  scheduler.approached(0, 2, 2);
  for (int i = 0; i < 4; ++i) {
    CHECK_FALSE(scheduler.next());
    scheduler.executed({}, false);
  }
  expect(scheduler, Type::kQuick, 0);
}

TEST_CASE("a batch takes on new goals, and stops at its budget") {
  const OneFile sources("def f(a):\n  if a: pass\n  if a: pass\n  if a: pass\n  if a: pass\n");
  std::vector<Target> goals{{&sources.file, 0, 0}};
  Numbers asked;
  const std::size_t work = work_through(goals, {.work = 25}, [&](const Target& goal) {
    asked.push_back(goal.decision);
    goals.push_back({&sources.file, goal.decision + 1, goal.decision + 1});
    return Effort{true, 10};
  });
  CHECK(asked == Numbers{0, 1, 2});
  CHECK(work == 30);
}

}  // namespace
}  // namespace branchseed
