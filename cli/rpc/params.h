// A call's parameters, given by position or by name. Every mistake in them throws Fault.
#pragma once

#include <msgpack/object.hpp>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cli/rpc/protocol.h"

namespace branchseed::rpc {

using Node = msgpack::object;
using Names = std::vector<std::string_view>;

// Empty for a node of another type.
std::span<const Node> items_of(const Node& node);
std::span<const msgpack::object_kv> entries_of(const Node& node);
// Of a str, or of a bin: older libraries have only one type for both.
std::optional<std::string_view> text_of(const Node& node);
// A map's value for the key. Null if there is none, or it is nil.
const Node* member(const Node& map, std::string_view key);

// One parameter, or a part of one. Nil counts as not given.
class Param {
 public:
  Param(std::string_view name, const Node* node);

  explicit operator bool() const { return node_ != nullptr; }
  const Node& node() const;  // It must be given.
  void require() const { node(); }
  bool is_map() const;
  Param operator[](std::string_view key) const { return {key, member(node(), key)}; }

  // Each of these needs it to be given.
  std::string text(std::size_t most = kNameBytes) const;
  bool boolean() const;
  std::size_t count() const;  // From 1 up.

  // These are empty if it is not.
  std::string text_or_empty(std::size_t most = kNameBytes) const;
  std::span<const Node> items(std::size_t most) const;
  std::span<const msgpack::object_kv> entries(std::size_t most) const;
  std::vector<std::string> code() const;  // An array of Python source.

  [[noreturn]] void refuse(std::string_view wanted) const;

 private:
  void limit(std::size_t size, std::size_t most, std::string_view unit) const;

  std::string_view name_;
  const Node* node_;
};

class Params {
 public:
  // `given` is an array of values, a map of them by name, or an array of only that map. A lone
  // target stands for an array of it. What is not given is looked for in `defaults`.
  Params(const Names& names, const Node& given, const Params* defaults = nullptr);

  Param operator[](std::string_view name) const;

 private:
  const Names& names_;
  std::vector<const Node*> values_;
  const Params* defaults_;
};

// "a, b, c".
std::string listed(const Names& names);

}  // namespace branchseed::rpc
