// What CPython's own types allow an instance, which a class body does not show.
#pragma once

#include <optional>
#include <string_view>

#include "evaluator/objects.h"

namespace branchseed::evaluator {

// Whether a class or one of its ancestors lists the name in `__slots__`.
bool has_slot(const Class& type, std::string_view name);

// Whether its instances take attributes that no `__slots__` lists. Nothing if that is unknown.
std::optional<bool> has_dict(const Class& type);

// Whether the class lacks a method that an ancestor from collections.abc requires.
bool lacks_required_method(const Class& type);

// Whether a standard exception surely takes so many arguments, and stays of its class.
bool is_plain_exception(std::string_view name, const CallArguments& arguments);

}  // namespace branchseed::evaluator
