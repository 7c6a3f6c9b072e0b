// io.StringIO and io.BytesIO.
#include <algorithm>

#include "evaluator/library/arguments.h"
#include "evaluator/library/objects.h"
#include "evaluator/library/registry.h"

namespace branchseed::library {
namespace {

// A negative limit is none.
std::size_t limit_argument(const Value& limit) {
  return given(limit) ? static_cast<std::size_t>(size_argument(limit)) : Text::npos;
}

Value make_text_stream(const Arguments& arguments) {
  const auto [initial, newline] = parameters<0>(arguments, {"initial_value", "newline"});
  if (newline.known() && !same(newline, Value::str("\n"))) unsupported("translating newlines");
  return make<Stream>(Kind::kStr, given(initial) ? str_argument(initial) : U"");
}

Value make_bytes_stream(const Arguments& arguments) {
  const auto [initial] = parameters<0>(arguments, {"initial_bytes"});
  return make<Stream>(Kind::kBytes, given(initial) ? bytes_argument(initial) : U"");
}

// Each of these takes the arguments that follow the receiver.
using Method = Value (*)(Stream&, const Arguments&);

template <Kind K, Method F>
Value on_stream(const Arguments& arguments) {
  const Value& self = variadic({arguments.positional, {}}, 1)[0];
  auto& stream = receiver<Stream>(self);
  if (stream.kind != K) wrong_type(self, "the method's own type");
  const Value result = F(stream, {arguments.positional.subspan(1), arguments.keywords});
  return result.known() ? result : self;
}

template <bool OneLine>
Value read(Stream& stream, const Arguments& arguments) {
  const std::size_t limit = limit_argument(positional<0, 1>(arguments)[0]);
  const std::size_t from = stream.tell();
  TextView part = TextView(stream.content).substr(std::min(from, stream.content.size()), limit);
  if (const std::size_t end = OneLine ? part.find('\n') : Text::npos; end != Text::npos) {
    part = part.substr(0, end + 1);
  }
  stream.position = from + part.size();
  return Value::text(stream.kind, Text(part));
}

Value read_lines(Stream& stream, const Arguments& arguments) {
  if (given(positional<0, 1>(arguments)[0])) unsupported("a hint for readlines()");
  Value lines = Value::list({});
  while (auto line = stream.next()) lines.items().push_back(std::move(*line));
  return lines;
}

Value write(Stream& stream, const Arguments& arguments) {
  const auto [data] = positional<1>(arguments);
  if (stream.kind == Kind::kBytes) stream.check_open();
  const Text& text = stream.kind == Kind::kStr ? str_argument(data) : bytes_argument(data);
  const std::size_t from = stream.tell();
  if (text.empty()) return size_value(0);
  check_length(from + text.size());
  stream.content.resize(std::max(stream.content.size(), from));
  stream.content.replace(from, text.size(), text);
  stream.position = from + text.size();
  return size_value(text.size());
}

Value seek(Stream& stream, const Arguments& arguments) {
  const auto [distance, origin] = positional<1, 2>(arguments);
  const std::int64_t offset = size_argument(distance);
  const int whence = origin.known() ? c_int_argument(origin) : 0;
  stream.check_open();
  if (whence < 0 || whence > 2 || (whence == 0 && offset < 0)) fail("ValueError", "no such place");
  if (stream.kind == Kind::kStr && whence != 0 && offset != 0) {
    fail("OSError", "a text stream takes no relative offset");
  }
  const std::size_t base = whence == 0 ? 0 : whence == 1 ? stream.tell() : stream.content.size();
  if (offset > 0) check_length(static_cast<std::size_t>(offset));
  stream.position = std::max<std::int64_t>(static_cast<std::int64_t>(base) + offset, 0);
  return size_value(*stream.position);
}

Value truncate(Stream& stream, const Arguments& arguments) {
  const auto [length] = positional<0, 1>(arguments);
  const auto size =
      given(length) ? size_argument(length) : static_cast<std::int64_t>(stream.tell());
  stream.check_open();
  if (size < 0) fail("ValueError", "the size is negative");
  stream.content.resize(std::min(stream.content.size(), static_cast<std::size_t>(size)));
  return Value::integer(size);
}

Value tell(Stream& stream, const Arguments& arguments) {
  positional<0>(arguments);
  return size_value(stream.tell());
}

Value content(Stream& stream, const Arguments& arguments) {
  positional<0>(arguments);
  stream.check_open();
  return Value::text(stream.kind, stream.content);
}

template <bool Answer>
Value ability(Stream& stream, const Arguments& arguments) {
  positional<0>(arguments);
  stream.check_open();
  return Value::boolean(Answer);
}

Value flush(Stream& stream, const Arguments& arguments) {
  positional<0>(arguments);
  if (stream.kind == Kind::kBytes) stream.check_open();
  return Value::none();
}

// The unknown stands for the stream itself.
Value enter(Stream& stream, const Arguments& arguments) {
  positional<0>(arguments);
  stream.check_open();
  return {};
}

Value leave(Stream& stream, const Arguments& arguments) {
  variadic(arguments, 0);
  stream.closed = true;
  return Value::none();
}

Value close(Stream& stream, const Arguments& arguments) {
  positional<0>(arguments);
  return leave(stream, arguments);
}

Value is_closed(Stream& stream, const Arguments& /*arguments*/) {
  return Value::boolean(stream.closed);
}

// clang-format off
#define BRANCHSEED_STREAM_METHOD(name, function, use)                \
  {"io.StringIO." name, on_stream<Kind::kStr, function>, Use::use},  \
  {"io.BytesIO." name, on_stream<Kind::kBytes, function>, Use::use}
// clang-format on

constexpr Primitive kPrimitives[] = {
    {"io.StringIO", make_text_stream},
    {"io.BytesIO", make_bytes_stream},
    BRANCHSEED_STREAM_METHOD("read", read<false>, kMutator),
    BRANCHSEED_STREAM_METHOD("readline", read<true>, kMutator),
    BRANCHSEED_STREAM_METHOD("readlines", read_lines, kMutator),
    BRANCHSEED_STREAM_METHOD("write", write, kMutator),
    BRANCHSEED_STREAM_METHOD("seek", seek, kMutator),
    BRANCHSEED_STREAM_METHOD("truncate", truncate, kMutator),
    BRANCHSEED_STREAM_METHOD("close", close, kMutator),
    BRANCHSEED_STREAM_METHOD("__exit__", leave, kMutator),
    BRANCHSEED_STREAM_METHOD("__enter__", enter, kFunction),
    BRANCHSEED_STREAM_METHOD("tell", tell, kFunction),
    BRANCHSEED_STREAM_METHOD("getvalue", content, kFunction),
    BRANCHSEED_STREAM_METHOD("flush", flush, kFunction),
    BRANCHSEED_STREAM_METHOD("readable", ability<true>, kFunction),
    BRANCHSEED_STREAM_METHOD("writable", ability<true>, kFunction),
    BRANCHSEED_STREAM_METHOD("seekable", ability<true>, kFunction),
    BRANCHSEED_STREAM_METHOD("isatty", ability<false>, kFunction),
    BRANCHSEED_STREAM_METHOD("closed", is_closed, kProperty),
};

}  // namespace

Primitives stream_primitives() { return kPrimitives; }

}  // namespace branchseed::library
