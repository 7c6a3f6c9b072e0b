// One client's msgpack-RPC: bytes in, bytes out. It knows nothing of sockets or clocks, and throws
// for nothing that a client sends, so a fuzzer can drive it:
//
//   conversation.receive(bytes);
//   while (conversation.answer_next(out)) {}
//   conversation.end_input(out);
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "cli/rpc/framer.h"
#include "cli/rpc/protocol.h"
#include "cli/rpc/service.h"

namespace branchseed::rpc {

class Conversation {
 public:
  // `gone` tells whether long work has become pointless.
  explicit Conversation(Service& service, std::function<bool()> gone = {});

  // Memory is bounded if this is called only after answer_next() has returned false.
  void receive(std::string_view bytes);
  // Handles one message, and appends its response, if any. False if there is none to handle.
  bool answer_next(std::string& out);
  // No more will be received. A message that has only begun gets an error.
  void end_input(std::string& out);

  bool midway() const { return !broken_ && framer_.midway(); }
  // The stream cannot be followed any further. The last response says why.
  bool broken() const { return broken_; }

 private:
  void answer(std::string_view message, std::string& out);

  Client client_;
  Framer framer_;
  std::size_t strays_ = 0;
  bool broken_ = false;
};

// A response to no request in particular.
std::string error_response(const Fault& fault);

}  // namespace branchseed::rpc
