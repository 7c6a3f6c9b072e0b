#include "engine/store/needed_records.h"

#include <algorithm>
#include <msgpack/object.hpp>
#include <msgpack/unpack.hpp>
#include <span>

#include "pools/log_frame.h"

namespace branchseed::store {
namespace {

using pools::RecordType;

std::span<const msgpack::object> items_of(const msgpack::object& array) {
  return {array.via.array.ptr, array.via.array.size};
}

bool has_later_tag(const msgpack::object& value) {
  if (value.type != msgpack::type::ARRAY || value.via.array.size == 0) return false;
  const std::span parts = items_of(value);
  return parts[0].via.u64 > static_cast<std::uint64_t>(pools::Tag::kRecord) ||
         std::ranges::any_of(parts.subspan(1), has_later_tag);
}

// Whether this release understands all of a record that it has read, and so can judge its worth.
bool is_understood(const pools::Record& record) {
  constexpr std::size_t kCommonFields = 4;
  constexpr std::size_t kObservationFields = 7;
  const std::string_view payload = record.bytes.substr(pools::kPayloadAt);
  const msgpack::object_handle parsed = msgpack::unpack(payload.data(), payload.size());
  const std::span fields = items_of(parsed.get());
  const std::size_t plain = fields.size() - (record.event.stamp.file.empty() ? 0 : 1);
  if (record.type != RecordType::kObservation) return plain == kCommonFields;
  const std::span arguments(fields[6].via.map.ptr, fields[6].via.map.size);
  return plain == kObservationFields && std::ranges::none_of(items_of(fields[5]), has_later_tag) &&
         std::ranges::none_of(arguments, has_later_tag, &msgpack::object_kv::val);
}

}  // namespace

bool NeededRecords::add(const pools::Record& record) {
  const pools::Event& event = record.event;
  if (record.type == RecordType::kCall) {
    if (pools::DynamicPools unused; pools::read_log(record.bytes, unused).damaged > 0) return false;
    auto& calls = calls_[{std::string(event.context), std::string(event.branch)}];
    calls.emplace(record.bytes.size(), record.bytes);
    if (calls.size() > pools::kCallsPerBranch) calls.erase(std::prev(calls.end()));
    return true;
  }
  Context& context =
      contexts_[{std::string(event.context), std::string(event.stamp.file), event.stamp.code}];
  const std::uint64_t version = context.pools.version(event.branch);
  if (pools::read_log(record.bytes, context.pools).damaged > 0) return false;

  const bool timed = record.type == RecordType::kObservation && event.time != 0;
  const bool summed_up = record.type == RecordType::kOutcome || record.type == RecordType::kLines;
  if (!(timed || summed_up) || !is_understood(record)) {
    verbatim_.emplace(record.bytes);
    return true;
  }
  if (record.type == RecordType::kLines) return true;

  Observations& held = context.branches[std::string(event.branch)];
  if (!timed || context.pools.version(event.branch) == version) return true;
  held[{event.time, event.outcome}].emplace(record.bytes);
  const std::span pool = context.pools.of(event.branch);
  std::erase_if(held, [&](const auto& entry) {
    return std::ranges::none_of(pool, [&](const pools::Observation& seen) {
      return Moment(seen.time, seen.outcome) == entry.first;
    });
  });
  return true;
}

void NeededRecords::for_each(const std::function<void(std::string_view)>& visit) const {
  for (const auto& [key, context] : contexts_) {
    const auto& [name, stamped, code] = key;
    for (const auto& [id, held] : context.branches) {
      for (const auto& [moment, records] : held) {
        for (const std::string& record : records) visit(record);
      }
      for (const bool outcome : {false, true}) {
        const auto shows_it = [&](const auto& entry) { return entry.first.second == outcome; };
        if (!context.pools.taken(id, outcome)) continue;
        if (std::ranges::any_of(held, shows_it)) continue;
        std::string record;
        pools::append_outcome(
            record, {.branch = id, .outcome = outcome, .context = name, .stamp = {stamped, code}});
        visit(record);
      }
    }
    for (const auto& [file, lines] : context.pools.lines(name)) {
      std::string record;
      pools::append_lines(record, file, lines, name);
      visit(record);
    }
  }
  for (const auto& [key, calls] : calls_) {
    for (const auto& [size, record] : calls) visit(record);
  }
  for (const std::string& record : verbatim_) visit(record);
}

}  // namespace branchseed::store
