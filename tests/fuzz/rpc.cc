// Any bytes from a client, in two pieces, to a server for one small file.
#include <msgpack.hpp>

#include "cli/rpc/conversation.h"
#include "tests/fuzz/target.h"

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace branchseed;
  static rpc::Service service(BRANCHSEED_FUZZ_FOLDER "/desk.py", "");
  const std::string_view bytes = fuzz::as_text(data, size);
  rpc::Conversation conversation(service);
  std::string out;
  for (const std::string_view piece : {bytes.substr(0, size / 2), bytes.substr(size / 2)}) {
    if (!conversation.broken()) conversation.receive(piece);
    while (conversation.answer_next(out)) {
    }
  }
  conversation.end_input(out);
  for (std::size_t at = 0; at < out.size();) {
    const msgpack::object_handle response = msgpack::unpack(out.data(), out.size(), at);
    fuzz::require(response->type == msgpack::type::ARRAY && response->via.array.size == 4,
                  "all that is sent is a response");
  }
  return 0;
}
