// What to ask of a value that may be an Instance. Any other value gives null, or false.
#pragma once

#include "evaluator/objects.h"

namespace branchseed::evaluator {

inline const Class* project_class_of(const Value& value) {
  const auto* instance = value.as<Instance>();
  return instance != nullptr ? instance->project_class() : nullptr;
}

inline const Value* method_of(const Value& value, std::string_view name) {
  const Class* type = project_class_of(value);
  return type != nullptr ? type->find(name) : nullptr;
}

inline bool is_a(const Value& value, std::string_view external) {
  const auto* instance = value.as<Instance>();
  return instance != nullptr && instance->derives_from(external);
}

}  // namespace branchseed::evaluator
