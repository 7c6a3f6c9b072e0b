// Decides which parts of an observation are secret: by name, by form and by origin.
#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <unordered_set>
#include <utility>
#include <vector>

#include "engine/secrets/exposure.h"
#include "engine/secrets/origins.h"

namespace branchseed::secrets {

// What matters of a value, whether it is packed for the log or held in a pool.
struct Item {
  enum class Sort : std::uint8_t {
    kBlank,  // None, a boolean, or something empty or unknown: it gives nothing away.
    kText,
    kInteger,
    kSequence,
    kDict,  // Keys and values in turn.
    kBag,   // Any other container.
    kOther,
  };

  Sort sort = Sort::kBlank;
  std::string text;  // An integer's is in decimal.
  std::vector<Item> parts;
  bool withheld = false;
};

struct Items {
  std::vector<Item> operands;
  std::vector<std::pair<std::string, Item>> arguments;
};

using Withheld = std::set<std::string>;  // The names that made a value secret.

class Judge {
 public:
  Judge(Names names, const std::string& source_folder);

  const Names& names() const { return origins_.names(); }
  Origins& origins() { return origins_; }

  // A text that holds this one is withheld from now on, whatever it is called there.
  void remember(std::string_view text, std::string_view name);
  // Grows whenever more is known, so that what was let through might not be any longer.
  std::size_t knowledge() const;

  // Marks the secret items, and remembers those that can be known again.
  Withheld mark(const Exposure& exposure, Items& items);
  // For a test case that a generator made up. Its `password` is none, so this goes only by origin
  // and by the forms of tokens.
  Withheld mark_generated(Items& items);

  // A context's name with `***` for each secret in it.
  std::string masked(std::string_view name) const;

 private:
  class Marking;

  // Texts in which nothing was found. A function's arguments come again with each of its branches.
  struct Harmless {
    std::unordered_set<std::string> texts;
    std::size_t bytes = 0;
    std::size_t knowledge = 0;  // With which they were searched.
  };

  Origins origins_;
  KnownSecrets remembered_;
  Harmless harmless_;
};

}  // namespace branchseed::secrets
