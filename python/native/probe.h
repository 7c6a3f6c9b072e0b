// The state behind the taps. The interpreter's lock guards all of it, and is never let go here.
//
// Instrumented code has no variables of its own, which would show in locals(). So what must last
// from one tap to the next is kept here under the running frame's address, and that keeps
// recursion, generators and threads apart.
#pragma once

#include <Python.h>

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "pools/distance.h"
#include "pools/log.h"
#include "python/native/copy.h"

namespace branchseed::python {

class BranchProbe;

// Values that were copied for one frame.
struct Copies {
  void clear();
  void add(PyObject* object, Effort effort);
  std::string_view operator[](std::size_t i) const;

  pools::Packed packed;
  std::vector<std::size_t> ends;
  bool complete = true;  // No glance left anything out.
};

// Where the probes of one recorder report.
class Session {
 public:
  virtual ~Session() = default;

  // Otherwise only branches with a dynamic pool are given their operands, and probes back off.
  virtual bool taps_every_operand() const = 0;
  // `operands` is null if they were not copied.
  virtual void report(BranchProbe& probe, bool outcome, const Copies* operands) = 0;

  bool active() const { return active_; }
  void stop() { active_ = false; }
  // Changes at each start. What was copied before a pause may be from a frame that has ended.
  std::uint64_t run() const { return run_; }
  // Changes with each context or test case, and makes the probes forget what they have seen.
  std::uint64_t round() const { return round_; }

 protected:
  void next_round();

 private:
  bool active_ = false;
  std::uint64_t run_ = 0;
  std::uint64_t round_ = 0;
};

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
  bool add(std::string_view bytes);
  bool full() const;

 private:
  std::vector<std::size_t> hashes_;
  std::size_t latest_ = 0;
};

// Keeps the arguments of a function's running calls.
class FunctionProbe {
 public:
  // `nested`: some of its branches run in the frame of a comprehension.
  FunctionProbe(std::shared_ptr<Session> session, std::vector<std::string> parameters, bool nested);

  void enter(std::span<PyObject* const> arguments);
  // Those of the call that is running now, if they were kept.
  const Copies* arguments() const;
  void wake() { backoff_.reset(); }

 private:
  struct Call {
    const void* code = nullptr;
    Copies arguments;
  };

  std::shared_ptr<Session> session_;
  std::vector<std::string> parameters_;
  bool nested_;
  std::uint64_t run_ = 0;
  std::uint64_t round_ = 0;
  Backoff backoff_;
  // Nothing says when a call ends. Its entry stays until another frame has the same address.
  std::unordered_map<const void*, Call> calls_;
};

class BranchProbe {
 public:
  struct Plan {
    std::string id;
    std::vector<pools::Relation> relations;
    bool records = false;       // It has a dynamic pool.
    bool has_operands = false;  // The instrumented code passes them.
    bool is_branch = true;      // Else it notes the value of a global.
  };

  // What a session knows of one outcome in this round.
  struct Memory {
    bool taken = false;
    std::uint64_t evaluations = 0;
    std::vector<Seen> operands;
    Seen calls;
    double distance_to_other = 0;  // 0 until one is measured.
  };

  BranchProbe(std::shared_ptr<Session> session, std::shared_ptr<FunctionProbe> function, Plan plan);

  // Starts an evaluation. A null `first` adds no operand.
  void begin(PyObject* first);
  void add(PyObject* operand);
  void conclude(bool outcome);
  // A pattern matched and its guard failed, so reaching the next case is no mismatch.
  void guard_failed();
  void next_case();

  const Plan& plan() const { return plan_; }
  Memory& memory(bool outcome) { return memory_[outcome ? 1 : 0]; }
  const Copies& arguments() const;
  // There was news: copy in full again.
  void wake();

 private:
  struct Evaluation {
    const void* frame = nullptr;  // Null if this slot is free.
    Effort effort = Effort::kFull;
    Copies operands;
  };

  bool listening();
  Evaluation* evaluation_in(const void* frame);
  void add_to(Evaluation& evaluation, PyObject* operand);

  std::shared_ptr<Session> session_;
  std::shared_ptr<FunctionProbe> function_;
  Plan plan_;
  std::uint64_t run_ = 0;
  std::uint64_t round_ = 0;
  Backoff backoff_;
  std::array<Memory, 2> memory_;
  std::vector<Evaluation> evaluations_;
  std::vector<std::size_t> sizes_;  // Of each operand, when it was last a container.
  std::vector<const void*> failed_guards_;
};

}  // namespace branchseed::python
