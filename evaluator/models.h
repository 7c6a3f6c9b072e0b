// Stand-ins for the parts of the standard library that call back into user code or that build on
// simpler steps. They are Python, in models/, and only the evaluator ever runs them: an input is
// then traced through `urlsplit` or `sorted(key=...)` as through the project's own code.
#pragma once

#include <span>
#include <string_view>

#include "extractor/loader.h"

namespace branchseed::evaluator {

struct Module;

struct ModelText {
  std::string_view module;
  std::string_view text;
};

// Generated from models/ by the build.
std::span<const ModelText> model_texts();

// The model of a standard module, parsed on first use; null if there is none.
const ModuleSource* find_model(std::string_view module);

// Whether the module is one of these, and neither a framework's model nor the library's own source.
// Such code gives CPython's results in its own way, so what shows that way is not vouched for.
bool is_stand_in(const Module& module);

}  // namespace branchseed::evaluator
