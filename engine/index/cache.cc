#include "engine/index/cache.h"

#include <xxhash.h>

#include <algorithm>
#include <msgpack.hpp>
#include <tuple>
#include <type_traits>

#include "engine/system/interpreter.h"

namespace branchseed {
namespace {

constexpr std::size_t kChecksumBytes = sizeof(XXH64_canonical_t);

// Each type's fields, once for both directions.
template <class T>
auto fields(T& v) {
  using Type = std::remove_const_t<T>;
  if constexpr (std::is_same_v<Type, FileSummary>) {
    return std::tie(v.hash, v.module, v.hints.absolute, v.hints.level, v.lookups, v.functions,
                    v.decisions, v.branches, v.globals, v.problems);
  } else if constexpr (std::is_same_v<Type, GlobalSummary>) {
    return std::tie(v.id, v.begin, v.end);
  } else if constexpr (std::is_same_v<Type, BranchSummary>) {
    return std::tie(v.id, v.function, v.kind, v.site, v.text, v.begin, v.end, v.choice.pool,
                    v.choice.reason, v.exemptions[0], v.exemptions[1], v.gate.open, v.gate.any_of);
  } else if constexpr (std::is_same_v<Type, Outline>) {
    return std::tie(v.hash, v.hints.absolute, v.hints.level, v.units);
  } else if constexpr (std::is_same_v<Type, Unit>) {
    return std::tie(v.kind, v.hash, v.first_line, v.last_line, v.owner, v.names, v.attributes,
                    v.uses, v.needs, v.bases, v.level, v.target, v.arguments);
  } else if constexpr (std::is_same_v<Type, Location>) {
    return std::tie(v.line, v.column, v.offset);
  } else if constexpr (std::is_same_v<Type, Lookup>) {
    return std::tie(v.name, v.found, v.hash);
  } else if constexpr (std::is_same_v<Type, cfg::Outcome>) {
    return std::tie(v.branch, v.value);
  } else {
    return std::tie(v.line, v.message);
  }
}

template <class T>
concept Scalar = std::is_arithmetic_v<T> || std::is_same_v<T, std::string>;
template <class T>
concept List = std::is_same_v<T, std::vector<typename T::value_type>>;

template <class T>
void pack(msgpack::packer<msgpack::sbuffer>& out, const T& value) {
  if constexpr (Scalar<T>) {
    out.pack(value);
  } else if constexpr (std::is_enum_v<T>) {
    out.pack(static_cast<unsigned>(value));
  } else if constexpr (List<T>) {
    out.pack_array(static_cast<std::uint32_t>(value.size()));
    for (const auto& item : value) pack(out, item);
  } else {
    out.pack_array(std::tuple_size_v<decltype(fields(value))>);
    std::apply([&](const auto&... field) { (pack(out, field), ...); }, fields(value));
  }
}

template <class T>
void unpack(const msgpack::object& in, T& value) {
  if constexpr (Scalar<T>) {
    in.convert(value);
  } else if constexpr (std::is_enum_v<T>) {
    value = static_cast<T>(in.as<std::uint8_t>());
  } else {
    if (in.type != msgpack::type::ARRAY) throw msgpack::type_error();
    const msgpack::object* next = in.via.array.ptr;
    if constexpr (List<T>) {
      value.resize(in.via.array.size);
      for (auto& item : value) unpack(*next++, item);
    } else {
      if (in.via.array.size != std::tuple_size_v<decltype(fields(value))>) {
        throw msgpack::type_error();
      }
      std::apply([&](auto&... field) { (unpack(*next++, field), ...); }, fields(value));
    }
  }
}

// A store may come from elsewhere, so what serves as an index is checked even so.
bool is_sound(const FileSummary& summary) {
  const auto exists = [&](cfg::Outcome outcome) {
    return outcome.branch < summary.branches.size();
  };
  return std::ranges::all_of(summary.branches, [&](const BranchSummary& branch) {
    return branch.choice.pool <= pools::Pool::kBoth &&
           std::ranges::max(branch.exemptions) <= pools::Exemption::kPragma &&
           std::ranges::all_of(branch.gate.any_of, exists);
  });
}

bool is_sound(const Outline& outline) {
  const auto exists = [&](std::uint32_t unit) { return unit < outline.units.size(); };
  return std::ranges::all_of(outline.units, [&](const Unit& unit) {
    return (unit.owner == Unit::kNoOwner || exists(unit.owner)) &&
           std::ranges::all_of(unit.needs, exists);
  });
}

// Which outcomes are goals depends on the version of Python.
std::string checksum(const std::string& id_path, std::string_view payload) {
  const std::string key =
      build_fingerprint() + std::to_string(python_minor().value_or(0)) + ' ' + id_path;
  XXH64_canonical_t sum;
  XXH64_canonicalFromHash(&sum, XXH3_64bits_withSeed(payload.data(), payload.size(),
                                                     XXH3_64bits(key.data(), key.size())));
  return {std::begin(sum.digest), std::end(sum.digest)};
}

std::string cache_name(const char* kind, const std::string& id_path) {
  return kind + ('-' + std::to_string(XXH3_64bits(id_path.data(), id_path.size())));
}

template <class T>
std::optional<T> read(const Store& store, const char* kind, const std::string& id_path) {
  const std::optional<std::string> bytes = store.read_cache(cache_name(kind, id_path));
  if (!bytes || bytes->size() < kChecksumBytes) return std::nullopt;
  const std::string_view payload = std::string_view(*bytes).substr(kChecksumBytes);
  if (!bytes->starts_with(checksum(id_path, payload))) return std::nullopt;
  T result;
  try {
    const std::size_t most = payload.size();
    const msgpack::unpack_limit limit(most, 0, most, 0, 0, most);
    unpack(msgpack::unpack(payload.data(), payload.size(), nullptr, nullptr, limit).get(), result);
  } catch (const std::exception&) {
    return std::nullopt;
  }
  if (!is_sound(result)) return std::nullopt;
  return result;
}

template <class T>
void write(const Store& store, const char* kind, const std::string& id_path, const T& value) {
  if (store.folder().empty()) return;
  msgpack::sbuffer buffer;
  msgpack::packer<msgpack::sbuffer> packer(buffer);
  pack(packer, value);
  const std::string_view payload(buffer.data(), buffer.size());
  store.write_cache(cache_name(kind, id_path), checksum(id_path, payload).append(payload));
}

}  // namespace

std::optional<FileSummary> read_summary(const Store& store, const std::string& id_path) {
  return read<FileSummary>(store, "index", id_path);
}

void write_summary(const Store& store, const std::string& id_path, const FileSummary& summary) {
  write(store, "index", id_path, summary);
}

std::optional<Outline> read_outline(const Store& store, const std::string& id_path) {
  return read<Outline>(store, "outline", id_path);
}

void write_outline(const Store& store, const std::string& id_path, const Outline& outline) {
  write(store, "outline", id_path, outline);
}

}  // namespace branchseed
