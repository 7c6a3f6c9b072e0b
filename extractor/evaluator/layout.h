// What CPython's own types allow an instance, which a class body does not show.
#pragma once

#include <optional>
#include <string_view>

#include "extractor/evaluator/objects.h"

namespace branchseed::evaluator {

// Whether a class or one of its ancestors lists the name in `__slots__`.
bool has_slot(const Class& type, std::string_view name);

// Whether its instances take attributes that no `__slots__` lists. Nothing if that is unknown.
std::optional<bool> has_dict(const Class& type);

// Whether it is or extends a standard class whose values are complete after `__new__`.
bool is_immutable(const Class& type);

// For a subclass of an immutable standard class such as `datetime`: the `__init__` of that class's
// model, which does the work of the real one's `__new__`. Otherwise null.
const Value* filler_of(const Class& type);

// Whether that class, or the one that it extends, makes the attribute read-only.
bool is_fixed_field(const Class& type, std::string_view name);

// Whether the class lacks a method that an ancestor from collections.abc requires.
bool lacks_required_method(const Class& type);

// Whether a standard exception surely takes so many arguments, and stays of its class.
bool is_plain_exception(std::string_view name, const CallArguments& arguments);

}  // namespace branchseed::evaluator
