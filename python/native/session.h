// Where the probes of one recorder report, and what they remember of each context.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "pools/log.h"
#include "python/native/copy.h"
#include "python/native/objects.h"

namespace branchseed::python {

class BranchProbe;

// Full copies while there is news, and then at ever longer gaps.
class Backoff {
 public:
  Effort next();
  void reset() { idle_ = 0; }

 private:
  std::uint64_t idle_ = 0;
};

// A few hashes. Once it is full, nothing is new to it.
class Seen {
 public:
  bool add(std::string_view bytes) { return add(std::hash<std::string_view>()(bytes)); }
  bool add(std::size_t hash);
  bool full() const;

 private:
  std::vector<std::size_t> hashes_;
  std::size_t latest_ = 0;
};

// What is known of one operand, for one outcome.
struct OperandMemory {
  Seen values;
  Seen lasting;  // Once `values` is full: those that came many times in a row.
  std::size_t latest = 0;
  std::size_t repeats = 0;
};

struct OutcomeMemory {
  std::uint64_t evaluations = 0;
  std::vector<OperandMemory> operands;
  Seen calls;
  double distance_to_other = 0;  // 0 until one is measured.
};

// Of a branch that is given its operands.
struct BranchMemory {
  Backoff backoff;
  std::array<OutcomeMemory, 2> outcomes;
};

// What has been reported in one context or test case. To forget it costs repeats, and no records.
class Notes {
 public:
  // By a number from Session::slot_of().
  bool is_marked(std::uint32_t slot) const { return slot < marks_.size() && marks_[slot]; }
  bool mark(std::uint32_t slot);  // Returns whether it was not marked yet.
  BranchMemory& branch(std::uint32_t slot) { return branches_[slot]; }
  std::size_t weight() const;  // About its size in bytes.

 private:
  std::vector<bool> marks_;
  std::unordered_map<std::uint32_t, BranchMemory> branches_;
};

// A probe that can close its gates.
class Sleeper : public std::enable_shared_from_this<Sleeper> {
 public:
  virtual ~Sleeper() = default;
  // Another context may be running, to which anything can be news.
  virtual void rearm() = 0;
  // Look at a few evaluations.
  virtual void sample() {}

 private:
  friend class Session;
  bool listed_ = false;
};

class Session {
 public:
  Session();
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  virtual ~Session();

  // Otherwise only branches with a dynamic pool are given their operands, and probes back off.
  virtual bool taps_every_operand() const = 0;
  // Those of the running code. The reference lasts until the next call.
  virtual Notes& notes() = 0;
  // `operands` is null if they were not copied. Returns whether there was news.
  virtual bool report(BranchProbe& probe, bool outcome, const Copies* operands) = 0;
  virtual void report_lines(const std::string& /*file*/, std::span<const pools::LineKey> /*keys*/) {
  }
  // Some lines run again. This and `report_lines` may set a Python error, which the tap raises.
  virtual void report_repeat() {}
  virtual void report_secret(std::string_view /*text*/, std::string_view /*name*/) {}
  virtual Constructions* constructions() { return nullptr; }
  virtual void flush() {}

  bool active() const { return active_; }
  void stop();
  // Changes at each start. What was copied before a pause may be from a frame that has ended.
  std::uint64_t run() const { return run_; }
  // The first of two numbers for Notes. Code that is instrumented again gets the same ones.
  std::uint32_t slot_of(std::string_view name);

  // Gates are shared by all threads and tasks, so they close only while there is one context.
  bool lets_probes_sleep() const;
  // It is owed a rearm(), and with `sampled` also a sample() now and then.
  void note_asleep(Sleeper& probe, bool sampled);
  // The clock for samples counts evaluations, so that runs are repeatable.
  void tick() {
    if (--ticks_to_sample_ == 0) sample();
  }
  // The last probe to come to rest keeps ticking for the others. Returns the one before it.
  std::shared_ptr<Sleeper> replace_timekeeper(Sleeper& probe);

  static void context_changed();
  static void flush_all();

 protected:
  void start();

 private:
  using Sleepers = std::vector<std::weak_ptr<Sleeper>>;

  void rearm();
  void sample();

  bool active_ = false;
  std::uint64_t run_ = 0;
  std::unordered_map<std::size_t, std::uint32_t> slots_;  // By a name's hash.
  Sleepers sleepers_;
  Sleepers sampled_;
  std::weak_ptr<Sleeper> timekeeper_;
  std::size_t ticks_to_sample_ = 1;
};

}  // namespace branchseed::python
