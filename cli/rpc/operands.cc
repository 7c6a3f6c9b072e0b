#include "cli/rpc/operands.h"

#include <algorithm>

#include "engine/analysis.h"
#include "engine/screen.h"
#include "pools/log.h"
#include "value/capacity.h"

namespace branchseed::rpc {
namespace {

namespace type = msgpack::type;
using pools::Tag;

// Writes one value in the log's format.
class Transcriber {
 public:
  explicit Transcriber(pools::Packed& packed) : writer_(packed.bytes) { ++packed.count; }

  void name(const Node& node) {
    if (!text_of(node)) throw Fault{kUsage, "An argument's name must be a string."};
    writer_.str(Param("name", &node).text());
  }

  // A dict's key cannot be a list, so there an array stands for a tuple.
  void value(const Node& node, std::size_t depth = 0, Tag sequence = Tag::kList) {
    switch (node.type) {
      case type::NIL:
        return writer_.none();
      case type::BOOLEAN:
        return writer_.boolean(node.via.boolean);
      case type::NEGATIVE_INTEGER:
        return writer_.integer(node.via.i64);
      case type::POSITIVE_INTEGER:
        if (node.via.u64 <= INT64_MAX) return writer_.integer(node.via.i64);
        writer_.open(Tag::kBigInt, 1);
        return writer_.str(Int::parse(std::to_string(node.via.u64))->to_string(16));
      case type::FLOAT32:
      case type::FLOAT64:
        return writer_.real(node.via.f64);
      case type::STR:
        if (from_utf8(*text_of(node)).size() > capacity::kRecordedLength) break;
        return writer_.str(*text_of(node));
      case type::BIN:
        if (node.via.bin.size > capacity::kRecordedLength) break;
        return writer_.bytes(*text_of(node));
      case type::ARRAY:
        if (depth == capacity::kRecordedDepth) break;
        for (const Node& item : open(sequence, items_of(node), 1)) value(item, depth + 1, sequence);
        return;
      case type::MAP:
        if (depth == capacity::kRecordedDepth) break;
        for (const auto& [key, item] : open(Tag::kDict, entries_of(node), 2)) {
          value(key, depth + 1, Tag::kTuple);
          value(item, depth + 1);
        }
        return;
      default:
        break;
    }
    writer_.open(Tag::kUnknown, 0);
  }

 private:
  // Returns the items that are kept, each of which has `width` values.
  template <class Item>
  std::span<Item> open(Tag tag, std::span<Item> items, std::size_t width) {
    const std::size_t room = std::min(capacity::kRecordedItems, left_ / width);
    if (items.size() > room) {
      writer_.open(Tag::kPart, 1);
      items = items.first(room);
    }
    writer_.open(tag, items.size() * width);
    left_ -= items.size() * width;
    return items;
  }

  pools::ValueWriter writer_;
  std::size_t left_ = capacity::kRecordedValues;
};

}  // namespace

void add_sighting(Engine& engine, std::string_view target, const Sighting& sighting) {
  pools::Packed operands;
  for (const Node& operand : sighting.operands) Transcriber(operands).value(operand);
  pools::Packed arguments;
  for (const auto& [name, value] : sighting.arguments) {
    Transcriber argument(arguments);
    argument.name(name);
    argument.value(value);
  }
  std::string record;
  engine.read(Engine::Look::kIfDue, [&](Analysis& analysis) {
    const pools::Event event = analysis.event_at(target, sighting.outcome);
    const secrets::Redacted safe = analysis.screen().redact(
        analysis.aim(target).file, std::string(event.branch), operands, arguments);
    pools::append_observation(record, event, safe.operands, safe.arguments);
    for (const std::string& name : safe.withheld) {
      pools::append_withheld(record, event.branch, name, event.context);
    }
  });
  engine.observe(record, sighting.start);
}

}  // namespace branchseed::rpc
