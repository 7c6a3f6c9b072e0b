// The session of `trace` and Engine.recording(): it writes what is news to the log.
#include <algorithm>
#include <bit>
#include <chrono>
#include <cstdio>
#include <system_error>
#include <utility>

#include "engine/store.h"
#include "python/native/bindings.h"
#include "python/native/probe.h"

namespace branchseed::python {
namespace {

class LogSession : public Session {
 public:
  // Without a store, records wait for take_records().
  explicit LogSession(const std::string& store) : in_memory_(store.empty()), writer_(store) {}

  void start(const std::string& context) {
    context_ = context;
    if (!failed_) next_round();
  }

  nb::bytes take_records() {
    const std::string records = std::exchange(records_, {});
    return nb::bytes(records.data(), records.size());
  }

  bool taps_every_operand() const override { return false; }

  void report(BranchProbe& probe, bool outcome, const Copies* operands) override {
    BranchProbe::Memory& memory = probe.memory(outcome);
    const bool first = !std::exchange(memory.taken, true);
    pools::Event event{.branch = probe.plan().id, .outcome = outcome, .context = context_};
    if (probe.plan().records && operands && is_news(probe, memory, *operands)) {
      event.time = now();
      pools::append_observation(records_, event, operands->packed, probe.arguments().packed);
    } else if (first) {
      pools::append_outcome(records_, event);
    } else {
      return;
    }
    if (!in_memory_) flush();
  }

 private:
  // Each operand has its own allowance of distinct values. So a counter soon stops being news,
  // while a change in what it is compared with still is, however late it comes.
  static bool is_news(BranchProbe& probe, BranchProbe::Memory& memory, const Copies& operands) {
    memory.operands.resize(std::max(memory.operands.size(), operands.ends.size()));
    bool news = false;
    bool overflowed = memory.calls.full();
    for (std::size_t i = 0; i < operands.ends.size(); ++i) {
      overflowed = overflowed || memory.operands[i].full();
      news = memory.operands[i].add(operands[i]) || news;
    }
    if (!memory.calls.full()) {
      const Copies& arguments = probe.arguments();
      news = (arguments.complete && memory.calls.add(arguments.packed.bytes)) || news;
    }
    if (news) probe.wake();
    const bool sampled = std::has_single_bit(++memory.evaluations) && overflowed;
    return news || sampled;
  }

  // Strictly increasing, however coarse the clock.
  std::uint64_t now() {
    const std::chrono::nanoseconds time = std::chrono::system_clock::now().time_since_epoch();
    return time_ = std::max(time_ + 1, static_cast<std::uint64_t>(time.count()));
  }

  // The warning goes around sys.stderr, which may be the program's own object.
  void flush() {
    try {
      writer_.append(records_);
    } catch (const std::system_error& error) {
      std::fprintf(stderr, "branchseed: cannot write %s; this process goes on unrecorded.\n",
                   error.what());
      failed_ = true;
      stop();
    }
    records_.clear();
  }

  bool in_memory_;
  bool failed_ = false;
  LogWriter writer_;
  std::string context_;
  std::string records_;
  std::uint64_t time_ = 0;
};

}  // namespace

void bind_log_session(nb::module_& module) {
  nb::class_<LogSession, Session>(module, "LogSession")
      .def(nb::init<const std::string&>())
      .def("start", &LogSession::start)
      .def("take_records", &LogSession::take_records);
}

}  // namespace branchseed::python
