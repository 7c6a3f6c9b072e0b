#include "cli/rpc/service.h"

#include <algorithm>

#include "cli/rpc/protocol.h"
#include "engine/system/disk.h"

namespace branchseed::rpc {

Service::Service(const std::string& source, std::string store, Warn warn)
    : store_(std::move(store)), warn_(std::move(warn)) {
  const Engine engine(source, store_);
  source_ = engine.source();
  source_folder_ = engine.source_folder();
  if (!store_.empty()) store_ = disk::absolute(store_);
}

std::shared_ptr<Desk> Service::group(const std::string& name) {
  const std::lock_guard lock(mutex_);
  const auto known = std::ranges::find(groups_, name, [](const auto& g) { return g.first; });
  if (known != groups_.end()) {
    groups_.splice(groups_.end(), groups_, known);
    return known->second;
  }
  if (groups_.size() == kGroups) {
    const auto empty =
        std::ranges::find_if(groups_, [](const auto& g) { return g.second.use_count() == 1; });
    if (empty == groups_.end()) {
      throw Fault{kBusy,
                  "All " + std::to_string(kGroups) + " groups are in use; join one of them."};
    }
    groups_.erase(empty);
  }
  return groups_.emplace_back(name, std::make_shared<Desk>()).second;
}

void Service::warn(const std::string& message) {
  {
    const std::lock_guard lock(mutex_);
    if (warned_.size() == kWarnings || !warned_.insert(message).second) return;
  }
  if (warn_) warn_(message.substr(0, kWarningBytes));
}

Client::Client(Service& service, std::function<bool()> gone)
    : service_(service), gone_(std::move(gone)) {}

Desk& Client::desk() {
  if (!holding_) holding_ = std::unique_lock(desk_->mutex);
  return *desk_;
}

Engine& Client::engine() {
  std::optional<Engine>& engine = desk().engine;
  if (!engine) engine.emplace(service_.source(), service_.store());
  if (must_look_) engine->refresh();
  must_look_ = false;
  return *engine;
}

void Client::release() {
  if (!holding_) return;
  std::vector<std::string> warnings;
  if (desk_->engine) warnings = desk_->engine->take_warnings();
  holding_ = {};
  for (const std::string& warning : warnings) service_.warn(warning);
}

void Client::join(const std::string& group) {
  release();
  desk_ = group.empty() ? std::make_shared<Desk>() : service_.group(group);
  expect_changes();
}

void Client::reset() {
  desk().engine.reset();
  desk().tried_bytes = 0;
}

}  // namespace branchseed::rpc
