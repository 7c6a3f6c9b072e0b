#include "python/native/probe.h"

#include <frameobject.h>

#include <algorithm>
#include <bit>
#include <functional>
#include <utility>

#include "extractor/capacity.h"

namespace branchseed::python {
namespace {

// Only an identity. PyEval_GetFrame() would make Python build a frame object for every call.
const void* running_frame() {
#if PY_VERSION_HEX >= 0x030B0000 && PY_VERSION_HEX < 0x030D0000
  return PyThreadState_Get()->cframe->current_frame;
#elif PY_VERSION_HEX >= 0x030D0000 && PY_VERSION_HEX < 0x030F0000
  return PyThreadState_Get()->current_frame;
#else
  return PyEval_GetFrame();
#endif
}

// Building a frame object must not start a collection, whose finalisers could reach a tap.
class CollectorPause {
 public:
  CollectorPause() = default;
  CollectorPause(const CollectorPause&) = delete;
  CollectorPause& operator=(const CollectorPause&) = delete;
  ~CollectorPause() {
    if (was_enabled_) PyGC_Enable();
  }

 private:
  bool was_enabled_ = PyGC_Disable() != 0;
};

// A running frame keeps its code and its caller alive.
template <class T>
T* borrowed(T* object) {
  Py_XDECREF(object);
  return object;
}

}  // namespace

void Copies::clear() {
  packed.bytes.clear();
  packed.count = 0;
  ends.clear();
  complete = true;
}

void Copies::add(PyObject* object, Effort effort) {
  complete = copy_value(object, effort, packed.bytes) && complete;
  ++packed.count;
  ends.push_back(packed.bytes.size());
}

std::string_view Copies::operator[](std::size_t i) const {
  const std::size_t begin = i == 0 ? 0 : ends[i - 1];
  return std::string_view(packed.bytes).substr(begin, ends[i] - begin);
}

void Session::next_round() {
  if (!std::exchange(active_, true)) ++run_;
  ++round_;
}

Effort Backoff::next() {
  ++idle_;
  const bool due = idle_ <= capacity::kProbePatience || std::has_single_bit(idle_) ||
                   idle_ % capacity::kProbeLongestGap == 0;
  return due ? Effort::kFull : Effort::kGlance;
}

bool Seen::add(std::string_view bytes) {
  if (full()) return false;
  const std::size_t hash = std::hash<std::string_view>()(bytes);
  if (std::exchange(latest_, hash) == hash || std::ranges::find(hashes_, hash) != hashes_.end()) {
    return false;
  }
  hashes_.push_back(hash);
  return true;
}

bool Seen::full() const { return hashes_.size() >= capacity::kDistinctOperands; }

FunctionProbe::FunctionProbe(std::shared_ptr<Session> session, std::vector<std::string> parameters,
                             bool nested)
    : session_(std::move(session)), parameters_(std::move(parameters)), nested_(nested) {}

void FunctionProbe::enter(std::span<PyObject* const> arguments) {
  if (!session_->active() || arguments.size() != parameters_.size()) return;
  const bool stale = std::exchange(run_, session_->run()) != session_->run();
  if (stale || calls_.size() > capacity::kOpenFrames) calls_.clear();
  if (std::exchange(round_, session_->round()) != session_->round()) wake();

  Call* call = nullptr;
  if (nested_) {
    const CollectorPause pause;
    PyFrameObject* frame = PyEval_GetFrame();
    if (!frame) return;
    call = &calls_[frame];
    call->code = borrowed(PyFrame_GetCode(frame));
  } else {
    call = &calls_[running_frame()];
  }
  const Effort effort = session_->taps_every_operand() ? Effort::kFull : backoff_.next();
  call->arguments.clear();
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    pools::ValueWriter(call->arguments.packed.bytes).str(parameters_[i]);
    call->arguments.add(arguments[i], effort);
  }
}

