#include "cli/rpc/conversation.h"

#include <msgpack/unpack.hpp>

#include "cli/rpc/methods.h"

namespace branchseed::rpc {
namespace {

namespace type = msgpack::type;

enum MessageType : std::uint8_t { kRequest = 0, kResponse = 1, kNotification = 2 };

bool is_type(const Node& node, MessageType wanted) {
  return node.type == type::POSITIVE_INTEGER && node.via.u64 == wanted;
}

// The id of a request, as it was packed. Only the message's start need be there, or be sound.
std::string_view id_in(std::string_view message) {
  if (message.empty()) return {};
  const auto first = static_cast<unsigned char>(message.front());
  std::size_t at = first == 0xdd ? 5 : first == 0xdc ? 3 : first >= 0x92 && first <= 0x9f ? 1 : 0;
  if (at == 0 || at >= message.size()) return {};
  const auto next = [&] {
    const msgpack::unpack_limit only_scalars(0, 0, 0, 0, 0, 1);
    return msgpack::unpack(message.data(), message.size(), at, nullptr, nullptr, only_scalars);
  };
  try {
    if (!is_type(next().get(), kRequest)) return {};
    const std::size_t begin = at;
    const type::object_type id = next()->type;
    if (id != type::POSITIVE_INTEGER && id != type::NEGATIVE_INTEGER) return {};
    return message.substr(begin, at - begin);
  } catch (const msgpack::unpack_error&) {
    return {};
  }
}

// The error and the result must follow.
Writer begin_response(std::string_view id, std::string& out) {
  Writer writer(out);
  writer.array(4);
  writer.write(static_cast<int>(kResponse));
  if (id.empty()) writer.nil();
  out += id;
  return writer;
}

void refuse(std::string_view id, const Fault& fault, std::string& out) {
  Writer writer = begin_response(id, out);
  writer.text(fault.text());
  writer.nil();
}

// The framer has seen all that the headers claim, and has bounded it.
msgpack::object_handle decode(std::string_view message) {
  const std::size_t most = message.size();
  try {
    return msgpack::unpack(message.data(), message.size(), nullptr, nullptr,
                           msgpack::unpack_limit(most, most, most, most, most, kMessageDepth));
  } catch (const msgpack::depth_size_overflow&) {
    throw Fault{kTooLarge, "A message may nest " + std::to_string(kMessageDepth) + " levels deep."};
  }
}

Fault too_large() {
  return {kTooLarge, "A message may have " + std::to_string(kMessageBytes >> 20) + " MiB and " +
                         std::to_string(kMessageValues) + " values."};
}

}  // namespace

Conversation::Conversation(Service& service, std::function<bool()> gone)
    : client_(service, std::move(gone)) {}

void Conversation::receive(std::string_view bytes) {
  if (broken_) return;
  framer_.append(bytes);
  // One look at the disk serves all the requests that had arrived before it.
  client_.expect_changes();
}

bool Conversation::answer_next(std::string& out) {
  using enum Frame::Status;
  if (broken_) return false;
  const Frame frame = framer_.next();
  if (frame.status == kIncomplete) return false;
  if (frame.status == kWhole) {
    answer(frame.bytes, out);
  } else {
    const Fault invalid{kMalformed, "The bytes are not msgpack."};
    refuse(id_in(frame.bytes), frame.status == kInvalid ? invalid : too_large(), out);
    broken_ = frame.status != kSkipped;
  }
  return true;
}

void Conversation::end_input(std::string& out) {
  if (!midway()) return;
  refuse(id_in(framer_.start()), {kAbandoned, "The rest of the message did not come."}, out);
}

void Conversation::answer(std::string_view message, std::string& out) {
  const std::string_view id = id_in(message);
  const std::size_t before = out.size();
  bool is_notification = false;
  try {
    const msgpack::object_handle decoded = decode(message);
    const std::span<const Node> parts = items_of(decoded.get());
    is_notification = parts.size() == 3 && is_type(parts[0], kNotification);
    if (!is_notification && (parts.size() != 4 || id.empty())) {
      throw Fault{kMalformed, "Send [0, id, method, params] or [2, method, params]."};
    }
    const std::optional<std::string_view> method = text_of(parts[parts.size() - 2]);
    if (!method) throw Fault{kMalformed, "The method must be a string."};
    const Node& params = parts.back();
    if (params.type != type::ARRAY && params.type != type::MAP && params.type != type::NIL) {
      throw Fault{kMalformed, "The params must be an array or a map."};
    }
    Writer writer = begin_response(id, out);
    writer.nil();
    call(client_, *method, params, writer);
    if (is_notification) out.resize(before);
    client_.release();
  } catch (...) {
    client_.release();
    out.resize(before);
    const Fault fault = current_fault();
    if (is_notification) {
      client_.service().warn("A notification failed: " + fault.message);
    } else {
      refuse(id, fault, out);
    }
  }
  // Any text is valid msgpack, with each letter a message. It must not get an error for each.
  strays_ = is_notification || !id.empty() ? 0 : strays_ + 1;
  broken_ = strays_ == kStrayMessages;
}

std::string error_response(const Fault& fault) {
  std::string out;
  refuse({}, fault, out);
  return out;
}

}  // namespace branchseed::rpc
