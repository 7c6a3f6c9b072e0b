// The plain data that a function seems to take, read from its annotations and from what its body
// does with each parameter: a number, a list of pairs, a grid of characters.
#pragma once

#include <deque>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "solver/hint.h"

namespace branchseed::solver {

struct Shape {
  enum class Form : std::uint8_t {
    kOpen,  // Nothing says what it is, and a number will do.
    kNumber,
    kFlag,
    kCharacter,
    kText,
    kList,
    kTuple,
    kSet,
    kDict,   // With the numbers from 0 up as its keys, or else with characters.
    kOther,  // No plain data.
  };
  bool is_collection() const { return form >= Form::kText && form < Form::kOther; }

  Form form = Form::kOpen;
  Shape* item = nullptr;       // Of a collection; a dict's values.
  std::vector<Shape*> fields;  // Of a tuple whose annotation lists them.
  std::size_t width = 0;       // It is unpacked into so many names.
  std::size_t least = 0;       // The length that its constant subscripts need.
  bool is_walked = false;      // Code loops over it, or computes its subscripts.
  bool is_count = false;       // It sizes a range or a list.
  bool is_index = false;
  bool has_text_keys = false;
};

class Shapes {
 public:
  // A parameter's. It lives as long as this does.
  const Shape& of(const ir::Scope& function, const std::string& name, const Hint& hint);

  // The literals of the functions that were read.
  const std::set<std::int64_t>& numbers() const { return numbers_; }
  const std::set<char32_t>& characters() const { return characters_; }

 private:
  class Reader;
  using Names = std::map<std::string, Shape*>;

  Shape* item_of(Shape* collection);
  void annotate(Shape& shape, const Hint& hint, int depth);

  std::deque<Shape> all_;
  std::map<const ir::Scope*, Names> parameters_;
  std::set<const Shape*> annotated_;
  std::set<std::int64_t> numbers_;
  std::set<char32_t> characters_;
};

}  // namespace branchseed::solver
