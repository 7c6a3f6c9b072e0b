// Where a file's recorded values could give a secret away, as far as its names tell.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "cfg/cfg.h"
#include "engine/secrets/names.h"

namespace branchseed::secrets {

// Of one pool.
struct Exposure {
  Reason operands;
  // Those that are compared with a secret. What their own names say is not repeated here.
  std::map<std::string, Reason, std::less<>> parameters;
  std::shared_ptr<const std::string> source;  // The file's text: what is in it is no secret.
};

struct Exposures {
  std::map<std::string, Exposure> branches;            // By id. Only those with something to hide.
  std::map<std::string, Reason, std::less<>> globals;  // Those that are assigned from a secret.
  std::vector<std::string> public_globals;  // Named like a `token`, but computed from literals.
  // Expressions that surely name a secret. The recorder knows their values again elsewhere.
  std::vector<ir::Span> reads;
};

// When the values are judged.
enum class Moment : std::uint8_t {
  kRecording,
  kLater,  // The run's environment is gone, so the source must tell what came from there.
};

// False only if find_exposures() would find nothing, and far cheaper than parsing.
bool mentions_secret(std::string_view text, const Names& names, Moment moment);

Exposures find_exposures(const ir::Module& module, const cfg::ModuleGraphs& graphs,
                         const Names& names, Moment moment);

// For a global's pool, by its dotted name.
Reason global_reason(std::string_view dotted, const Exposures& exposures, const Names& names);

}  // namespace branchseed::secrets
