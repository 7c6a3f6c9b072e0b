// Signatures and annotations as values, for models of frameworks that go by them.
//
// An annotation is a tuple of a standard type's dotted name, else an object of the project or of a
// model, and its arguments: `list[Item]` is ("list", None, (("", Item, ()),)). The arguments of
// Literal, and the marks of Annotated, are plain values. What cannot be read has no name.
#pragma once

#include "evaluator/interpreter.h"

namespace branchseed::evaluator {

// A class that is defined inside another scope keeps this attribute, for its annotations' names.
inline constexpr std::string_view kEnclosureName = "__enclosure__";
struct Enclosure : Identified {
  explicit Enclosure(std::shared_ptr<Frame> around) : frame(std::move(around)) {}
  std::string type_name() const override { return "cell"; }

  std::shared_ptr<Frame> frame;
};

// Both give a list of (name, annotation, has a default, default).
Value parameters_of(Interpreter& vm, const Value& callable);  // Without a receiver, `*` or `**`.
Value fields_of(Interpreter& vm, const Value& type);          // Those of its bases first.

}  // namespace branchseed::evaluator
