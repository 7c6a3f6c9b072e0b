// Cache entries that are believed only in the very file that this user's branchseed wrote. Compiled
// code needs that: anyone can compute a checksum, and a store may come from anyone.
//
// Beside an entry lies its seal, which names the entry's device, its inode, and the instant at
// which that inode last changed. Only the kernel sets these, so a copy, an archive or a checkout
// cannot bring a seal that fits, not even when it is unpacked over this store. Both files must also
// be the user's own, and closed to others.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "engine/store/store.h"

namespace branchseed {

// `subject` says what an entry is about; there is one entry for each. `key` is all that its bytes
// were derived from, apart from branchseed's build.
std::optional<std::string> read_sealed(const Store& store, std::string_view subject,
                                       std::string_view key);
// Does nothing if the store cannot be written. Writers that collide leave at worst no valid entry.
void write_sealed(const Store& store, std::string_view subject, std::string_view key,
                  std::string_view bytes);

}  // namespace branchseed
