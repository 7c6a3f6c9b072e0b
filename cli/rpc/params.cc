#include "cli/rpc/params.h"

#include <algorithm>

namespace branchseed::rpc {
namespace {

namespace type = msgpack::type;

// A goal or a branch, as the server sent it. No parameter has either name.
bool is_target(const Node& node) { return member(node, "branch") || member(node, "id"); }

bool is_named(const Node& node) { return node.type == type::MAP && !is_target(node); }

std::string takes(const Names& names) {
  return "the method takes " + (names.empty() ? "none" : listed(names)) + ".";
}

}  // namespace

std::span<const Node> items_of(const Node& node) {
  if (node.type != type::ARRAY) return {};
  return {node.via.array.ptr, node.via.array.size};
}

std::span<const msgpack::object_kv> entries_of(const Node& node) {
  if (node.type != type::MAP) return {};
  return {node.via.map.ptr, node.via.map.size};
}

std::optional<std::string_view> text_of(const Node& node) {
  if (node.type == type::STR) return std::string_view(node.via.str.ptr, node.via.str.size);
  if (node.type == type::BIN) return std::string_view(node.via.bin.ptr, node.via.bin.size);
  return std::nullopt;
}

const Node* member(const Node& map, std::string_view key) {
  for (const auto& [name, value] : entries_of(map)) {
    if (text_of(name) == key && value.type != type::NIL) return &value;
  }
  return nullptr;
}

std::string listed(const Names& names) {
  std::string list;
  for (const std::string_view name : names) (list += list.empty() ? "" : ", ") += name;
  return list;
}

Param::Param(std::string_view name, const Node* node)
    : name_(name), node_(node && node->type != type::NIL ? node : nullptr) {}

const Node& Param::node() const {
  if (!node_) throw Fault{kUsage, quote(name_) + " is missing."};
  return *node_;
}

bool Param::is_map() const { return node().type == type::MAP; }

void Param::refuse(std::string_view wanted) const {
  throw Fault{kUsage, quote(name_) + " must be " + std::string(wanted) + "."};
}

void Param::limit(std::size_t size, std::size_t most, std::string_view unit) const {
  if (size <= most) return;
  throw Fault{kTooLarge, quote(name_) + " has " + std::to_string(size) + ' ' + std::string(unit) +
                             ", and may have " + std::to_string(most) + "."};
}

std::string Param::text(std::size_t most) const {
  const std::optional<std::string_view> text = text_of(node());
  if (!text) refuse("a string");
  limit(text->size(), most, "bytes");
  return std::string(*text);
}

std::string Param::text_or_empty(std::size_t most) const { return node_ ? text(most) : ""; }

bool Param::boolean() const {
  if (node().type != type::BOOLEAN) refuse("true or false");
  return node_->via.boolean;
}

std::size_t Param::count() const {
  constexpr std::uint64_t kPlenty = 1'000'000;  // More than any request can find.
  if (node().type != type::POSITIVE_INTEGER || node_->via.u64 == 0) refuse("an integer from 1 up");
  return std::min(node_->via.u64, kPlenty);
}

std::span<const Node> Param::items(std::size_t most) const {
  if (!node_) return {};
  if (node_->type != type::ARRAY) refuse("an array");
  limit(node_->via.array.size, most, "items");
  return items_of(*node_);
}

std::span<const msgpack::object_kv> Param::entries(std::size_t most) const {
  // Lua and PHP spell an empty map as an empty array.
  if (!node_ || (node_->type == type::ARRAY && items_of(*node_).empty())) return {};
  if (!is_map()) refuse("a map");
  limit(node_->via.map.size, most, "entries");
  return entries_of(*node_);
}

std::vector<std::string> Param::code() const {
  std::vector<std::string> texts;
  std::size_t size = 0;
  for (const Node& item : items(kStarts)) {
    if (!text_of(item)) refuse("an array of strings");
    size += texts.emplace_back(*text_of(item)).size();
  }
  limit(size, kCodeBytes, "bytes");
  return texts;
}

Params::Params(const Names& names, const Node& given, const Params* defaults)
    : names_(names), values_(names.size()), defaults_(defaults) {
  const std::span<const Node> items =
      given.type == type::ARRAY ? items_of(given) : std::span(&given, given.type != type::NIL);
  if (items.size() == 1 && is_named(items.front())) {
    for (const auto& [key, value] : entries_of(items.front())) {
      const std::optional<std::string_view> name = text_of(key);
      if (!name) throw Fault{kUsage, "A parameter's name must be a string."};
      const auto found = std::ranges::find(names, *name);
      if (found == names.end()) {
        throw Fault{kUsage, "There is no parameter " + quote(*name) + "; " + takes(names)};
      }
      values_[found - names.begin()] = &value;
    }
    return;
  }
  if (items.size() > names.size()) {
    throw Fault{kUsage, "There are too many parameters; " + takes(names)};
  }
  for (std::size_t i = 0; i < items.size(); ++i) values_[i] = &items[i];
}

Param Params::operator[](std::string_view name) const {
  const auto found = std::ranges::find(names_, name);
  const Param own(name, found == names_.end() ? nullptr : values_[found - names_.begin()]);
  return own || !defaults_ ? own : (*defaults_)[name];
}

}  // namespace branchseed::rpc
