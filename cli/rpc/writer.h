// Results as msgpack: the commands' JSON, in another spelling.
#pragma once

#include <algorithm>
#include <concepts>
#include <string>
#include <string_view>

#include "engine/fields.h"
#include "pools/log.h"
#include "value/characters.h"

namespace branchseed::rpc {

class Writer {
 public:
  explicit Writer(std::string& out) : out_(out), scalars_(out) {}

  std::size_t size() const { return out_.size(); }

  void packed(std::string_view bytes) { out_ += bytes; }  // What another Writer has written.

  void nil() { scalars_.none(); }
  // That many values follow, or names and values.
  void array(std::size_t size) { scalars_.array(size); }
  void map(std::size_t size) { scalars_.map(size); }
  // Bytes that are not UTF-8 become U+FFFD, since a strict client would give up on the stream.
  void text(std::string_view text) {
    if (ascii::holds_all(text)) return scalars_.str(text);
    Text points = from_utf8(text);
    std::ranges::replace_if(points, is_surrogate, U'\uFFFD');
    scalars_.str(to_utf8(points));
  }

  template <class T>
  void write(const T& value) {
    if constexpr (std::same_as<T, bool>) {
      scalars_.boolean(value);
    } else if constexpr (std::same_as<T, std::nullptr_t>) {
      nil();
    } else if constexpr (std::same_as<T, Surrounding::Data>) {
      std::visit([this](const auto& data) { this->write(data); }, value);
    } else if constexpr (std::integral<T>) {
      scalars_.integer(static_cast<std::int64_t>(value));
    } else if constexpr (std::floating_point<T>) {
      scalars_.real(value);
    } else if constexpr (std::convertible_to<T, std::string_view>) {
      text(value);
    } else if constexpr (std::same_as<T, NamedTexts>) {
      map(value.size());
      for (const auto& [name, item] : value) field(name, item);
    } else if constexpr (std::ranges::sized_range<T>) {
      array(value.size());
      for (const auto& item : value) write(item);
    } else {
      std::size_t fields = 0;
      each_field(value, [&](std::string_view, const auto&) { ++fields; });
      map(fields);
      each_field(value,
                 [this](std::string_view name, const auto& item) { this->field(name, item); });
    }
  }

  void field(std::string_view name, const auto& value) {
    text(name);
    write(value);
  }

 private:
  std::string& out_;
  pools::ValueWriter scalars_;
};

}  // namespace branchseed::rpc
