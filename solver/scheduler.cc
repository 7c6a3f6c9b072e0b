#include "solver/scheduler.h"

#include <algorithm>
#include <cmath>

#include "solver/seeder.h"
#include "solver/tuning.h"

namespace branchseed {

using namespace solver;
using Type = Scheduler::Task::Type;

std::optional<Scheduler::Task> Scheduler::next(double rival, bool may_be_thorough) {
  const bool may_ask = work_ < policy_.work;
  if (const std::optional<Task> task = next_likely(may_ask)) return task;
  for (std::size_t at = 0; may_ask && at < inquiries_.size(); ++at) {
    if (has_news(inquiries_[at])) return Task{Type::kQuick, at};
  }
  for (std::size_t at = 0; may_ask && may_be_thorough && at < inquiries_.size(); ++at) {
    if (is_hard(inquiries_[at])) return Task{Type::kThorough, at};
  }
  const auto best =
      std::ranges::max_element(inquiries_, {}, [&](const Inquiry& one) { return chance(one); });
  if (best == inquiries_.end() || chance(*best) <= std::max(rival, 0.0)) return std::nullopt;
  return run(static_cast<std::size_t>(best - inquiries_.begin()));
}

// A goal that a likely seed takes on its way needs no request, unless that seed fails.
std::optional<Scheduler::Task> Scheduler::next_likely(bool may_ask) {
  std::vector<bool> is_promised(inquiries_.size());
  std::vector<std::pair<double, std::size_t>> likely;  // With the goals that it should gain.
  for (std::size_t at = 0; at < inquiries_.size(); ++at) {
    const double odds = chance(inquiries_[at]);
    if (odds < kLikely) continue;
    double gain = odds;
    for (const std::size_t other : inquiries_[at].waiting.front().on_the_way) {
      gain += inquiries_.at(other).is_covered ? 0 : odds;
      is_promised[other] = true;
    }
    likely.emplace_back(gain, at);
  }
  for (std::size_t at = 0; may_ask && likely.size() < policy_.choice && at < inquiries_.size();
       ++at) {
    if (!is_promised[at] && is_new(inquiries_[at])) return Task{Type::kQuick, at};
  }
  if (likely.empty()) return std::nullopt;
  return run(std::ranges::max(likely, {}, &std::pair<double, std::size_t>::first).second);
}

Scheduler::Task Scheduler::run(std::size_t goal) {
  Inquiry& inquiry = inquiries_[goal];
  running_ = {goal, inquiry.waiting.front()};
  inquiry.waiting.erase(inquiry.waiting.begin());
  ++inquiry.runs;
  return {Type::kRun, goal};
}

void Scheduler::answered(const Task& task, bool found, std::size_t work,
                         std::vector<Prospect> waiting) {
  Inquiry& inquiry = inquiries_.at(task.goal);
  inquiry.is_settled = task.type == Type::kThorough;
  ++(inquiry.is_settled ? inquiry.thorough : inquiry.quick);
  inquiry.asked_at = executions_;
  inquiry.when_asked = inquiry.now;
  inquiry.waiting = std::move(waiting);
  std::size_t& misses = misses_[{inquiry.goal.function, task.type}];
  misses = found ? 0 : misses + 1;
  work_ += work;
}

void Scheduler::approached(std::size_t goal, std::size_t visits, std::size_t improvements) {
  inquiries_.at(goal).now = {visits, improvements};
}

void Scheduler::executed(std::span<const std::size_t> covered, bool is_aimed) {
  ++executions_;
  for (const std::size_t goal : covered) inquiries_.at(goal).is_covered = true;
  if (!is_aimed || !running_) return;
  const auto [anywhere, nearby] = tallies_of(inquiries_[running_->first], running_->second);
  for (Tally* tally : {&anywhere, &nearby}) {
    tally->trials += 1;
    tally->hits += static_cast<double>(std::ranges::count(covered, running_->first));
  }
}

bool Scheduler::is_new(const Inquiry& inquiry) {
  return !inquiry.is_covered && inquiry.quick + inquiry.thorough == 0 &&
         !is_lost(inquiry, Type::kQuick);
}

// Asking again is of use only with a nearer test, or more recorded values.
bool Scheduler::has_news(const Inquiry& inquiry) const {
  if (inquiry.is_covered || inquiry.quick + inquiry.thorough == 0 ||
      inquiry.quick >= policy_.quick_requests) {
    return false;
  }
  const auto& [visits, improvements] = inquiry.now;
  if (visits > 0 && inquiry.when_asked.visits == 0) return true;
  const bool has_records =
      inquiry.goal.records_operands && visits > kBackOff * inquiry.when_asked.visits;
  const auto rested = static_cast<double>(executions_ - inquiry.asked_at);
  return (improvements > inquiry.when_asked.improvements || has_records) &&
         rested >= std::pow(kBackOff, inquiry.quick);
}

bool Scheduler::is_hard(const Inquiry& inquiry) {
  return !inquiry.is_covered && !inquiry.is_settled &&
         inquiry.thorough < policy_.thorough_requests && !is_lost(inquiry, Type::kThorough);
}

// Where the solver keeps failing from afar, it climbs from the branches that tests reach.
bool Scheduler::is_lost(const Inquiry& inquiry, Type request) {
  return !inquiry.goal.is_first && inquiry.now.visits == 0 &&
         misses_[{inquiry.goal.function, request}] >= policy_.patience;
}

// Of the goal's next seed: its score, corrected by how such seeds have done nearby.
double Scheduler::chance(const Inquiry& inquiry) {
  if (inquiry.is_covered || inquiry.waiting.empty()) return 0;
  const Prospect& seed = inquiry.waiting.front();
  const auto rate = [](const Tally& tally, double prior, double weight) {
    return (tally.hits + prior * weight) / (tally.trials + weight);
  };
  const auto [anywhere, nearby] = tallies_of(inquiry, seed);
  return rate(nearby, rate(anywhere, seed.score, kScoreWeight), kModuleWeight) /
         std::pow(1 + inquiry.runs, seed.checked ? kCheckedDecay : kUncheckedDecay);
}

std::pair<Scheduler::Tally&, Scheduler::Tally&> Scheduler::tallies_of(const Inquiry& inquiry,
                                                                      const Prospect& seed) {
  // The rows of scores in docs/seeds.md.
  const int grade = seed.checked ? -1 : static_cast<int>(std::min(seed.score, 0.5) * 4);
  return {tallies_[{SIZE_MAX, grade}], tallies_[{inquiry.goal.function, grade}]};
}

std::size_t work_through(const std::vector<Target>& goals, const Scheduler::Policy& policy,
                         const std::function<Effort(const Target&)>& request) {
  Scheduler scheduler(policy);
  std::map<const ir::Scope*, std::size_t> firsts;  // Each function's first goal.
  for (std::size_t added = 0;;) {
    for (; added < goals.size(); ++added) {
      const std::size_t first = firsts.try_emplace(&goals[added].scope(), added).first->second;
      scheduler.add({.function = first, .is_first = goals[first].branch == goals[added].branch});
    }
    const std::optional<Scheduler::Task> task = scheduler.next();
    if (!task) return scheduler.work();
    const Effort effort = request(Target(goals[task->goal]));
    scheduler.answered(*task, effort.found, effort.work);
  }
}

}  // namespace branchseed
