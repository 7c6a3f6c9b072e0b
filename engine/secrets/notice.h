// Tells a user who gets no sure seed that a value was withheld on the way.
#pragma once

#include "solver/seeder.h"

namespace branchseed::secrets {

// Adds to the reply's reason, or to the `why` of each seed that is not checked.
void mention_withheld(const Target& target, const pools::DynamicPools& recorded, SeedReply& reply);

}  // namespace branchseed::secrets
