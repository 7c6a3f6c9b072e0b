// Names the parts of a case, as one module's namespace knows them.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "solver/recipe.h"
#include "solver/script.h"

namespace branchseed::solver {

// How one argument of a recipe is passed. The runner and the speller must agree on it.
enum class Passing : std::uint8_t { kOmitted, kByPosition, kByName, kStar, kStarStar };
std::vector<Passing> passing_of(const Recipe& recipe, bool with_defaults);

class Speller {
 public:
  // With `imports_all`, the module's own names are imported too, so the source works anywhere.
  Speller(evaluator::Program& program, evaluator::Module& home, bool imports_all)
      : program_(program), home_(home), imports_all_(imports_all) {}

  // Nothing if a part has no name.
  std::optional<Node> input(const Value& value);
  std::optional<Script> script(const Case& test);  // Without its surroundings.
  // A module from outside the project, with the import that binds it.
  Node module_name(const std::string& dotted);
  // The name, or one like it, that hides nothing which a seed could mean.
  std::string local_name(std::string name);

 private:
  struct Name {
    std::string text;
    std::string import;
    Value keeps;  // So that no other object gets its address.
  };
  Node spell(const Value& value);
  Node spell(const Recipe& recipe, bool has_subject);
  void add_arguments(const Recipe& recipe, std::vector<Node>& parts);
  std::optional<Name> name_of(const Value& object);
  std::optional<Name> name_in(evaluator::Module& module, const Value& object);
  Name import_name(const std::string& module, const std::string& name, const Value& object);
  bool claim(const std::string& name, const std::string& meaning);
  std::string subject_name(std::uint32_t object = 0) const;  // One that the module does not use.
  Name own_name(const std::string& text) const;

  evaluator::Program& program_;
  evaluator::Module& home_;
  bool imports_all_;
  std::uint32_t named_objects_ = 0;  // How many must exist for what was spelled in script().
  std::map<const void*, Name> names_;
  std::map<std::string, std::string> imported_;  // What each name that a seed imports stands for.
};

}  // namespace branchseed::solver