const Copies* FunctionProbe::arguments() const {
  if (run_ != session_->run()) return nullptr;
  if (!nested_) {
    const auto call = calls_.find(running_frame());
    return call == calls_.end() ? nullptr : &call->second.arguments;
  }
  const CollectorPause pause;
  PyFrameObject* frame = PyEval_GetFrame();
  for (std::size_t steps = 0; frame && steps < capacity::kFramesToOwner; ++steps) {
    const auto call = calls_.find(frame);
    if (call != calls_.end() && call->second.code == borrowed(PyFrame_GetCode(frame))) {
      return &call->second.arguments;
    }
    frame = borrowed(PyFrame_GetBack(frame));
  }
  return nullptr;
}

BranchProbe::BranchProbe(std::shared_ptr<Session> session, std::shared_ptr<FunctionProbe> function,
                         Plan plan)
    : session_(std::move(session)), function_(std::move(function)), plan_(std::move(plan)) {}

void BranchProbe::begin(PyObject* first) {
  if (!listening() || !plan_.has_operands) return;
  const void* frame = running_frame();
  Evaluation* evaluation = evaluation_in(frame);
  if (!evaluation) evaluation = evaluation_in(nullptr);
  if (!evaluation) {
    // An evaluation that raised never frees its slot.
    if (evaluations_.size() >= capacity::kOpenFrames) evaluations_.clear();
    evaluation = &evaluations_.emplace_back();
  }
  evaluation->frame = frame;
  evaluation->effort = session_->taps_every_operand() ? Effort::kFull : backoff_.next();
  evaluation->operands.clear();
  if (first) add_to(*evaluation, first);
}

void BranchProbe::add(PyObject* operand) {
  if (!listening()) return;
  if (Evaluation* evaluation = evaluation_in(running_frame())) add_to(*evaluation, operand);
}

void BranchProbe::conclude(bool outcome) {
  if (!listening()) return;
  if (!plan_.has_operands) {
    static const Copies kNone;
    if (plan_.records || !memory(outcome).taken) session_->report(*this, outcome, &kNone);
    return;
  }
  Evaluation* evaluation = evaluation_in(running_frame());
  session_->report(*this, outcome, evaluation ? &evaluation->operands : nullptr);
  if (evaluation) evaluation->frame = nullptr;
}

void BranchProbe::guard_failed() {
  if (listening()) failed_guards_.push_back(running_frame());
}

void BranchProbe::next_case() {
  if (std::erase(failed_guards_, running_frame()) == 0) conclude(false);
}

const Copies& BranchProbe::arguments() const {
  static const Copies kNone;
  const Copies* kept = function_ ? function_->arguments() : nullptr;
  return kept ? *kept : kNone;
}

void BranchProbe::wake() {
  backoff_.reset();
  if (function_) function_->wake();
}

bool BranchProbe::listening() {
  if (!session_->active()) return false;
  if (round_ != session_->round()) {
    round_ = session_->round();
    memory_ = {};
    backoff_.reset();
    if (std::exchange(run_, session_->run()) != session_->run()) evaluations_.clear();
  }
  return true;
}

BranchProbe::Evaluation* BranchProbe::evaluation_in(const void* frame) {
  for (Evaluation& evaluation : evaluations_) {
    if (evaluation.frame == frame) return &evaluation;
  }
  return nullptr;
}

// A container that has grown or shrunk deserves more than a glance, unless it always does.
void BranchProbe::add_to(Evaluation& evaluation, PyObject* operand) {
  const std::size_t position = evaluation.operands.packed.count;
  Effort effort = evaluation.effort;
  if (const std::size_t size = container_size(operand); size > 0) {
    sizes_.resize(std::max(sizes_.size(), position + 1));
    const auto restless = [&](const Memory& memory) {
      return position < memory.operands.size() && memory.operands[position].full();
    };
    const bool resized = std::exchange(sizes_[position], size) != size;
    if (resized && std::ranges::none_of(memory_, restless)) effort = Effort::kFull;
  }
  evaluation.operands.add(operand, effort);
}

}  // namespace branchseed::python
