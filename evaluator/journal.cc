#include "evaluator/journal.h"

namespace branchseed::evaluator {
namespace {

void put(Namespace& names, std::string_view name, std::optional<Value> value) {
  if (value) {
    names.set(name, std::move(*value));
  } else {
    names.erase(name);
  }
}

}  // namespace

Journal::~Journal() {
  for (; !bindings_.empty(); bindings_.pop_back()) {
    Binding& binding = bindings_.back();
    put(*binding.names, binding.name, std::move(binding.before));
  }
  for (auto& entry : containers_) {
    const auto& [container, before] = entry.second;
    if (container.is(Kind::kList)) {
      container.items().swap(before.items());
    } else if (container.is(Kind::kByteArray)) {
      container.mutable_text().swap(before.mutable_text());
    } else {
      std::swap(container.table(), before.table());
    }
  }
  for (const auto& frame : frames_) {
    frame->locals.clear();
    frame->arguments.clear();
    frame->operands.clear();
    frame->result = {};
  }
}

void Journal::save(const Value& container) {
  if (is_mutable(container.kind()) && !containers_.contains(container.identity())) {
    containers_.emplace(container.identity(), std::pair(container, shallow_copy(container)));
  }
}

void Journal::bind(const Value& owner, Namespace& names, std::string_view name,
                   std::optional<Value> value) {
  const Value* before = names.find(name);
  bindings_.push_back({owner, nullptr, &names, std::string(name),
                       before != nullptr ? std::optional(*before) : std::nullopt});
  put(names, name, std::move(value));
}

void Journal::bind(Frame& frame, std::string_view name, std::optional<Value> value) {
  bind({}, frame.locals, name, std::move(value));
  bindings_.back().frame = frame.shared_from_this();
}

void Journal::capture(Frame& frame) {
  for (Frame* held = &frame; held != nullptr && !held->is_captured; held = held->parent.get()) {
    held->is_captured = true;
    frames_.push_back(held->shared_from_this());
  }
}

}  // namespace branchseed::evaluator
