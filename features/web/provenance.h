// Which fields of a request a run's values came from. Only the case's last request counts.
#pragma once

#include <vector>

#include "features/web/message.h"
#include "solver/runner.h"

namespace branchseed::web {

// A field that the application looks up in, or compares with, something that only a run can tell.
struct Reference {
  Field field;
  Value used;            // What the application made of it, such as a header without its "Bearer ".
  bool decides = false;  // Else it only went into code that has no model.
};

class Provenance {
 public:
  Provenance(const solver::Case& test, const solver::Run& run)
      : run_(run), statement_(test.statements.size() - 1) {}

  // The fields that feed the conditions of these events.
  std::vector<Field> fields(std::size_t first_event, std::size_t end_event) const;
  std::vector<Reference> references() const;

 private:
  std::optional<Field> place_of(const Value& value) const;
  void gather(const Value& value, std::vector<Field>& found, int& budget) const;

  const solver::Run& run_;
  std::size_t statement_;
};

}  // namespace branchseed::web
