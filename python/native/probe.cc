#include "python/native/probe.h"

#include <algorithm>
#include <utility>

#include "python/native/frames.h"
#include "python/native/pacing.h"
#include "value/capacity.h"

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

}  // namespace

LineProbe::LineProbe(std::shared_ptr<Session> session, std::string file,
                     std::vector<pools::LineKey> keys)
    : session_(std::move(session)), file_(std::move(file)), keys_(std::move(keys)) {
  std::string name = file_;
  for (const pools::LineKey key : keys_) name += ' ' + std::to_string(key);
  slot_ = session_->slot_of(name);
}

void LineProbe::reach() {
  if (!session_->active()) return;
  if (session_->notes().mark(slot_)) {
    idle_ = 0;
    return session_->report_lines(file_, keys_);
  }
  session_->report_repeat();
  if (++idle_ % pacing::kIdleRepeats == 0 && session_->lets_probes_sleep()) {
    claim_.hold(false);
    session_->note_asleep(*this, false);
  }
}

void SecretProbe::see(PyObject* value) const {
  if (const std::optional<std::string> text = text_of(value)) session->report_secret(*text, name);
}

void ConstructorProbe::enter(Objects arguments) {
  if (!session_->active() || arguments.size() != parameters_.size() + 1) return;
  Constructions* kept = session_->constructions();
  if (kept && ++calls_ <= pacing::kConstructions) return kept->note(this, parameters_, arguments);
  if (kept) kept->forget(this);
  claim_.hold(false);
}

FunctionProbe::FunctionProbe(std::shared_ptr<Session> session, Plan plan)
    : session_(std::move(session)),
      plan_(std::move(plan)),
      slot_(session_->slot_of(plan_.id)),
      patience_(pacing::kFirstEvaluations) {}

void FunctionProbe::enter(Objects arguments) {
  if (!session_->active() || arguments.size() != plan_.parameters.size()) return;
  const bool stale = std::exchange(run_, session_->run()) != session_->run();
  if (stale || calls_.size() > capacity::kOpenFrames) calls_.clear();
  if (session_->notes().mark(slot_)) rearm();
  if (patience_ > 0) {
    --patience_;
  } else if (session_->lets_probes_sleep()) {
    // Calls will pass unseen, and one of them could take the address of an entry's frame.
    calls_.clear();
    claim_.hold(false);
    return session_->note_asleep(*this, true);
  }

  Call* call = nullptr;
  if (plan_.nested) {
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
    pools::ValueWriter(call->arguments.packed.bytes).str(plan_.parameters[i]);
    call->arguments.add(arguments[i], effort);
  }
}

