#include "pools/log.h"

#include <xxhash.h>

#include <bit>
#include <msgpack/adaptor/int.hpp>
#include <msgpack/object.hpp>
#include <msgpack/pack.hpp>
#include <msgpack/unpack.hpp>
#include <optional>
#include <span>

#include "evaluator/library/library.h"
#include "pools/log_frame.h"
#include "value/capacity.h"
#include "value/utf8.h"

namespace branchseed::pools {
namespace {

constexpr char kFloat64 = '\xcb';

// Writing.

struct Appender {
  std::string& out;
  void write(const char* data, std::size_t size) { out.append(data, size); }
};

template <class Write>
void pack(std::string& out, Write write) {
  Appender appender{out};
  msgpack::packer<Appender> packer(appender);
  write(packer);
}

std::uint32_t size32(std::size_t size) { return static_cast<std::uint32_t>(size); }

void append_fixed(std::string& out, char type, std::uint64_t number, int bits) {
  out += type;
  for (int shift = bits - 8; shift >= 0; shift -= 8) out += static_cast<char>(number >> shift);
}

std::string begin_payload(RecordType type, std::uint32_t fields, std::string_view subject) {
  std::string payload;
  ValueWriter writer(payload);
  writer.array(fields);
  writer.integer(static_cast<std::int64_t>(type));
  writer.str(subject);
  return payload;
}

std::string begin_payload(RecordType type, std::uint32_t fields, const Event& event) {
  std::string payload =
      begin_payload(type, fields + (event.stamp.file.empty() ? 0 : 1), event.branch);
  ValueWriter writer(payload);
  writer.boolean(event.outcome);
  writer.str(event.context);
  return payload;
}

void end_payload(std::string& payload, const Stamp& stamp) {
  if (stamp.file.empty()) return;
  pack(payload, [&](auto& packer) { packer.pack_array(2); });
  ValueWriter(payload).str(stamp.file);
  pack(payload, [&](auto& packer) { packer.pack_uint64(stamp.code); });
}

void append_record(std::string& log, std::string_view payload) {
  log += kMark;
  log += static_cast<char>(kLogVersion);
  append_fixed(log, kUint32, XXH32(payload.data(), payload.size(), kLogVersion), 32);
  append_fixed(log, kBin32, payload.size(), 32);
  log += payload;
}

// Reading. Whatever has the wrong shape throws msgpack::type_error.

using Node = msgpack::object;
using Nodes = std::span<const Node>;

void require(bool sound) {
  if (!sound) throw msgpack::type_error();
}

Nodes array_of(const Node& node, std::size_t least) {
  require(node.type == msgpack::type::ARRAY && node.via.array.size >= least);
  return {node.via.array.ptr, node.via.array.size};
}

std::string_view text_of(const Node& node) {
  require(node.type == msgpack::type::STR);
  return {node.via.str.ptr, node.via.str.size};
}

std::uint64_t number_of(const Node& node) {
  require(node.type == msgpack::type::POSITIVE_INTEGER);
  return node.via.u64;
}

Text bytes_of(const Node& node) {
  require(node.type == msgpack::type::BIN);
  return widen({node.via.bin.ptr, node.via.bin.size});
}

Value decode(const Node& node);

std::vector<Value> decode_all(Nodes nodes) {
  std::vector<Value> values;
  for (const Node& node : nodes) values.push_back(decode(node));
  return values;
}

bool usable_as_key(const Value& key) {
  return or_default([&] {
    hash(key);
    return key.known();
  });
}

// An entry whose key was not recorded is left out.
Value decode_table(Value table, Nodes parts) {
  const std::size_t width = table.is(Kind::kDict) ? 2 : 1;
  require(parts.size() % width == 0);
  for (std::size_t i = 0; i < parts.size(); i += width) {
    const Value key = decode(parts[i]);
    if (usable_as_key(key)) {
      table.table().set(key, width == 2 ? decode(parts[i + 1]) : Value::none());
    } else {
      table.guess = true;
    }
  }
  return table;
}

Value decode_tagged(Tag tag, Nodes parts) {
  const auto only = [&]() -> const Node& {
    require(!parts.empty());
    return parts.front();
  };
  switch (tag) {
    case Tag::kBigInt: {
      const std::optional<Int> number = Int::parse(text_of(only()), 16);
      return number ? Value::integer(*number) : Value();
    }
    case Tag::kByteArray:
      return Value::text(Kind::kByteArray, bytes_of(only()));
    case Tag::kTuple:
      return Value::tuple(decode_all(parts));
    case Tag::kRecord: {
      std::vector<Value> items;
      for (std::size_t i = 1; i < parts.size(); i += 2) items.push_back(decode(parts[i]));
      return Value::tuple(std::move(items));
    }
    case Tag::kList:
      return Value::list(decode_all(parts));
    case Tag::kSet:
      return decode_table(Value::collection(Kind::kSet, {}), parts);
    case Tag::kFrozenSet:
      return decode_table(Value::collection(Kind::kFrozenSet, {}), parts);
    case Tag::kDict:
      return decode_table(Value::dict(), parts);
    case Tag::kRange:
    case Tag::kPattern: {
      const std::vector<Value> arguments = decode_all(parts);
      for (const Value& argument : arguments) {
        if (!argument.is_integral() && !argument.is_text()) return {};
      }
      return library::call(tag == Tag::kRange ? "range" : "re.compile", arguments);
    }
    case Tag::kPart: {
      Value part = decode(only());
      part.guess = true;
      return part;
    }
    default:
      return {};
  }
}

Value decode(const Node& node) {
  switch (node.type) {
    case msgpack::type::NIL:
      return Value::none();
    case msgpack::type::BOOLEAN:
      return Value::boolean(node.via.boolean);
    case msgpack::type::POSITIVE_INTEGER:
      require(node.via.u64 <= INT64_MAX);
      return Value::integer(static_cast<std::int64_t>(node.via.u64));
    case msgpack::type::NEGATIVE_INTEGER:
      return Value::integer(node.via.i64);
    case msgpack::type::FLOAT32:
    case msgpack::type::FLOAT64:
      return Value::real(node.via.f64);
    case msgpack::type::STR:
      return Value::str(text_of(node));
    case msgpack::type::BIN:
      return Value::bytes(bytes_of(node));
    default:
      break;
  }
  const Nodes parts = array_of(node, 1);
  const std::uint64_t tag = number_of(parts.front());
  return or_default([&] {
    return tag > UINT8_MAX ? Value() : decode_tagged(static_cast<Tag>(tag), parts.subspan(1));
  });
}

// A field of any other shape is a later release's.
Stamp stamp_in(Nodes rest) {
  if (rest.empty() || rest.front().type != msgpack::type::ARRAY) return {};
  const Nodes parts = array_of(rest.front(), 0);
  const bool fits = parts.size() == 2 && parts[0].type == msgpack::type::STR &&
                    parts[1].type == msgpack::type::POSITIVE_INTEGER;
  return fits ? Stamp{text_of(parts[0]), number_of(parts[1])} : Stamp();
}

Record describe(std::string_view bytes, const Node& payload) {
  Record record{.bytes = bytes};
  const Nodes fields = array_of(payload, 1);
  const std::uint64_t type = number_of(fields.front());
  if (type > static_cast<std::uint64_t>(RecordType::kCall)) {
    if (fields.size() > 3 && fields[3].type == msgpack::type::STR) {
      record.event.context = text_of(fields[3]);
    }
    return record;
  }
  record.type = static_cast<RecordType>(type);
  const std::size_t required = record.type == RecordType::kObservation ? 7 : 4;
  require(fields.size() >= required);
  record.event = {.branch = text_of(fields[1]), .context = text_of(fields[3])};
  if (record.type == RecordType::kOutcome || record.type == RecordType::kObservation) {
    require(fields[2].type == msgpack::type::BOOLEAN);
    record.event.outcome = fields[2].via.boolean;
    record.event.stamp = stamp_in(fields.subspan(required));
  }
  if (record.type == RecordType::kObservation) record.event.time = number_of(fields[4]);
  return record;
}

Observation observation_of(const Event& event, Nodes fields, std::string_view start) {
  Observation observation{.outcome = event.outcome,
                          .operands = decode_all(array_of(fields[5], 0)),
                          .context = std::string(event.context),
                          .start = std::string(start),
                          .time = event.time};
  require(fields[6].type == msgpack::type::MAP);
  for (const auto& [name, value] : std::span(fields[6].via.map.ptr, fields[6].via.map.size)) {
    observation.arguments.emplace_back(text_of(name), decode(value));
  }
  return observation;
}

std::vector<LineKey> line_keys_of(const Node& node) {
  std::vector<LineKey> lines;
  for (const Node& line : array_of(node, 0)) {
    require(number_of(line) <= UINT32_MAX);
    lines.push_back(static_cast<LineKey>(number_of(line)));
  }
  return lines;
}

void repack(const Node& node, ValueWriter& writer) {
  if (node.type == msgpack::type::STR) return writer.str(text_of(node));
  if (node.type == msgpack::type::BIN) return writer.bytes({node.via.bin.ptr, node.via.bin.size});
  if (node.type == msgpack::type::NIL) return writer.none();
  if (node.type == msgpack::type::BOOLEAN) return writer.boolean(node.via.boolean);
  if (node.type == msgpack::type::FLOAT64) return writer.real(node.via.f64);
  if (node.type != msgpack::type::ARRAY) return writer.integer(node.as<std::int64_t>());
  const Nodes parts = array_of(node, 1);
  const std::uint64_t tag = number_of(parts.front());
  if (tag > static_cast<std::uint64_t>(Tag::kRecord)) return writer.open(Tag::kUnknown, 0);
  writer.open(static_cast<Tag>(tag), parts.size() - 1);
  for (const Node& part : parts.subspan(1)) repack(part, writer);
}

Call call_of(Nodes fields) {
  require(fields.size() > 4 && fields[4].type == msgpack::type::MAP);
  const Nodes function = array_of(fields[2], 2);
  Call call{std::string(text_of(function[0])), std::string(text_of(function[1]))};
  ValueWriter writer(call.arguments.bytes);
  for (const auto& [name, value] : std::span(fields[4].via.map.ptr, fields[4].via.map.size)) {
    writer.str(text_of(name));
    repack(value, writer);
    ++call.arguments.count;
  }
  return call;
}

Tree tree_of(const Node& node) {
  if (node.type != msgpack::type::ARRAY) return {decode(node)};
  const Nodes parts = array_of(node, 1);
  Tree tree{.tag = static_cast<Tag>(number_of(parts.front()))};
  bool is_plain = tree.tag < Tag::kName;
  for (const Node& part : parts.subspan(1)) {
    is_plain &= tree.parts.emplace_back(tree_of(part)).tag == Tag::kUnknown;
  }
  try {
    return is_plain ? Tree{decode(node)} : tree;
  } catch (const msgpack::type_error&) {
    return {};
  }
}

void apply(const Record& record, Nodes fields, DynamicPools& pools, std::string_view start,
           const Judge& judge) {
  const Event& event = record.event;
  const auto is_stale = [&] { return judge && !judge(event); };
  switch (record.type) {
    case RecordType::kOutcome:
      if (is_stale()) return pools.mark_stale(event.branch, event.outcome, event.context);
      return pools.mark_taken(event.branch, event.outcome, event.context);
    case RecordType::kObservation: {
      Observation observation = observation_of(event, fields, start);
      observation.stale = is_stale();
      pools.add(event.branch, std::move(observation));
      return;
    }
    case RecordType::kLines:
      return pools.mark_executed(event.branch, line_keys_of(fields[2]), event.context);
    case RecordType::kWithheld:
      return pools.mark_withheld(event.branch, text_of(fields[2]));
    case RecordType::kCall:
      return pools.add(event.branch, call_of(fields));
    case RecordType::kOther:
      return;
  }
}

using Visit = std::function<void(const Record&, Nodes)>;

bool visit_record(std::string_view bytes, const Visit& visit) {
  const std::string_view payload = bytes.substr(kPayloadAt);
  // No part can be longer than the payload, whatever it claims.
  const std::size_t most = payload.size();
  const msgpack::unpack_limit limit(most, most, most, most, most, capacity::kValueDepth);
  try {
    const msgpack::object_handle parsed =
        msgpack::unpack(payload.data(), payload.size(), nullptr, nullptr, limit);
    visit(describe(bytes, parsed.get()), array_of(parsed.get(), 1));
    return true;
  } catch (const msgpack::unpack_error&) {
    return false;
  } catch (const msgpack::type_error&) {
    return false;
  }
}

LogReport visit_log(std::string_view log, const Visit& visit) {
  LogReport report;
  FrameFinder finder(log);
  while (const std::optional<Frame> frame = finder.next()) {
    if (frame->version > kLogVersion) {
      report.newer_version = frame->version;
      break;
    }
    if (frame->at != report.consumed) ++report.damaged;
    ++(visit_record(frame->bytes, visit) ? report.records : report.damaged);
    report.consumed = frame->at + frame->bytes.size();
  }
  return report;
}

}  // namespace

void ValueWriter::none() {
  pack(out_, [](auto& packer) { packer.pack_nil(); });
}

void ValueWriter::boolean(bool value) {
  pack(out_, [&](auto& packer) { value ? packer.pack_true() : packer.pack_false(); });
}

void ValueWriter::integer(std::int64_t value) {
  pack(out_, [&](auto& packer) { packer.pack_int64(value); });
}

// Some releases of msgpack-c pack a whole float as an integer, and 1.0 is not the seed 1.
void ValueWriter::real(double value) {
  append_fixed(out_, kFloat64, std::bit_cast<std::uint64_t>(value), 64);
}

void ValueWriter::str(std::string_view utf8) {
  pack(out_, [&](auto& packer) { packer.pack_str(size32(utf8.size())); });
  out_ += utf8;
}

void ValueWriter::bytes(std::string_view bytes) {
  pack(out_, [&](auto& packer) { packer.pack_bin(size32(bytes.size())); });
  out_ += bytes;
}

void ValueWriter::array(std::size_t size) {
  pack(out_, [&](auto& packer) { packer.pack_array(size32(size)); });
}

void ValueWriter::map(std::size_t size) {
  pack(out_, [&](auto& packer) { packer.pack_map(size32(size)); });
}

void ValueWriter::open(Tag tag, std::size_t parts) {
  array(parts + 1);
  integer(static_cast<std::int64_t>(tag));
}

std::vector<Value> unpack(const Packed& values) {
  std::vector<Value> unpacked;
  for (std::size_t at = 0; at < values.bytes.size();) {
    unpacked.push_back(decode(msgpack::unpack(values.bytes.data(), values.bytes.size(), at).get()));
  }
  return unpacked;
}

std::vector<Tree> unpack_trees(const Packed& values) {
  std::vector<Tree> trees;
  for (std::size_t at = 0; at < values.bytes.size();) {
    trees.push_back(tree_of(msgpack::unpack(values.bytes.data(), values.bytes.size(), at).get()));
  }
  return trees;
}

void append_outcome(std::string& log, const Event& event) {
  std::string payload = begin_payload(RecordType::kOutcome, 4, event);
  end_payload(payload, event.stamp);
  append_record(log, payload);
}

void append_observation(std::string& log, const Event& event, const Packed& operands,
                        const Packed& arguments) {
  std::string payload = begin_payload(RecordType::kObservation, 7, event);
  pack(payload, [&](auto& packer) { packer.pack_uint64(event.time).pack_array(operands.count); });
  payload += operands.bytes;
  pack(payload, [&](auto& packer) { packer.pack_map(arguments.count); });
  payload += arguments.bytes;
  end_payload(payload, event.stamp);
  append_record(log, payload);
}

void append_lines(std::string& log, std::string_view file, std::span<const LineKey> lines,
                  std::string_view context) {
  std::string payload = begin_payload(RecordType::kLines, 4, file);
  pack(payload, [&](auto& packer) {
    packer.pack_array(size32(lines.size()));
    for (const LineKey line : lines) packer.pack_uint32(line);
  });
  ValueWriter(payload).str(context);
  append_record(log, payload);
}

void append_withheld(std::string& log, std::string_view branch, std::string_view name,
                     std::string_view context) {
  std::string payload = begin_payload(RecordType::kWithheld, 4, branch);
  ValueWriter(payload).str(name);
  ValueWriter(payload).str(context);
  append_record(log, payload);
}

void append_call(std::string& log, std::string_view branch, const Call& call,
                 std::string_view context) {
  std::string payload = begin_payload(RecordType::kCall, 5, branch);
  ValueWriter writer(payload);
  writer.array(2);
  writer.str(call.module);
  writer.str(call.function);
  writer.str(context);
  writer.map(call.arguments.count);
  append_record(log, payload + call.arguments.bytes);
}

LogReport read_log(std::string_view log, DynamicPools& pools, std::string_view start,
                   const Judge& judge) {
  return visit_log(
      log, [&](const Record& record, Nodes fields) { apply(record, fields, pools, start, judge); });
}

LogReport scan_log(std::string_view log, const std::function<void(const Record&)>& visit) {
  return visit_log(log, [&](const Record& record, Nodes) { visit(record); });
}

}  // namespace branchseed::pools
