#include "engine/secrets/redactor.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <msgpack/object.hpp>
#include <msgpack/unpack.hpp>

#include "engine/secrets/forms.h"

namespace branchseed::secrets {
namespace {

using Node = msgpack::object;
using pools::Tag;

constexpr auto kNowhere = std::string_view::npos;
constexpr std::size_t kLongestName = 64;  // Of a text that is taken for a value's name.

std::span<const Node> parts_of(const Node& node) {
  return std::span(node.via.array.ptr, node.via.array.size).subspan(1);
}

Tag tag_of(const Node& node) { return static_cast<Tag>(node.via.array.ptr->via.u64); }

std::string_view text_of(const Node& node) {
  if (node.type == msgpack::type::STR) return {node.via.str.ptr, node.via.str.size};
  if (node.type == msgpack::type::BIN) return {node.via.bin.ptr, node.via.bin.size};
  const bool wraps_text = node.type == msgpack::type::ARRAY &&
                          (tag_of(node) == Tag::kByteArray || tag_of(node) == Tag::kPattern);
  return wraps_text ? text_of(parts_of(node).front()) : std::string_view();
}

bool is_container(const Node& node) {
  if (node.type != msgpack::type::ARRAY) return false;
  return (tag_of(node) >= Tag::kTuple && tag_of(node) <= Tag::kDict) || tag_of(node) == Tag::kPart;
}

// Such a value gives nothing away, and the solver has use for it.
bool is_blank(const Node& node) {
  if (node.type == msgpack::type::NIL || node.type == msgpack::type::BOOLEAN) return true;
  if (node.type == msgpack::type::ARRAY) return parts_of(node).empty();
  return (node.type == msgpack::type::STR || node.type == msgpack::type::BIN) &&
         text_of(node).empty();
}

// Copies values that the recorder has just packed, so their shape is known to be sound.
class Filter {
 public:
  Filter(const Redactor& redactor, std::string& out, std::set<std::string>& withheld)
      : redactor_(redactor), writer_(out), withheld_(withheld) {}

  void filter(const Node& node, const Reason& reason) {
    if (const Reason why = objection(node, reason)) {
      withheld_.insert(why.name);
      return writer_.open(Tag::kUnknown, 0);
    }
    if (!is_container(node)) return copy(node);
    const std::span<const Node> parts = parts_of(node);
    writer_.open(tag_of(node), parts.size());
    // Headers come as a dict, or as a list of pairs.
    const bool is_pair =
        parts.size() == 2 && (tag_of(node) == Tag::kTuple || tag_of(node) == Tag::kList);
    for (std::size_t i = 0; i < parts.size(); ++i) {
      Reason own = reason;
      if ((is_pair || tag_of(node) == Tag::kDict) && i % 2 == 1) {
        const std::string_view key = text_of(parts[i - 1]);
        // A key that is itself withheld must not come out as the reason.
        if (key.size() <= kLongestName && !objection(parts[i - 1], reason)) {
          own.raise(redactor_.names().reason(key));
        } else if (redactor_.names().judge(key) != Suspicion::kNone) {
          own.raise({Suspicion::kSure, "a key"});
        }
      }
      filter(parts[i], own);
    }
  }

  void copy(const Node& node) {
    switch (node.type) {
      case msgpack::type::BOOLEAN:
        return writer_.boolean(node.via.boolean);
      case msgpack::type::POSITIVE_INTEGER:
      case msgpack::type::NEGATIVE_INTEGER:
        return writer_.integer(node.via.i64);
      case msgpack::type::FLOAT64:
        return writer_.real(node.via.f64);
      case msgpack::type::STR:
        return writer_.str(text_of(node));
      case msgpack::type::BIN:
        return writer_.bytes(text_of(node));
      case msgpack::type::ARRAY:
        writer_.open(tag_of(node), parts_of(node).size());
        for (const Node& part : parts_of(node)) copy(part);
        return;
      default:
        return writer_.none();
    }
  }

 private:
  Reason objection(const Node& node, const Reason& reason) const {
    if (is_blank(node)) return {};
    if (reason.suspicion == Suspicion::kSure) return reason;
    if (reason && looks_like_credential(text_of(node))) return reason;
    return redactor_.inside(text_of(node));
  }