const Copies* FunctionProbe::kept() const {
  if (run_ != session_->run() || calls_.empty()) return nullptr;
  if (!plan_.nested) {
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

const Copies& FunctionProbe::arguments(Objects passed) {
  if (const Copies* copies = kept()) return *copies;
  recalled_.clear();
  if (passed.empty()) return recalled_;
  auto next = passed.begin();
  for (std::size_t i = 0; i < plan_.parameters.size(); ++i) {
    PyObject* value = plan_.passed[i] && next != passed.end() ? *next++ : Py_Ellipsis;
    pools::ValueWriter(recalled_.packed.bytes).str(plan_.parameters[i]);
    recalled_.add(is_mutable(value) ? Py_Ellipsis : value, Effort::kFull);
  }
  return recalled_;
}

void FunctionProbe::stay_awake(std::size_t calls) {
  patience_ = std::max(patience_, calls);
  if (calls > pacing::kSampleEvaluations) backoff_.reset();
  claim_.hold(true);
}

void FunctionProbe::wake() { stay_awake(pacing::kIdleEvaluations); }

void FunctionProbe::rearm() { stay_awake(pacing::kFirstEvaluations); }

void FunctionProbe::sample() { stay_awake(pacing::kSampleEvaluations); }

BranchProbe::BranchProbe(std::shared_ptr<Session> session, std::shared_ptr<FunctionProbe> function,
                         Plan plan)
    : session_(std::move(session)),
      function_(std::move(function)),
      plan_(std::move(plan)),
      slot_(session_->slot_of(plan_.id)) {
  BranchProbe::rearm();
}

void BranchProbe::look_at(std::size_t position, PyObject* operand) {
  const void* frame = running_frame();
  if (!asleep_) return copy(frame, position, operand);
  if (lookout_.see(frame, position, operand)) {
    stay_awake(pacing::kSampleEvaluations);
    session_->notes().branch(slot_).backoff.reset();
    copy(frame, position, operand);
  } else if (position == 0) {
    keeps_time_ || lookout_.watches_any() ? session_->tick() : close_operands();
  }
}

void BranchProbe::copy(const void* frame, std::size_t position, PyObject* operand) {
  if (!listening()) return;
  Evaluation* evaluation = position == 0 ? &begin(frame) : resume(frame, position);
  if (evaluation && operand) add_to(*evaluation, operand);
}

void BranchProbe::conclude(bool outcome, Objects passed) {
  if (!listening() || (asleep_ && !plan_.is_branch)) return;
  static const Copies kNone;
  const Copies* operands = &kNone;
  Evaluation* evaluation = nullptr;
  const bool is_first = !session_->notes().is_marked(slot(outcome));
  if (asleep_ && !is_first) return;
  if (copies_operands()) {
    evaluation = is_first ? resume(running_frame(), SIZE_MAX) : evaluation_in(running_frame());
    // The call that first takes an outcome is worth knowing even without its operands.
    operands = evaluation ? &evaluation->operands : is_first && asleep_ ? &kNone : nullptr;
  }
  passed_ = passed;
  const bool news = (is_first || (operands && (plan_.records || evaluation))) &&
                    session_->report(*this, outcome, operands);
  if (evaluation) evaluation->frame = nullptr;

  if (news) {
    stay_awake(is_first && plan_.records && !asleep_ ? pacing::kFirstEvaluations
                                                     : pacing::kIdleEvaluations);
    if (function_ && plan_.records) function_->wake();
  } else if (--patience_ == 0) {
    sleep();
  }
}

void BranchProbe::guard_failed() {
  if (listening()) failed_guards_.push_back(running_frame());
}

void BranchProbe::next_case() {
  if (std::erase(failed_guards_, running_frame()) == 0) conclude(false);
}

const Copies& BranchProbe::arguments() const {
  static const Copies kNone;
  return function_ ? function_->arguments(passed_) : kNone;
}

void BranchProbe::rearm() {
  lookout_.reset(plan_.watched);
  stay_awake(pacing::kIdleEvaluations);
}

void BranchProbe::sample() {
  lookout_.start_period();
  if (asleep_) stay_awake(pacing::kSampleEvaluations);
}

void BranchProbe::stay_awake(std::size_t evaluations) {
  const bool has_operands = plan_.records || copies_operands();
  patience_ = std::max(patience_, has_operands ? evaluations : pacing::kIdleRepeats);
  if (!std::exchange(asleep_, false)) return;
  operands_claim_.hold(true);
  for (Claim& claim : outcome_claims_) claim.hold(true);
}

void BranchProbe::sleep() {
  if (!session_->lets_probes_sleep()) return stay_awake(pacing::kIdleEvaluations);
  asleep_ = true;
  // Evaluations will pass unseen, and one of them could take the address of an open one's frame.
  for (Evaluation& evaluation : evaluations_) evaluation.frame = nullptr;
  failed_guards_.clear();
  lookout_.drop();
  for (const bool outcome : {false, true}) {
    outcome_claim(outcome).hold(plan_.is_branch && !session_->notes().is_marked(slot(outcome)));
  }
  session_->note_asleep(*this, plan_.records);
  if (!copies_operands()) return;
  if (const auto before =
          std::static_pointer_cast<BranchProbe>(session_->replace_timekeeper(*this))) {
    before->keeps_time_ = false;
  }
  keeps_time_ = true;
}

void BranchProbe::close_operands() {
  lookout_.drop();
  operands_claim_.hold(false);
}

bool BranchProbe::listening() {
  if (!session_->active()) return false;
  if (run_ != session_->run()) {
    run_ = session_->run();
    evaluations_.clear();
  }
  return true;
}

BranchProbe::Evaluation* BranchProbe::evaluation_in(const void* frame) {
  for (Evaluation& evaluation : evaluations_) {
    if (evaluation.frame == frame) return &evaluation;
  }
  return nullptr;
}

BranchProbe::Evaluation& BranchProbe::begin(const void* frame) {
  Evaluation* evaluation = evaluation_in(frame);
  if (!evaluation) evaluation = evaluation_in(nullptr);
  if (!evaluation) {
    // An evaluation that raised never frees its slot.
    if (evaluations_.size() >= capacity::kOpenFrames) evaluations_.clear();
    evaluation = &evaluations_.emplace_back();
  }
  evaluation->frame = frame;
  evaluation->effort = session_->taps_every_operand()
                           ? Effort::kFull
                           : session_->notes().branch(slot_).backoff.next();
  evaluation->operands.clear();
  lookout_.forget(frame);
  return *evaluation;
}

// The frame's evaluation, which may have begun while the probe slept.
BranchProbe::Evaluation* BranchProbe::resume(const void* frame, std::size_t position) {
  if (Evaluation* evaluation = evaluation_in(frame)) return evaluation;
  Copies earlier;
  if (!lookout_.recall(frame, position, earlier)) return nullptr;
  Evaluation& evaluation = begin(frame);
  evaluation.operands = std::move(earlier);
  return &evaluation;
}

// A container that has grown or shrunk deserves more than a glance, unless it always does.
void BranchProbe::add_to(Evaluation& evaluation, PyObject* operand) {
  const std::size_t position = evaluation.operands.packed.count;
  Effort effort = evaluation.effort;
  if (const std::size_t size = container_size(operand); size > 0) {
    sizes_.resize(std::max(sizes_.size(), position + 1));
    const auto restless = [&](const OutcomeMemory& memory) {
      return position < memory.operands.size() && memory.operands[position].values.full();
    };
    if (std::exchange(sizes_[position], size) != size &&
        std::ranges::none_of(session_->notes().branch(slot_).outcomes, restless)) {
      effort = Effort::kFull;
    }
  }
  evaluation.operands.add(operand, effort);
}

}  // namespace branchseed::python
