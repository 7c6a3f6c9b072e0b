// The session of a generator: distances at every branch, one test case at a time.
#include <algorithm>
#include <map>
#include <unordered_set>
#include <utility>

#include "python/native/bindings.h"
#include "python/native/probe.h"
#include "value/capacity.h"

namespace branchseed::python {
namespace {

nb::object to_python(const Value& value) {
  if (value.is(Kind::kFloat)) return nb::float_(value.as_double());
  if (value.is(Kind::kInt)) {
    return nb::steal(PyLong_FromString(value.as_int().to_string(16).c_str(), nullptr, 16));
  }
  const Text& text = value.text();
  if (value.is(Kind::kStr)) {
    return nb::steal(PyUnicode_FromKindAndData(PyUnicode_4BYTE_KIND, text.data(),
                                               static_cast<Py_ssize_t>(text.size())));
  }
  const std::string bytes(text.begin(), text.end());
  return nb::bytes(bytes.data(), bytes.size());
}

class WatchSession : public Session {
 public:
  explicit WatchSession(bool every_comparison) : every_comparison_(every_comparison) {}

  // With a `patience`, TimeoutError is raised once that many statements in a row were not new.
  void begin(nb::object on_line, std::size_t patience) {
    stop();
    on_line_ = std::move(on_line);
    patience_ = patience;
    findings_ = {};
    notes_ = {};
    start();
  }

  nb::tuple end() {
    stop();
    on_line_ = nb::none();
    const Findings findings = std::exchange(findings_, {});
    const nb::dict distances;
    for (const auto& [goal, distance] : findings.distances) {
      distances[nb::make_tuple(goal.first, goal.second)] = distance;
    }
    nb::list operands;
    for (const Value& operand : findings.operands) operands.append(to_python(operand));
    nb::list lines;
    for (const pools::LineKey line : findings.lines) lines.append(line);
    return nb::make_tuple(distances, nb::bytes(findings.records.data(), findings.records.size()),
                          operands, lines, findings.most_repeats);
  }

  bool taps_every_operand() const override { return true; }

  Notes& notes() override { return notes_; }

  bool report(BranchProbe& probe, bool outcome, const Copies* operands) override {
    const BranchProbe::Plan& plan = probe.plan();
    if (notes_.mark(probe.slot(outcome)) && plan.is_branch) {
      findings_.distances[{plan.id, outcome}] = 0;
      findings_.distances.try_emplace({plan.id, !outcome}, 1);
      pools::append_outcome(findings_.records, {.branch = plan.id, .outcome = outcome});
    }
    if (operands) observe(probe, outcome, operands->packed);
    return false;
  }

  // Here a line's key is its number.
  void report_lines(const std::string& /*file*/, std::span<const pools::LineKey> keys) override {
    if (is_overdue()) return report_repeat();
    findings_.repeats = 0;
    findings_.lines.insert(findings_.lines.end(), keys.begin(), keys.end());
    const nb::object listener = on_line_;
    for (const pools::LineKey line : keys) {
      if (listener.is_none() || PyErr_Occurred()) return;
      Py_XDECREF(PyObject_CallFunction(listener.ptr(), "OI", PyEval_GetFrame(), line));
    }
  }

  void report_repeat() override {
    findings_.most_repeats = std::max(findings_.most_repeats, ++findings_.repeats);
    if (is_overdue()) PyErr_SetString(PyExc_TimeoutError, "it has long run no new line");
  }

 private:
  bool is_overdue() const { return patience_ != 0 && findings_.repeats > patience_; }

  void observe(BranchProbe& probe, bool outcome, const pools::Packed& operands) {
    const BranchProbe::Plan& plan = probe.plan();
    OutcomeMemory& memory = memory_of(probe, outcome);
    const bool fresh = memory.calls.add(operands.bytes);
    const bool wanted = !notes_.is_marked(probe.slot(!outcome)) && !plan.relations.empty();
    const bool repeated = !fresh && !memory.calls.full();
    if (repeated || (!fresh && !wanted)) return;
    const std::vector<Value> values = pools::unpack(operands);
    const bool nearer = wanted && comes_nearer(probe, outcome, values);
    if (!plan.records && !every_comparison_) return;
    // A long loop can come nearer at every turn.
    if (fresh || (nearer && ++memory.evaluations <= capacity::kDistinctOperands)) {
      pools::append_observation(findings_.records, {.branch = plan.id, .outcome = outcome},
                                operands, probe.arguments().packed);
      for (const Value& value : values) collect(value);
    }
  }

  OutcomeMemory& memory_of(const BranchProbe& probe, bool outcome) {
    return notes_.branch(probe.slot()).outcomes[outcome ? 1 : 0];
  }

  struct Findings {
    std::map<std::pair<std::string, bool>, double> distances;
    std::string records;
    std::vector<Value> operands;
    std::unordered_set<std::string> spellings;  // Of the operands.
    std::vector<pools::LineKey> lines;
    std::size_t repeats = 0;  // Statements since the last new line.
    std::size_t most_repeats = 0;
  };

  bool comes_nearer(BranchProbe& probe, bool outcome, const std::vector<Value>& operands) {
    const double distance = pools::distance_to_flip(probe.plan().relations, operands, outcome);
    double& least = memory_of(probe, outcome).distance_to_other;
    if (least != 0 && least <= distance) return false;
    least = distance;
    findings_.distances[{probe.plan().id, !outcome}] = distance;
    return true;
  }

  void collect(const Value& value) {
    if (findings_.operands.size() >= capacity::kWatchedOperands) return;
    if (value.is_sequence()) {
      for (const Value& item : value.items()) collect(item);
    } else if (value.is_table()) {
      for (const auto& [key, item] : value.table().entries()) collect(key);
    } else if (value.is_text() || value.is(Kind::kInt) || value.is(Kind::kFloat)) {
      if (findings_.spellings.insert(to_source(value).value_or("")).second) {
        findings_.operands.push_back(value);
      }
    }
  }

  bool every_comparison_;
  nb::object on_line_ = nb::none();
  std::size_t patience_ = 0;
  Notes notes_;
  Findings findings_;
};

}  // namespace

void bind_watch_session(nb::module_& module) {
  nb::class_<WatchSession, Session>(module, "WatchSession")
      .def(nb::init<bool>())
      .def("begin", &WatchSession::begin, nb::arg().none(), nb::arg())
      .def("end", &WatchSession::end);
}

}  // namespace branchseed::python
