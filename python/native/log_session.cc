// The session of `trace` and Engine.recording(): it writes what is news to the log.
#include <nanobind/stl/optional.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <bit>
#include <chrono>
#include <cstdio>
#include <list>
#include <system_error>
#include <utility>

#include "engine/secrets/redactor.h"
#include "engine/store/store.h"
#include "features/contexts/plan.h"
#include "python/native/bindings.h"
#include "python/native/calls.h"
#include "python/native/labels.h"
#include "python/native/openings.h"
#include "python/native/pacing.h"
#include "python/native/probe.h"

namespace branchseed::python {
namespace {

// The notes of the contexts that were last in use.
class Notebook {
 public:
  struct Page {
    std::string context;
    std::optional<std::string> written_name;
    Notes notes;
    std::size_t weight = 0;  // When it was last left.
  };

  Page& of(const Label& label) {
    if (label.serial() != serial_) turn_to(label);
    return pages_.front();
  }

 private:
  void turn_to(const Label& label) {
    if (!pages_.empty()) {
      Page& left = pages_.front();
      weight_ -= std::exchange(left.weight, left.notes.weight() + left.context.size());
      weight_ += left.weight;
    }
    if (const auto known = by_context_.find(label.name()); known != by_context_.end()) {
      pages_.splice(pages_.begin(), pages_, known->second);
    } else {
      pages_.push_front({.context = label.name()});
      by_context_.emplace(pages_.front().context, pages_.begin());
    }
    serial_ = label.serial();
    // However large, a few contexts that take turns must not push each other out.
    constexpr std::size_t kAlwaysKept = 16;
    while (weight_ > pacing::kNotesBytes && pages_.size() > kAlwaysKept) {
      weight_ -= pages_.back().weight;
      by_context_.erase(pages_.back().context);
      pages_.pop_back();
    }
  }

  std::list<Page> pages_;  // The latest first.
  std::unordered_map<std::string_view, std::list<Page>::iterator> by_context_;
  std::uint64_t serial_ = 0;
  std::size_t weight_ = 0;
};

// Each operand has its own allowance of distinct values. So a counter soon stops being news, while
// a change in what it is compared with still is, however late it comes.
bool is_news(OperandMemory& memory, std::string_view operand) {
  const std::size_t hash = std::hash<std::string_view>()(operand);
  if (!memory.values.full()) return memory.values.add(hash);
  memory.repeats = std::exchange(memory.latest, hash) == hash ? memory.repeats + 1 : 1;
  return memory.repeats == pacing::kLastingRepeats && memory.lasting.add(hash);
}

bool is_news(const BranchProbe& probe, OutcomeMemory& memory, const Copies& operands) {
  memory.operands.resize(std::max(memory.operands.size(), operands.ends.size()));
  bool news = false;
  for (std::size_t i = 0; i < operands.ends.size(); ++i) {
    news = is_news(memory.operands[i], operands[i]) || news;
  }
  if (memory.calls.full()) return news;
  const Copies& arguments = probe.arguments();
  return (arguments.complete && memory.calls.add(arguments.packed.bytes)) || news;
}

// So that a pool is not all from the start of a run.
bool is_due(OutcomeMemory& memory) {
  const auto is_full = [](const OperandMemory& operand) { return operand.values.full(); };
  ++memory.evaluations;
  return std::has_single_bit(memory.evaluations) &&
         memory.evaluations <= pacing::kFirstEvaluations &&
         (memory.calls.full() || std::ranges::any_of(memory.operands, is_full));
}

class LogSession : public Session {
 public:
  // Without a store, records wait for take_records().
  LogSession(const std::string& store, secrets::Names secrets, const std::string& source_folder)
      : in_memory_(store.empty()),
        store_(store),
        writer_(store),
        judge_(std::move(secrets), source_folder) {}

  void open() {
    check_log();
    if (!failed_) start();
  }

  // Returns what the rewriter needs: the file's name in the log, its line keys by line, the ids of
  // the branches whose pool is dynamic alone, and where secrets are read.
  nb::tuple learn(Engine& engine, const std::string& path) {
    learn_stamps(engine, path);
    calls_.add_file(path, engine.source_folder());
    RecordingPlan plan = plan_recording(engine, path, judge_.names(), store_);
    for (auto& [id, exposure] : plan.secrets.pools) exposures_[id] = std::move(exposure);
    const nb::dict keys;
    for (const pools::KeyedLine& each : plan.file.lines) keys[nb::int_(each.line)] = each.key;
    nb::list reads;
    for (const Probe& p : plan.secrets.reads) {
      reads.append(nb::make_tuple(p.id, p.site, p.line, p.column, p.end_line, p.end_column, false));
    }
    return nb::make_tuple(plan.file.id_path, keys, plan.dynamic, reads);
  }

  nb::bytes take_records() {
    flush();
    const std::string records = std::exchange(records_, {});
    return nb::bytes(records.data(), records.size());
  }

  bool taps_every_operand() const override { return false; }

  Notes& notes() override { return notes_of(current_label()); }

  bool report(BranchProbe& probe, bool outcome, const Copies* operands) override {
    const Label& label = current_label();
    Notes& notes = notes_of(label);
    const bool first = notes.mark(probe.slot(outcome));
    bool news = false;
    bool due = false;
    if (probe.plan().records && operands) {
      BranchMemory& branch = notes.branch(probe.slot());
      OutcomeMemory& memory = branch.outcomes[outcome ? 1 : 0];
      news = is_news(probe, memory, *operands) || first;
      due = is_due(memory);
      if (news) branch.backoff.reset();
    }
    if (!news && !due && !first) return false;
    const pools::Event event{.branch = probe.plan().id,
                             .outcome = outcome,
                             .context = written_name(label),
                             .stamp = stamps_[probe.plan().id]};
    if (news || due) {
      observe(event, *operands, probe.arguments(), notes);
    } else {
      pools::append_outcome(records_, event);
    }
    flush();
    const bool is_first_ever = first && ever_taken_.mark(probe.slot(outcome));
    if (is_first_ever && probe.plan().is_branch && !failed_) keep_calls(event);
    return news || first;
  }

