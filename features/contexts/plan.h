// What a recorder that writes a log must know of a file, beyond Engine::probes().
#pragma once

#include <string>
#include <vector>

#include "engine/survey.h"
#include "features/contexts/lines.h"

namespace branchseed {

struct RecordingPlan {
  FileKeys file;
  std::vector<std::string> dynamic;  // The branches at which only a run can tell an operand.
  secrets::Survey secrets;
};

// The path is one for which Engine::probes() has just answered.
RecordingPlan plan_recording(Engine& engine, const std::string& path, const secrets::Names& names,
                             const Store& store);

}  // namespace branchseed
