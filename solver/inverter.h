// From a value that a run computed, and the one that it should have, back to edits of the inputs.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "rules/rules.h"
#include "solver/edit.h"
#include "solver/input_factory.h"

namespace branchseed::solver {

// Each answer is a proposal, the cheapest first. Only running it shows whether it works.
class Inverter {
 public:
  Inverter(InputFactory& factory, const Case& test, const Run& run)
      : factory_(factory), test_(test), run_(run) {}

  // If the condition has that outcome already, the answers are the rule's own best values for it.
  Edits flip(const Value& condition, bool outcome);
  Edits mend(const evaluator::Event& fault);
  Edits provoke(const Term& term, const std::vector<Value>& exceptions);

  Edits prepare();  // Calls that change the subject in some way.

  std::size_t work() const { return work_; }

 private:
  Edits push(const Value& present, const Value& wanted);
  Edits push_each(const Value& present, const std::vector<Value>& options,
                  std::string_view kind = {});
  Edits through(const Term& term, const Value& wanted);

  Edits by_rewrites(const Term& term, const std::vector<rules::Rewrite>& rewrites);
  Edits by_substitution(const Value& present, const Value& seen, const Value& wanted);
  Edits at_input(const Term& term, const Value& wanted);
  Edits at_logic(const Term& term, bool wanted);
  Edits at_primitive(const Term& term, const Value& wanted);
  Edits at_chosen(const Term& term);
  Edits at_default(const Term& term, const Value& wanted);
  Edits at_opaque(const Term& term, const Value& wanted);
  Edits at_assumed(const Term& term, const Value& wanted);

  // In inverter_containers.cc.
  Edits by_parts(const Value& present, const Value& wanted);
  Edits by_growth(const Value& present, const Value& wanted);
  Edits at_changed(const Term& term, const Value& wanted);
  Edits at_mapped(const Term& term, const Value& wanted);

  // In inverter_objects.cc.
  Edits at_field(const Term& term, const Value& wanted);
  // The edit that adds a step, given as for the subject, on that object.
  std::optional<Edit> with_step(const Value& object, const Value& step) const;

  // In inverter_types.cc.
  Edits at_type_test(const Term& term, const Value& wanted);
  Edits to_other_type(const Value& present, const Value& excluded);
  Edits retype(const Term& term);

  InputFactory& factory_;
  const Case& test_;
  const Run& run_;
  std::set<const Term*> chosen_;  // Those that have been gone through.
  std::size_t work_ = 0;
  std::size_t depth_ = 0;
};

rules::Step step_of(const Term& term);

}  // namespace branchseed::solver
