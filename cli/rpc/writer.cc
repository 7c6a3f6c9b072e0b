#include "cli/rpc/writer.h"

#include <algorithm>

#include "value/characters.h"

namespace branchseed::rpc {

void Writer::text(std::string_view text) {
  if (ascii::holds_all(text)) return scalars_.str(text);
  Text points = from_utf8(text);
  std::ranges::replace_if(points, is_surrogate, U'\uFFFD');
  scalars_.str(to_utf8(points));
}

}  // namespace branchseed::rpc
