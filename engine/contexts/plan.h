// What a recorder that writes a log must know of a file, beyond Engine::probes().
#pragma once

#include <map>
#include <string>
#include <vector>

#include "engine/contexts/lines.h"
#include "engine/secrets/exposure.h"

namespace branchseed {

struct RecordingPlan {
  FileKeys file;
  std::vector<std::string> dynamic;  // The branches at which only a run can tell an operand.
  std::map<std::string, secrets::Exposure> exposures;  // For every pool, by its id.
  std::vector<Probe> secret_reads;                     // The id is the expression's text.
};

// The path is one for which Engine::probes() has just answered.
RecordingPlan plan_recording(Engine& engine, const std::string& path, const secrets::Names& names);

// The list under [tool.branchseed] for the source, else for the current folder, else the default.
// Throws UsageError.
secrets::Names configured_secrets(const Engine& engine);

}  // namespace branchseed
