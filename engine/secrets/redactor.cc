#include "engine/secrets/redactor.h"

#include <msgpack/object.hpp>
#include <msgpack/unpack.hpp>

namespace branchseed::secrets {
namespace {

using Node = msgpack::object;
using Sort = Item::Sort;
using pools::Tag;

std::span<const Node> parts_of(const Node& node) {
  return std::span(node.via.array.ptr, node.via.array.size).subspan(1);
}

Tag tag_of(const Node& node) { return static_cast<Tag>(node.via.array.ptr->via.u64); }

std::string_view text_of(const Node& node) {
  if (node.type == msgpack::type::STR) return {node.via.str.ptr, node.via.str.size};
  return {node.via.bin.ptr, node.via.bin.size};
}

Item item_of(const Node& node);

Item tagged_item(Tag tag, std::span<const Node> parts) {
  if (parts.empty()) return {};
  if (tag == Tag::kByteArray || tag == Tag::kPattern) return item_of(parts.front());
  if (tag == Tag::kBigInt || tag == Tag::kRange) return {.sort = Sort::kOther};
  if (tag == Tag::kName) return {};
  // An object is judged by its class's name as a value is by its key.
  const bool has_keys = tag == Tag::kDict || tag == Tag::kObject || tag == Tag::kRecord;
  Item item{.sort = has_keys ? Sort::kDict : Sort::kBag};
  if (tag == Tag::kTuple || tag == Tag::kList) item.sort = Sort::kSequence;
  item.parts.reserve(parts.size());
  for (const Node& part : parts) item.parts.push_back(item_of(part));
  return item;
}

Item item_of(const Node& node) {
  switch (node.type) {
    case msgpack::type::POSITIVE_INTEGER:
      return {.sort = Sort::kInteger, .text = std::to_string(node.via.u64)};
    case msgpack::type::STR:
    case msgpack::type::BIN:
      if (text_of(node).empty()) return {};
      return {.sort = Sort::kText, .text = std::string(text_of(node))};
    case msgpack::type::ARRAY:
      return tagged_item(tag_of(node), parts_of(node));
    case msgpack::type::NIL:
    case msgpack::type::BOOLEAN:
      return {};
    default:
      return {.sort = Sort::kOther};
  }
}

void write(const Node& node, const Item& item, pools::ValueWriter& writer) {
  if (item.withheld) return writer.open(Tag::kUnknown, 0);
  switch (node.type) {
    case msgpack::type::BOOLEAN:
      return writer.boolean(node.via.boolean);
    case msgpack::type::POSITIVE_INTEGER:
    case msgpack::type::NEGATIVE_INTEGER:
      return writer.integer(node.via.i64);
    case msgpack::type::FLOAT64:
      return writer.real(node.via.f64);
    case msgpack::type::STR:
      return writer.str(text_of(node));
    case msgpack::type::BIN:
      return writer.bytes(text_of(node));
    case msgpack::type::ARRAY: {
      const std::span<const Node> parts = parts_of(node);
      writer.open(tag_of(node), parts.size());
      for (std::size_t i = 0; i < parts.size(); ++i) {
        write(parts[i], item.parts.empty() ? item : item.parts[i], writer);
      }
      return;
    }
    default:
      return writer.none();
  }
}

std::vector<Node> nodes_of(const pools::Packed& values, msgpack::zone& zone) {
  std::vector<Node> nodes;
  for (std::size_t at = 0; at < values.bytes.size();) {
    nodes.push_back(msgpack::unpack(zone, values.bytes.data(), values.bytes.size(), at));
  }
  return nodes;
}

}  // namespace

Redacted redact(Judge& judge, const Exposure& exposure, const pools::Packed& operands,
                const pools::Packed& arguments) {
  if (judge.names().empty()) return {operands, arguments, {}};
  msgpack::zone zone;
  const std::vector<Node> values = nodes_of(operands, zone);
  const std::vector<Node> pairs = nodes_of(arguments, zone);
  Items items;
  for (const Node& value : values) items.operands.push_back(item_of(value));
  for (std::size_t i = 0; i + 1 < pairs.size(); i += 2) {
    items.arguments.emplace_back(text_of(pairs[i]), item_of(pairs[i + 1]));
  }
  Withheld withheld = judge.mark(exposure, items);
  if (withheld.empty()) return {operands, arguments, {}};

  Redacted result{{.count = operands.count}, {.count = arguments.count}, std::move(withheld)};
  pools::ValueWriter of_operands(result.operands.bytes);
  for (std::size_t i = 0; i < values.size(); ++i) write(values[i], items.operands[i], of_operands);
  pools::ValueWriter of_arguments(result.arguments.bytes);
  for (std::size_t i = 0; i < items.arguments.size(); ++i) {
    of_arguments.str(items.arguments[i].first);
    write(pairs[2 * i + 1], items.arguments[i].second, of_arguments);
  }
  return result;
}

}  // namespace branchseed::secrets
