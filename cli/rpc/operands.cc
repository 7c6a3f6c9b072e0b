#include "cli/rpc/operands.h"

#include <algorithm>
#include <optional>

#include "engine/analysis.h"
#include "engine/screen.h"
#include "pools/log.h"
#include "value/capacity.h"

namespace branchseed::rpc {
namespace {

namespace type = msgpack::type;
using pools::Tag;

// An array that starts with an empty ext is the log's value whose tag is the ext's type.
std::optional<Tag> tag_of(const Node& array) {
  const std::span<const Node> items = items_of(array);
  if (items.empty() || items[0].type != type::EXT || items[0].via.ext.size != 0) return {};
  return static_cast<Tag>(items[0].via.ext.type());
}

[[noreturn]] void refuse(Tag tag, const std::string& parts) {
  throw Fault{kUsage, "Ext " + std::to_string(static_cast<int>(tag)) + " must be followed by " +
                          parts + "."};
}

bool is_hexadecimal(const Node& node) {
  std::string_view digits = text_of(node).value_or("");
  if (digits.starts_with('-')) digits.remove_prefix(1);
  return !digits.empty() && digits.find_first_not_of("0123456789abcdefABCDEF") == digits.npos;
}

bool is_integer(const Node& node) {
  return node.type == type::POSITIVE_INTEGER || node.type == type::NEGATIVE_INTEGER ||
         (node.type == type::ARRAY && tag_of(node) == Tag::kBigInt);
}

bool is_container(const Node& node) {
  return node.type == type::MAP || (node.type == type::ARRAY && tag_of(node) != Tag::kPart);
}

// Writes one value in the log's format.
class Transcriber {
 public:
  explicit Transcriber(pools::Packed& packed) : writer_(packed.bytes) { ++packed.count; }

  void name(const Node& node) {
    if (!text_of(node)) throw Fault{kUsage, "An argument's name must be a string."};
    writer_.str(Param("name", &node).text());
  }

  // A dict's key or a set's item cannot be a list, so there an array stands for a tuple.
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
        if (const auto tag = tag_of(node)) {
          return tagged(*tag, items_of(node).subspan(1), depth, sequence);
        }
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
  void tagged(Tag tag, std::span<const Node> parts, std::size_t depth, Tag sequence) {
    switch (tag) {
      case Tag::kBigInt:
        if (parts.size() != 1 || !is_hexadecimal(parts[0])) refuse(tag, "hexadecimal digits");
        if (text_of(parts[0])->size() > capacity::kRecordedLength) break;
        writer_.open(tag, 1);
        return writer_.str(*text_of(parts[0]));
      case Tag::kByteArray:
        if (parts.size() != 1 || parts[0].type != type::BIN) refuse(tag, "one bin");
        if (parts[0].via.bin.size > capacity::kRecordedLength) break;
        return whole(tag, parts);
      case Tag::kRange:
        if (parts.size() != 3 || !std::ranges::all_of(parts, is_integer)) {
          refuse(tag, "three integers");
        }
        return whole(tag, parts);
      case Tag::kPattern:
        if (parts.size() != 2 || !text_of(parts[0]) || !is_integer(parts[1])) {
          refuse(tag, "a pattern and its flags");
        }
        return whole(tag, parts);
      case Tag::kPart:
        if (parts.size() != 1 || !is_container(parts[0])) refuse(tag, "one container");
        writer_.open(tag, 1);
        return value(parts[0], depth, sequence);
      case Tag::kTuple:
      case Tag::kList:
      case Tag::kSet:
      case Tag::kFrozenSet:
        if (depth == capacity::kRecordedDepth) break;
        if (tag == Tag::kSet || tag == Tag::kFrozenSet) sequence = Tag::kTuple;
        for (const Node& item : open(tag, parts, 1)) value(item, depth + 1, sequence);
        return;
      case Tag::kRecord:
        if (parts.size() != 1 || parts[0].type != type::MAP) refuse(tag, "a map of its fields");
        if (depth == capacity::kRecordedDepth) break;
        for (const auto& [key, item] : open(tag, entries_of(parts[0]), 2)) {
          if (!text_of(key)) refuse(tag, "a map of its fields");
          writer_.str(Param("name", &key).text());
          value(item, depth + 1, sequence);
        }
        return;
      default:
        break;
    }
    writer_.open(Tag::kUnknown, 0);
  }

  void whole(Tag tag, std::span<const Node> parts) {
    writer_.open(tag, parts.size());
    for (const Node& part : parts) value(part);
  }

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
