#include "engine/screen.h"

#include <optional>
#include <set>
#include <utility>

#include "engine/analysis.h"
#include "engine/secrets/characters.h"
#include "engine/survey.h"
#include "pools/log.h"

namespace branchseed::secrets {
namespace {

using Sort = Item::Sort;

std::vector<Value> parts_of(const Value& container) {
  if (container.is_sequence()) return container.items();
  std::vector<Value> parts;
  for (const auto& [key, value] : container.table().entries()) {
    parts.push_back(key);
    if (container.is(Kind::kDict)) parts.push_back(value);
  }
  return parts;
}

Item item_of(const Value& value) {
  if (value.is(Kind::kInt)) return {.sort = Sort::kInteger, .text = value.as_int().to_string(10)};
  if (value.is(Kind::kFloat)) return {.sort = Sort::kOther};
  if (value.is(Kind::kObject)) return {.sort = Sort::kText, .text = to_source(value).value_or("")};
  if (length_of(value) == 0) return {};
  if (value.is(Kind::kStr)) return {.sort = Sort::kText, .text = to_utf8(value.text())};
  if (value.is_text()) {
    return {.sort = Sort::kText, .text = std::string(value.text().begin(), value.text().end())};
  }
  Item item{.sort = value.is(Kind::kDict) ? Sort::kDict : Sort::kBag};
  if (value.is_sequence()) item.sort = Sort::kSequence;
  for (const Value& part : parts_of(value)) item.parts.push_back(item_of(part));
  return item;
}

bool holds_secret(const Item& item) {
  return item.withheld || std::ranges::any_of(item.parts, holds_secret);
}

// As the log would give it, had the secrets not been written. Values are shared, so it is a new
// one.
Value without_secrets(const Value& value, const Item& item) {
  if (item.withheld) return {};
  if (!holds_secret(item)) return value;
  std::vector<Value> parts = parts_of(value);
  if (value.is_sequence()) {
    for (std::size_t i = 0; i < parts.size(); ++i) {
      parts[i] = without_secrets(parts[i], item.parts[i]);
    }
    return guessed(Value::collection(value.kind(), std::move(parts)), value.guess);
  }
  const bool is_dict = value.is(Kind::kDict);
  Value table = guessed(is_dict ? Value::dict() : Value::collection(value.kind(), {}), value.guess);
  for (std::size_t i = 0; i < parts.size(); i += is_dict ? 2 : 1) {
    if (holds_secret(item.parts[i])) {
      table.guess = true;
    } else {
      table.table().set(parts[i],
                        is_dict ? without_secrets(parts[i + 1], item.parts[i + 1]) : Value::none());
    }
  }
  return table;
}

Items items_of(const pools::Observation& seen) {
  Items items;
  for (const Value& operand : seen.operands) items.operands.push_back(item_of(operand));
  for (const auto& [name, value] : seen.arguments)
    items.arguments.emplace_back(name, item_of(value));
  return items;
}

void take_out(const Items& items, pools::Observation& seen) {
  for (std::size_t i = 0; i < seen.operands.size(); ++i) {
    seen.operands[i] = without_secrets(seen.operands[i], items.operands[i]);
  }
  for (std::size_t i = 0; i < seen.arguments.size(); ++i) {
    Value& argument = seen.arguments[i].second;
    argument = without_secrets(argument, items.arguments[i].second);
  }
}

}  // namespace

Screen::Screen(Analysis& analysis)
    : analysis_(analysis),
      judge_(configured_names(analysis.tree().folder()), analysis.tree().folder()) {}

const Exposure& Screen::exposure_in(const std::string& file, const std::string& key) {
  Surveyed& known = surveys_[file];
  if (const std::uint64_t hash = analysis_.hash(file); hash != known.hash) {
    known = {hash, survey(analysis_, file, judge_.names(), Moment::kLater, Store("")).pools};
  }
  return known.pools[key];
}

Exposure Screen::exposure_of(const std::string& key) {
  if (std::exchange(look_, analysis_.look()) != analysis_.look()) {
    files_.clear();
    for (const Index::Entry* entry : analysis_.entries_of(file_)) {
      for (const BranchSummary& branch : entry->summary.branches) files_[branch.id] = entry->file;
      for (const GlobalSummary& global : entry->summary.globals) files_[global.id] = entry->file;
    }
  }
  if (const auto file = files_.find(key); file != files_.end()) {
    return exposure_in(file->second, key);
  }
  Exposure exposure;
  // Its condition is gone, and with that all word of where an operand came from.
  if (file_.empty()) exposure.operands = {Suspicion::kIfOpaque, "an opaque text"};
  if (const std::size_t colon = key.find(':'); colon != kNowhere) {
    exposure.operands.raise(judge_.names().reason(key.substr(colon + 1)));
  }
  return exposure;
}

bool Screen::screen(pools::DynamicPools& recorded, const std::string& key, Pass pass) {
  std::optional<Exposure> exposure;
  Withheld withheld;
  recorded.edit(key, [&](pools::Observation& seen) {
    if (std::exchange(seen.screened, true) && pass != Pass::kAgain) return false;
    if (!exposure) exposure = pass == Pass::kGenerated ? Exposure() : exposure_of(key);
    Items items = items_of(seen);
    Withheld names =
        pass == Pass::kGenerated ? judge_.mark_generated(items) : judge_.mark(*exposure, items);
    if (names.empty()) return false;
    take_out(items, seen);
    withheld.merge(names);
    return true;
  });
  if (pass != Pass::kGenerated) {
    recorded.edit_calls(key, [&](pools::Call& call) {
      if (std::exchange(call.screened, true) && pass != Pass::kAgain) return;
      if (!exposure) exposure = exposure_of(key);
      call.arguments = secrets::redact(judge_, *exposure, {}, call.arguments).arguments;
    });
  }
  for (const std::string& name : withheld) recorded.mark_withheld(key, name);
  return exposure.has_value();
}

void Screen::apply(pools::DynamicPools& recorded) {
  if (judge_.names().empty()) return;
  const std::size_t before = judge_.knowledge();
  std::vector<std::string> judged;
  for (std::string& key : recorded.keys()) {
    if (screen(recorded, key, Pass::kFirst)) judged.push_back(std::move(key));
  }
  // A secret that one pool has shown for what it is may be in an earlier one.
  if (judge_.knowledge() == before) return;
  for (const std::string& key : judged) screen(recorded, key, Pass::kAgain);
}

void Screen::apply_to_generated(pools::DynamicPools& recorded, std::string_view records) {
  if (judge_.names().empty()) return;
  std::set<std::string> keys;
  pools::scan_log(records, [&](const pools::Record& record) {
    if (record.type == pools::RecordType::kObservation) keys.emplace(record.event.branch);
  });
  for (const std::string& key : keys) screen(recorded, key, Pass::kGenerated);
}

Redacted Screen::redact(const std::string& file, const std::string& branch,
                        const pools::Packed& operands, const pools::Packed& arguments) {
  return secrets::redact(judge_, exposure_in(file, branch), operands, arguments);
}

}  // namespace branchseed::secrets