  void report_lines(const std::string& file, std::span<const pools::LineKey> keys) override {
    const Label& label = current_label();
    if (label.name().empty()) return;
    std::vector<pools::LineKey>& waiting = lines_[{written_name(label), file}];
    waiting.insert(waiting.end(), keys.begin(), keys.end());
    if (++waiting_ >= pacing::kWaitingLines || !label.lines_may_wait()) flush();
  }

  void report_secret(std::string_view text, std::string_view name) override {
    judge_.remember(text, name);
  }

  Constructions* constructions() override { return &calls_.constructions(); }

  // The warning goes around sys.stderr, which may be the program's own object.
  void flush() override {
    for (const auto& [where, keys] : lines_) {
      pools::append_lines(records_, where.second, keys, where.first);
    }
    lines_.clear();
    waiting_ = 0;
    if (in_memory_ || records_.empty()) return;
    try {
      writer_.append(std::exchange(records_, {}));
    } catch (const std::system_error& error) {
      std::fprintf(stderr, "branchseed: cannot write %s; this process goes on unrecorded.\n",
                   error.what());
      failed_ = true;
      stop();
    }
  }

 private:
  // A file that is loaded again may come with new imports, and what it does is then news again.
  void learn_stamps(Engine& engine, const std::string& path) {
    const bool afresh = id_paths_.empty() || id_paths_.contains(path);
    const BranchStamps found = branch_stamps(engine, path, afresh);
    const std::string& id_path = id_paths_.try_emplace(path, found.id_path).first->second;
    bool has_changed = false;
    for (const auto& [id, code] : found.codes) {
      pools::Stamp& stamp = stamps_[id];
      has_changed |= !stamp.file.empty() && stamp.code != code;
      stamp = {id_path, code};
    }
    if (has_changed) notebook_ = {};
  }

  // A context that was forgotten must be recorded anew when it runs again.
  void check_log() {
    if (!writer_.has_lost_log()) return;
    notebook_ = {};
    ever_taken_ = {};
  }

  Notes& notes_of(const Label& label) {
    if (label.serial() > newest_label_) {
      newest_label_ = label.serial();
      check_log();
    }
    return notebook_.of(label).notes;
  }

  // Settled once, so that a secret which is learnt halfway does not split a context.
  const std::string& written_name(const Label& label) {
    std::optional<std::string>& name = notebook_.of(label).written_name;
    if (!name) {
      judge_.origins().read_environment();
      name = judge_.masked(label.name());
    }
    return *name;
  }

  const secrets::Exposure& exposure_of(const std::string& id) const {
    static const secrets::Exposure kNone;
    const auto exposure = exposures_.find(id);
    return exposure == exposures_.end() ? kNone : exposure->second;
  }

  void keep_calls(const pools::Event& event) {
    for (pools::Call& call : calls_.running()) {
      call.arguments =
          secrets::redact(judge_, exposure_of(std::string(event.branch)), {}, call.arguments)
              .arguments;
      pools::append_call(records_, event.branch, call, event.context);
    }
    flush();
  }

  void observe(pools::Event event, const Copies& operands, const Copies& arguments, Notes& notes) {
    const std::string id(event.branch);
    const secrets::Redacted safe =
        secrets::redact(judge_, exposure_of(id), operands.packed, arguments.packed);
    event.time = now();
    pools::append_observation(records_, event, safe.operands, safe.arguments);
    // Names can come from the program's data, so only the first are told.
    if (safe.withheld.empty() || !notes.mark(slot_of(id + " withheld"))) return;
    for (const std::string& name : safe.withheld) {
      pools::append_withheld(records_, id, name, event.context);
    }
  }

  // Strictly increasing, however coarse the clock.
  std::uint64_t now() {
    const std::chrono::nanoseconds time = std::chrono::system_clock::now().time_since_epoch();
    return time_ = std::max(time_ + 1, static_cast<std::uint64_t>(time.count()));
  }

  bool in_memory_;
  bool failed_ = false;
  Store store_;
  LogWriter writer_;
  secrets::Judge judge_;
  Openings openings_{judge_.origins()};
  std::unordered_map<std::string, secrets::Exposure> exposures_;
  std::unordered_map<std::string, std::string> id_paths_;  // Of the files learnt, by path.
  std::unordered_map<std::string, pools::Stamp> stamps_;   // By branch or global.
  Notebook notebook_;
  Notes ever_taken_;  // In any context.
  Calls calls_;
  std::uint64_t newest_label_ = 0;
  // By context and file. They go out with the next record, or when their block ends.
  std::map<std::pair<std::string, std::string>, std::vector<pools::LineKey>> lines_;
  std::size_t waiting_ = 0;
  std::string records_;
  std::uint64_t time_ = 0;
};

void construct(LogSession* session, const Engine& engine, const std::string& store,
               const std::optional<std::vector<std::string>>& secrets) {
  const std::string folder = engine.source_folder();
  new (session) LogSession(
      store, secrets ? secrets::Names(*secrets) : secrets::configured_names(folder), folder);
}

}  // namespace

void bind_log_session(nb::module_& module) {
  nb::class_<LogSession, Session>(module, "LogSession")
      .def("__init__", construct, nb::arg(), nb::arg(), nb::arg().none())
      .def("start", &LogSession::open)
      .def("learn", &LogSession::learn)
      .def("take_records", &LogSession::take_records);
}

}  // namespace branchseed::python
