// io.StringIO and io.BytesIO. A read asks for a stream with other content at its position, and the
// constructor for that content.
#include <algorithm>

#include "evaluator/library/objects.h"
#include "rules/edits.h"
#include "rules/samples.h"
#include "rules/splits.h"
#include "rules/table.h"

namespace branchseed::rules {
namespace {

using library::Stream;

Kind kind_of(const Attempt& a) {
  if (const auto* stream = a[0].as<Stream>()) return stream->kind;
  return a.name().starts_with("io.BytesIO") ? Kind::kBytes : Kind::kStr;
}

void construct(Attempt& a, const Value& wanted) {
  const Kind kind = kind_of(a);
  if (const auto* stream = wanted.as<Stream>()) {
    a.offer(0, Value::text(kind, stream->content));
  } else if (wanted.is_sequence()) {
    a.approach(0, Value::text(kind, as_lines(parts_of(wanted))));
  }
}

// The receiver, with `unread` after what has been read.
Value continued(const Attempt& a, const Text& unread) {
  Stream stream(kind_of(a), {});
  if (const auto* present = a[0].as<Stream>(); present != nullptr && a.method() != "getvalue") {
    stream.position = present->tell();
    stream.content = padded(present->content.substr(0, present->tell()), present->tell());
  }
  stream.content += unread;
  return library::make<Stream>(stream);
}

void read(Attempt& a, const Value& wanted) {
  const Kind kind = kind_of(a);
  if (!wanted.is(kind)) return;
  Text later;
  if (const auto* stream = a[0].as<Stream>()) {
    const std::size_t next = stream->tell() + text_of(a.result()).size();
    later = stream->content.substr(std::min(next, stream->content.size()));
  }
  a.offer(0, continued(a, wanted.text() + later));
  a.offer(0, continued(a, wanted.text()));
  // A line that others follow needs its end.
  if (a.method() == "readline") a.approach(0, continued(a, wanted.text() + U'\n' + later));
}

void read_lines(Attempt& a, const Value& wanted) {
  if (wanted.is_sequence()) a.approach(0, continued(a, as_lines(parts_of(wanted))));
}

void read_json(Attempt& a, const Value& wanted) {
  const Value text = compute("json.dumps", {wanted});
  if (text.is_text()) a.offer(0, continued(a, text.text()));
}

constexpr Rule kRules[] = {
    {"io.StringIO io.BytesIO", construct},
    {"io.*.read io.*.readline io.*.getvalue", read},
    {"io.*.readlines", read_lines},
    {"json.load", read_json},
};

}  // namespace

Rules stream_rules() { return kRules; }

}  // namespace branchseed::rules
