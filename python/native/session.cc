#include "python/native/session.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "python/native/labels.h"
#include "python/native/pacing.h"
#include "value/capacity.h"

namespace branchseed::python {
namespace {

// Sessions can outlive the destructors of statics.
std::vector<Session*>& sessions() {
  static auto* const kept = new std::vector<Session*>();
  return *kept;
}

}  // namespace

Effort Backoff::next() {
  ++idle_;
  const bool due = idle_ <= capacity::kProbePatience || std::has_single_bit(idle_) ||
                   idle_ % capacity::kProbeLongestGap == 0;
  return due ? Effort::kFull : Effort::kGlance;
}

bool Seen::add(std::size_t hash) {
  if (full()) return false;
  if (std::exchange(latest_, hash) == hash || std::ranges::find(hashes_, hash) != hashes_.end()) {
    return false;
  }
  hashes_.push_back(hash);
  return true;
}

bool Seen::full() const { return hashes_.size() >= capacity::kDistinctOperands; }

bool Notes::mark(std::uint32_t slot) {
  if (is_marked(slot)) return false;
  if (slot >= marks_.size()) marks_.resize(slot + 1);
  marks_[slot] = true;
  return true;
}

std::size_t Notes::weight() const {
  constexpr std::size_t kBytesPerBranch = 1'024;  // With its hashes.
  return kBytesPerBranch * (1 + branches_.size()) + marks_.capacity() / 8;
}

Session::Session() { sessions().push_back(this); }

Session::~Session() { std::erase(sessions(), this); }

void Session::start() {
  if (!std::exchange(active_, true)) ++run_;
  rearm();
}

void Session::stop() {
  active_ = false;
  flush();
}

std::uint32_t Session::slot_of(std::string_view name) {
  const auto next = static_cast<std::uint32_t>(2 * slots_.size());
  return slots_.try_emplace(std::hash<std::string_view>()(name), next).first->second;
}

bool Session::lets_probes_sleep() const {
  return !taps_every_operand() && current_label_is_alone();
}

void Session::note_asleep(Sleeper& probe, bool sampled) {
  if (std::exchange(probe.listed_, true)) return;
  (sampled ? sampled_ : sleepers_).push_back(probe.weak_from_this());
}

std::shared_ptr<Sleeper> Session::replace_timekeeper(Sleeper& probe) {
  return std::exchange(timekeeper_, probe.weak_from_this()).lock();
}

void Session::rearm() {
  for (Sleepers* list : {&sleepers_, &sampled_}) {
    for (const std::weak_ptr<Sleeper>& each : std::exchange(*list, {})) {
      if (const std::shared_ptr<Sleeper> probe = each.lock()) {
        probe->listed_ = false;
        probe->rearm();
      }
    }
  }
}

void Session::sample() {
  std::erase_if(sampled_, [](const std::weak_ptr<Sleeper>& each) { return each.expired(); });
  ticks_to_sample_ = pacing::kTicksBetweenSamples + pacing::kTicksPerSleeper * sampled_.size();
  for (const std::weak_ptr<Sleeper>& each : sampled_) each.lock()->sample();
}

void Session::context_changed() {
  for (Session* session : sessions()) session->rearm();
}

void Session::flush_all() {
  for (Session* session : sessions()) session->flush();
}

}  // namespace branchseed::python
