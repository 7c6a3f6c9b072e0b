// The table of what code can read from outside, and of the model that stands in for each.
#pragma once

#include <cstdint>
#include <string_view>

namespace branchseed::evaluator {

struct Source {
  enum class Way : std::uint8_t {
    kCalled,   // A function that works on what a seed has set up, such as real files.
    kPatched,  // One that a seed replaces. Its model is first given the name it was found under.
    kClass,    // A class that a seed replaces, for the sake of its kPatched methods.
    kRebound,  // An object that a seed replaces in its own module. The model is called for it.
    kShared,   // One that a seed changes in place, so that any name for it will do.
    kHandle,   // A class whose model reads from outside by itself, even if an import made it.
  };
  std::string_view name;
  Way way = Way::kCalled;
  std::string_view model;  // A dotted name in evaluator/models.
  std::string_view usual;  // As JSON. If there is one, the model is given it next.
};

const Source* find_source(std::string_view name);

// Whether a seed may give the fact about the machine another value.
bool is_standard_setting(std::string_view name);

}  // namespace branchseed::evaluator
