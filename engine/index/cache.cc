#include "engine/index/cache.h"

#include <xxhash.h>

#include <algorithm>
#include <msgpack.hpp>
#include <tuple>
#include <type_traits>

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
                    v.choice.reason, v.possible[0], v.possible[1], v.gate.open, v.gate.any_of);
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
  return std::all_of(summary.branches.begin(), summary.branches.end(), [&](const auto& branch) {
    const std::vector<cfg::Outcome>& controls = branch.gate.any_of;
    return branch.choice.pool <= pools::Pool::kBoth &&
           std::all_of(controls.begin(), controls.end(), exists);
  });
}

std::string checksum(const std::string& id_path, std::string_view payload) {
  const std::string key = build_fingerprint() + id_path;
  XXH64_canonical_t sum;
  XXH64_canonicalFromHash(&sum, XXH3_64bits_withSeed(payload.data(), payload.size(),
                                                     XXH3_64bits(key.data(), key.size())));
  return {std::begin(sum.digest), std::end(sum.digest)};
}

std::string cache_name(const std::string& id_path) {
  return "index-" + std::to_string(XXH3_64bits(id_path.data(), id_path.size()));
}

}  // namespace

std::optional<FileSummary> read_summary(const Store& store, const std::string& id_path) {
  const std::optional<std::string> bytes = store.read_cache(cache_name(id_path));
  if (!bytes || bytes->size() < kChecksumBytes) return std::nullopt;
  const std::string_view payload = std::string_view(*bytes).substr(kChecksumBytes);
  if (!bytes->starts_with(checksum(id_path, payload))) return std::nullopt;
  FileSummary summary;
  try {
    const std::size_t most = payload.size();
    const msgpack::unpack_limit limit(most, 0, most, 0, 0, most);
    unpack(msgpack::unpack(payload.data(), payload.size(), nullptr, nullptr, limit).get(), summary);
  } catch (const std::exception&) {
    return std::nullopt;
  }
  if (!is_sound(summary)) return std::nullopt;
  return summary;
}

void write_summary(const Store& store, const std::string& id_path, const FileSummary& summary) {
  if (store.folder().empty()) return;
  msgpack::sbuffer buffer;
  msgpack::packer<msgpack::sbuffer> packer(buffer);
  pack(packer, summary);
  const std::string_view payload(buffer.data(), buffer.size());
  store.write_cache(cache_name(id_path), checksum(id_path, payload).append(payload));
}

}  // namespace branchseed
