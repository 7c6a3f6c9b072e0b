// Dataclasses and named tuples: classes whose constructor is made from their fields.
#pragma once

#include <vector>

#include "evaluator/interpreter.h"

namespace branchseed::evaluator {

struct DataclassOptions {
  bool init = true;
  bool equality = true;
  bool order = false;
  bool frozen = false;
  bool keyword_only = false;
  bool strips_underscores = false;  // From a private field's parameter, as attrs does.
  bool takes_annotated = true;      // Else only what is assigned a field() is one.
};

// The fields that the class's own body annotates.
std::vector<Field> annotated_fields(const Class& type);

void make_dataclass(Interpreter& vm, const Value& type, const DataclassOptions& options);
void make_named_tuple(Interpreter& vm, const Value& type, std::vector<Field> fields);

Value construct(Interpreter& vm, const Constructor& constructor, CallArguments arguments);

// The tuple by which a dataclass's instances are compared.
Value compared_fields(const Instance& instance);

}  // namespace branchseed::evaluator
