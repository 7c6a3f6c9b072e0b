// A case as plain data, with each name settled for one module's namespace. It is what leaves the
// solver: the commands print it, and the bindings hand it to Python.
#pragma once

#include <functional>
#include <set>
#include <string>
#include <vector>

#include "solver/seed.h"
#include "value/value.h"

namespace branchseed {

struct Node {
  enum class Form : std::uint8_t {
    kValue,    // `value`, which holds no object.
    kName,     // `text`, which may be dotted, once `import` has run.
    kSource,   // `text`, which is not looked into, such as a lambda.
    kObject,   // The script's object of that name.
    kDisplay,  // Of the kind of `value`. A dict's `parts` are its keys and values in turn.
    kCall,     // The callee, then the arguments.
    kGet,      // The attribute `text` of the only part.
    kSet,      // The same, and then its new value.
  };
  enum class Passed : std::uint8_t { kByPosition, kByName, kUnpacked };

  Form form = Form::kValue;
  std::string text;
  std::vector<Node> parts;
  Value value;
  std::string import;
  // Of an argument. The parameter is "*" for one of `*args`.
  std::string parameter;
  Passed passed = Passed::kByPosition;
};

// The node and all within it, parents first.
void each_node(const Node& node, const std::function<void(const Node&)>& visit);
// Throws Unsupported for a value that has no source.
std::string source_of(const Node& node);
void add_imports(const Node& node, std::set<std::string>& imports);

// A script's surroundings, and the code that arranges them for the length of a `with` block.
struct Stage {
  std::vector<Surrounding> surroundings;
  std::set<std::string> imports;
  std::vector<std::string> definitions;   // Lines before the block.
  std::vector<std::string> managers;      // Its items.
  std::vector<std::string> preparations;  // Its first lines.
  std::pair<std::string, std::string> around_call;
  std::string function;  // A name that is free.
};

class Script {
 public:
  // Built in this order, before the steps. Each may use those before it.
  using Objects = std::vector<std::pair<std::string, Node>>;

  Script() = default;
  // The last step is the call. Throws as source_of() does.
  Script(Objects objects, std::vector<Node> steps);

  void set_stage(Stage stage);

  const std::vector<Surrounding>& surroundings() const { return stage_.surroundings; }
  const Objects& objects() const { return objects_; }
  const std::vector<Node>& steps() const { return steps_; }
  void each_node(const std::function<void(const Node&)>& visit) const;

  std::set<std::string> imports() const;
  // With surroundings, these two define and call a function that arranges them, takes the steps
  // and undoes it all.
  std::vector<std::string> setup() const;
  std::string call() const;                     // An expression, even for an assignment.
  std::vector<std::string> bare_lines() const;  // The objects and steps, without the surroundings.
  std::vector<std::string> code() const;        // The same inside a `with` block, if there are any.
  // The set-up and the call, a line each. It tells two scripts apart.
  const std::string& text() const { return text_; }
  static std::string text_of(const std::vector<std::string>& setup, std::string call);

 private:
  std::string bare_call() const;
  std::vector<std::string> staged(std::string_view before_call) const;

  Stage stage_;
  Objects objects_;
  std::vector<Node> steps_;
  std::string text_;
};

// A seed's fields before they are printed.
struct SeedData {
  Script script;
  Node value;
  std::vector<std::pair<std::string, Node>> inputs;
  // All that it should take in its goal's file, by branch id.
  std::set<std::pair<std::string, bool>> outcomes;
};

}  // namespace branchseed
