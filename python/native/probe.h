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
#include <unordered_map>
#include <vector>

#include "pools/distance.h"
#include "python/native/gate.h"
#include "python/native/lookout.h"
#include "python/native/session.h"

namespace branchseed::python {

// Notes that some lines are being executed.
class LineProbe : public Sleeper {
 public:
  LineProbe(std::shared_ptr<Session> session, std::string file, std::vector<pools::LineKey> keys);

  void reach();
  void rearm() override { claim_.hold(true); }
  Claim& claim() { return claim_; }

 private:
  std::shared_ptr<Session> session_;
  std::string file_;
  std::vector<pools::LineKey> keys_;
  std::uint32_t slot_;
  std::size_t idle_ = 0;
  Claim claim_;
};

// Tells the session a secret's value, so that it is withheld under other names too.
struct SecretProbe {
  void see(PyObject* value) const;

  std::shared_ptr<Session> session;
  std::string name;
};

// Tells the session what an `__init__` is given, for as long as its class is not a very common one.
class ConstructorProbe {
 public:
  // The parameters are those after the receiver.
  ConstructorProbe(std::shared_ptr<Session> session, std::vector<std::string> parameters)
      : session_(std::move(session)), parameters_(std::move(parameters)) {}

  void enter(Objects arguments);
  Claim& claim() { return claim_; }

 private:
  std::shared_ptr<Session> session_;
  std::vector<std::string> parameters_;
  std::size_t calls_ = 0;
  Claim claim_;
};

// Keeps the arguments of a function's running calls.
class FunctionProbe : public Sleeper {
 public:
  struct Plan {
    std::string id;
    std::vector<std::string> parameters;
    // By parameter: the function never assigns it, so a branch's tap is given its value too.
    std::vector<bool> passed;
    bool nested = false;  // Some of its branches run in the frame of a comprehension.
  };

  FunctionProbe(std::shared_ptr<Session> session, Plan plan);

  void enter(Objects arguments);
  // Those of the call that is running now: as they were kept, else as far as `passed` tells.
  const Copies& arguments(Objects passed);
  // There was news: copy in full again.
  void wake();
  void rearm() override;
  void sample() override;
  Claim& claim() { return claim_; }

 private:
  struct Call {
    const void* code = nullptr;
    Copies arguments;
  };

  const Copies* kept() const;
  void stay_awake(std::size_t calls);

  std::shared_ptr<Session> session_;
  Plan plan_;
  std::uint32_t slot_;
  std::uint64_t run_ = 0;
  std::size_t patience_;  // Calls until it sleeps.
  Backoff backoff_;
  Claim claim_;
  // Nothing says when a call ends. Its entry stays until another frame has the same address.
  std::unordered_map<const void*, Call> calls_;
  Copies recalled_;
};

// Awake, it copies every evaluation. Asleep, it hears only of an outcome that is not taken yet, and
// of the operands that its Lookout watches.
class BranchProbe : public Sleeper {
 public:
  struct Plan {
    std::string id;
    std::vector<pools::Relation> relations;
    bool records = false;       // It has a dynamic pool.
    std::vector<bool> watched;  // For each operand that the instrumented code passes.
    bool is_branch = true;      // Else it notes the value of a global.
  };

  BranchProbe(std::shared_ptr<Session> session, std::shared_ptr<FunctionProbe> function, Plan plan);

  // Position 0 starts an evaluation. A null operand is left out.
  void see(std::size_t position, PyObject* operand) {
    if (!asleep_ || !lookout_.sees_again(position, operand)) look_at(position, operand);
  }
  // `passed` are the arguments that FunctionProbe::Plan lists, or none.
  void conclude(bool outcome, Objects passed = {});
  // A pattern matched and its guard failed, so reaching the next case is no mismatch.
  void guard_failed();
  void next_case();

  const Plan& plan() const { return plan_; }
  std::uint32_t slot(bool outcome = false) const { return slot_ + (outcome ? 1 : 0); }
  // While it reports.
  const Copies& arguments() const;

  void rearm() override;
  void sample() override;
  Claim& operands_claim() { return operands_claim_; }
  Claim& outcome_claim(bool outcome) { return outcome_claims_[outcome ? 1 : 0]; }

 private:
  struct Evaluation {
    const void* frame = nullptr;  // Null if this slot is free.
    Effort effort = Effort::kFull;
    Copies operands;
  };

  void look_at(std::size_t position, PyObject* operand);
  void copy(const void* frame, std::size_t position, PyObject* operand);
  bool listening();
  bool copies_operands() const { return !plan_.watched.empty(); }
  Evaluation* evaluation_in(const void* frame);
  Evaluation& begin(const void* frame);
  Evaluation* resume(const void* frame, std::size_t position);
  void add_to(Evaluation& evaluation, PyObject* operand);
  void stay_awake(std::size_t evaluations);
  void sleep();
  void close_operands();

  std::shared_ptr<Session> session_;
  std::shared_ptr<FunctionProbe> function_;
  Plan plan_;
  std::uint32_t slot_;
  bool asleep_ = false;
  bool keeps_time_ = false;
  std::uint64_t run_ = 0;
  std::size_t patience_ = 0;  // Evaluations until it sleeps.
  Lookout lookout_;
  Claim operands_claim_;
  std::array<Claim, 2> outcome_claims_;
  Objects passed_;
  std::vector<Evaluation> evaluations_;
  std::vector<std::size_t> sizes_;  // Of each operand, when it was last a container.
  std::vector<const void*> failed_guards_;
};

}  // namespace branchseed::python
