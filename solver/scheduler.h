// Which goal to work on next, and how hard: for the engine's batches and for a generator's loop.
//
// Every goal gets a quick request before any gets more, and as late as can be, since most are
// covered on the way to another. Of the likely seeds at hand, that runs first which takes most
// goals. The scheduler sees neither source nor seeds: its user does each task, and says how it
// went.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <vector>

namespace branchseed {

struct Target;

class Scheduler {
 public:
  struct Policy {
    std::size_t work = SIZE_MAX;  // For all requests, in whatever unit answered() is told.
    // Requests in vain in a row, after which a function's later goals wait until a test gets there.
    std::size_t patience = SIZE_MAX;
    std::size_t quick_requests = 1;  // For one goal.
    std::size_t thorough_requests = 0;
    std::size_t choice = 1;  // The likely seeds to have at hand before one of them runs.
  };
  struct Goal {
    std::size_t function = 0;  // Any number that the goals of one function share.
    bool is_first = true;      // No branch precedes it there.
    bool records_operands = false;
  };
  struct Prospect {
    double score = 0;
    bool checked = false;
    std::vector<std::size_t> on_the_way;  // The other goals that it should take.
  };
  struct Task {
    enum class Type : std::uint8_t { kQuick, kThorough, kRun };  // kRun: the goal's next seed.
    Type type = Type::kQuick;
    std::size_t goal = 0;  // In the order of add(), which is also that of urgency.
  };

  explicit Scheduler(const Policy& policy) : policy_(policy) {}

  void add(const Goal& goal) { inquiries_.push_back({goal}); }
  // `rival` is the chance that a test of the generator's own covers something.
  std::optional<Task> next(double rival = 0, bool may_be_thorough = true);
  // `waiting` stands for all of the goal's seeds that are still to run, in order.
  void answered(const Task& task, bool found, std::size_t work, std::vector<Prospect> waiting = {});
  // How many tests have reached the goal's branch, and how often one came nearer than all before.
  void approached(std::size_t goal, std::size_t visits, std::size_t improvements);
  // Hears of every execution. `is_aimed` if it was that of the last kRun.
  void executed(std::span<const std::size_t> covered, bool is_aimed);

  std::size_t work() const { return work_; }

 private:
  struct Progress {
    std::size_t visits = 0;
    std::size_t improvements = 0;
  };
  struct Inquiry {
    Goal goal;
    std::vector<Prospect> waiting;
    Progress now;
    Progress when_asked;
    std::size_t asked_at = 0;
    std::size_t quick = 0;
    std::size_t thorough = 0;
    std::size_t runs = 0;
    bool is_settled = false;  // The last request was a thorough one.
    bool is_covered = false;
  };
  struct Tally {
    double hits = 0;
    double trials = 0;
  };

  std::optional<Task> next_likely(bool may_ask);
  bool is_new(const Inquiry& inquiry);
  bool has_news(const Inquiry& inquiry) const;
  bool is_hard(const Inquiry& inquiry);
  bool is_lost(const Inquiry& inquiry, Task::Type request);
  double chance(const Inquiry& inquiry);
  std::pair<Tally&, Tally&> tallies_of(const Inquiry& inquiry, const Prospect& seed);
  Task run(std::size_t goal);

  Policy policy_;
  std::vector<Inquiry> inquiries_;
  std::map<std::pair<std::size_t, Task::Type>, std::size_t> misses_;  // In a row, by function.
  std::map<std::pair<std::size_t, int>, Tally> tallies_;  // By function and grade of seed.
  std::optional<std::pair<std::size_t, Prospect>> running_;
  std::size_t executions_ = 0;
  std::size_t work_ = 0;
};

// A batch, in which no seed is run. `request` may add to `goals`. Returns the work that was done.
struct Effort {
  bool found = false;
  std::size_t work = 0;
};
std::size_t work_through(const std::vector<Target>& goals, const Scheduler::Policy& policy,
                         const std::function<Effort(const Target&)>& request);

}  // namespace branchseed