  const Redactor& redactor_;
  pools::ValueWriter writer_;
  std::set<std::string>& withheld_;
};

// The name and the value on either side of a `=` or `:`, as in a query, a header or JSON.
std::pair<std::string_view, std::string_view> assignment_at(std::string_view text, std::size_t at) {
  constexpr std::string_view kPadding = " \t\"'\\";
  std::string_view name = text.substr(0, at);
  name = name.substr(0, name.find_last_not_of(kPadding) + 1);
  const auto start = std::find_if_not(name.rbegin(), name.rend(), [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '_' || c == '-';
  });
  const std::string_view value =
      text.substr(std::min(text.find_first_not_of(kPadding, at + 1), text.size()));
  return {{start.base(), name.end()}, value.substr(0, value.find_first_of("&,;\"'\r\n"))};
}

// Of "user:password@host", at the start of a text or after "//". Empty if there is none.
std::string_view url_password(std::string_view text) {
  constexpr std::array<std::string_view, 5> kSchemes = {"acct", "mailto", "sip", "sips", "xmpp"};
  for (std::size_t at = 0;; at += 2) {
    const std::string_view authority = text.substr(at, text.find_first_of("/ \r\n", at) - at);
    const std::size_t colon = authority.find(':');
    const std::size_t sign = authority.rfind('@');
    const bool is_scheme = at == 0 && std::ranges::count(kSchemes, authority.substr(0, colon)) > 0;
    if (sign != kNowhere && colon < sign && !is_scheme) {
      return authority.substr(colon + 1, sign - colon - 1);
    }
    if (at = text.find("//", at); at == kNowhere) return {};
  }
}

// A parser goes on to cut the URL into parts, which no longer show what they are.
void remember_passwords(const Node& node, Redactor& redactor) {
  if (!is_container(node)) return redactor.remember(url_password(text_of(node)), "password");
  for (const Node& part : parts_of(node)) remember_passwords(part, redactor);
}

}  // namespace

void Redactor::remember(std::string_view text, std::string_view name) {
  if (text.size() < kShortestRememberedSecret) return;
  const auto known = std::ranges::find(remembered_, text, &Secret::text);
  if (known != remembered_.end()) {
    std::rotate(remembered_.begin(), known, known + 1);
    return;
  }
  remembered_.push_front({std::string(text), std::string(name)});
  if (remembered_.size() > kRememberedSecrets) remembered_.pop_back();
}

Reason Redactor::inside(std::string_view text) const {
  for (const Secret& secret : remembered_) {
    if (text.find(secret.text) != kNowhere) return {Suspicion::kSure, secret.name};
  }
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] != '=' && text[at] != ':') continue;
    const auto [name, value] = assignment_at(text, at);
    const Reason reason = value.empty() ? Reason() : names_.reason(name);
    if (reason.suspicion == Suspicion::kSure || (reason && looks_like_credential(value))) {
      return {Suspicion::kSure, looks_like_credential(name) ? "a key" : reason.name};
    }
  }
  return url_password(text).empty() ? Reason() : names_.reason("password");
}

Redacted Redactor::redact(const Exposure& exposure, const pools::Packed& operands,
                          const pools::Packed& arguments) {
  if (names_.empty()) return {operands, arguments, {}};
  Redacted result{.operands = {.count = operands.count}, .arguments = {.count = arguments.count}};
  const auto next = [this](const pools::Packed& values, std::size_t& at) {
    msgpack::object_handle value = msgpack::unpack(values.bytes.data(), values.bytes.size(), at);
    if (values.bytes.find('@') != kNowhere && names_.reason("password")) {
      remember_passwords(value.get(), *this);
    }
    return value;
  };
  Filter of_operands(*this, result.operands.bytes, result.withheld);
  for (std::size_t at = 0; at < operands.bytes.size();) {
    of_operands.filter(next(operands, at).get(), exposure.operands);
  }
  Filter of_arguments(*this, result.arguments.bytes, result.withheld);
  for (std::size_t at = 0; at < arguments.bytes.size();) {
    const msgpack::object_handle name = next(arguments, at);
    Reason reason = names_.reason(text_of(name.get()));
    const auto compared = exposure.parameters.find(text_of(name.get()));
    if (compared != exposure.parameters.end()) reason.raise(compared->second);
    of_arguments.copy(name.get());
    of_arguments.filter(next(arguments, at).get(), reason);
  }
  return result;
}

}  // namespace branchseed::secrets
