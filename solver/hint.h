// What an annotation, or a default value, says about the type of an input.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "evaluator/program.h"

namespace branchseed::solver {

struct Option;
// The alternatives of a union. Null allows anything.
using Hint = std::shared_ptr<const std::vector<Option>>;

struct Option {
  Value type;  // A Class or an External; unknown for a literal.
  std::vector<Hint> arguments;
  bool is_fixed_tuple = false;
  std::optional<Value> literal;
  struct Key {
    Value name;
    Hint hint;
    bool is_required = true;
  };
  std::vector<Key> keys;  // Of a TypedDict.
};

class HintReader {
 public:
  explicit HintReader(evaluator::Program& program) : program_(program) {}

  Hint of_annotation(evaluator::Module& module, const ir::Expr* annotation);
  Hint of_default(const Value& value);

 private:
  bool read(evaluator::Module& module, const ir::Expr& annotation, std::vector<Option>& options);
  bool read_generic(evaluator::Module& module, const ir::Subscript& generic,
                    std::vector<Option>& options);
  bool read_name(evaluator::Module& module, const std::string& name, std::vector<Option>& options);
  bool read_keys(evaluator::Module& module, const ir::Scope& type, std::vector<Option>& options);
  bool read_value(const Value& value, std::vector<Option>& options);
  Hint nested(evaluator::Module& module, const ir::Expr& annotation);

  evaluator::Program& program_;
  std::map<const ir::Expr*, Hint> read_;
  int depth_ = 0;
};

// Whether the value itself is of that type, whatever it holds.
bool fits(const Value& value, const Option& option);
// The same for a hint, elements included.
bool conforms(const Value& value, const Hint& hint);

// The hint for the element at that position, or for a dict's keys (0) and values (1).
Hint element_hint(const Option& option, std::size_t position);
Hint value_hint(const Option& option, const Value& key);  // For a dict's value under that key.

}  // namespace branchseed::solver
