// Takes the secrets out of an observation, just before it is written.
#pragma once

#include "engine/secrets/judge.h"
#include "pools/log.h"

namespace branchseed::secrets {

struct Redacted {
  pools::Packed operands;
  pools::Packed arguments;
  Withheld withheld;
};

// The values must have just been packed, so that their shape is known to be sound.
Redacted redact(Judge& judge, const Exposure& exposure, const pools::Packed& operands,
                const pools::Packed& arguments);

}  // namespace branchseed::secrets
