// The exposure of each pool of one file of the source.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "engine/engine.h"
#include "engine/secrets/exposure.h"
#include "engine/store/store.h"

namespace branchseed::secrets {

struct Survey {
  std::map<std::string, Exposure> pools;  // By a branch's id or a global's key.
  std::vector<Probe> reads;               // Of secrets, by name. The id is the expression's text.
};

// What takes parsing is kept in the store's cache.
Survey survey(Analysis& analysis, const std::string& file, const Names& names, Moment moment,
              const Store& store);

}  // namespace branchseed::secrets
