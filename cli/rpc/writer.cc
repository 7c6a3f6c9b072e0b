#include "cli/rpc/writer.h"

#include <algorithm>
#include <msgpack/pack.hpp>
#include "value/characters.h"

namespace branchseed::rpc {
namespace {

struct Sink {
  void write(const char* data, std::size_t size) { out.append(data, size); }
  std::string& out;
};

}  // namespace

void Writer::array(std::size_t size) {
  Sink sink{out_};
  msgpack::packer(sink).pack_array(static_cast<std::uint32_t>(size));
}

void Writer::map(std::size_t size) {
  Sink sink{out_};
  msgpack::packer(sink).pack_map(static_cast<std::uint32_t>(size));
}

void Writer::text(std::string_view text) {
  if (ascii::holds_all(text)) return scalars_.str(text);
  Text points = from_utf8(text);
  std::ranges::replace_if(points, is_surrogate, U'\uFFFD');
  scalars_.str(to_utf8(points));
}

}  // namespace branchseed::rpc
