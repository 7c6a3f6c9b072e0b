// What the evaluator knows of names from outside the project.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "value/value.h"

namespace branchseed::evaluator {

// One name for each thing: `typing.Mapping` is `collections.abc.Mapping`, `IOError` is `OSError`.
std::string canonical_name(std::string_view name);

// The constant of that canonical name, or else a new External.
Value describe_external(const std::string& name);

bool is_builtin_name(std::string_view name);

// Whether the library or a model stands in for a standard module.
bool is_modelled_module(std::string_view name);

// Whether a standard module computes in plain Python, so that the evaluator can read its source.
bool is_pure_module(std::string_view name);

// Whether importing the name works in every Python that we support, or in none. Nothing if that
// depends on the version or on what is installed.
std::optional<bool> is_importable(std::string_view name);

// Whether a call neither raises nor changes anything that the caller could see: logging, warnings.
bool is_harmless(std::string_view name);

}  // namespace branchseed::evaluator
