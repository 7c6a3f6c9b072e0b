#include "engine/store/damage.h"

#include <algorithm>
#include <array>

#include "engine/store/logs.h"
#include "engine/system/disk.h"
#include "pools/log_frame.h"

namespace branchseed::store {
namespace {

constexpr std::string_view kDamageSuffix = ".bin";

// In a record that holds values, the context follows the outcome.
bool names(std::string_view remains, const std::string& context) {
  return std::ranges::any_of(std::array{false, true}, [&](bool outcome) {
    std::string fields;
    pools::ValueWriter(fields).boolean(outcome);
    pools::ValueWriter(fields).str(context);
    return remains.find(fields) != std::string_view::npos;
  });
}

void for_each_remains(const File& file, std::size_t offset,
                      const std::function<void(std::string_view)>& visit) {
  // What was set aside holds nothing else, even if its pieces happen to join into a record.
  const bool is_log = file.path().ends_with(kLogSuffix);
  read_in_parts(file, offset, [&](std::string_view part) {
    const char* gap = part.data();
    const auto close_gap = [&](const char* end) {
      std::ranges::for_each(pools::split_at_marks({gap, end}), visit);
    };
    const auto pass_over = [&](const pools::Record& record) {
      pools::DynamicPools scratch;
      if (pools::read_log(record.bytes, scratch).damaged > 0) return;
      close_gap(record.bytes.data());
      gap = record.bytes.data() + record.bytes.size();
    };
    const pools::LogReport report = is_log ? pools::scan_log(part, pass_over) : pools::LogReport();
    close_gap(part.data() + part.size());
    return report;
  });
}

}  // namespace

SetAside set_damage_aside(const std::string& store, const File& file, std::size_t offset,
                          const Contexts& forgotten) {
  SetAside result;
  Draft draft(store, "damaged");
  for_each_remains(file, offset, [&](std::string_view remains) {
    const auto is_named = [&](const std::string& context) { return names(remains, context); };
    if (std::ranges::any_of(forgotten, is_named)) {
      result.dropped += remains.size();
    } else {
      result.kept += remains.size();
      draft.write(remains);
    }
  });
  // The log's name without its last part, which is random or a hash.
  const std::string_view name = disk::name(file.path());
  const std::size_t end = std::min(name.rfind('-'), name.rfind('.'));
  constexpr std::size_t kLongestPrefix = 200;
  result.path =
      draft.publish(std::string(name.substr(0, std::min(end, kLongestPrefix))), kDamageSuffix);
  return result;
}

std::vector<std::string> damaged_files(const std::string& store) {
  std::vector<std::string> paths = list_files(store + "/damaged", kDamageSuffix);
  std::ranges::sort(paths);
  return paths;
}

bool damage_names(const File& file, const std::string& context) {
  bool found = false;
  for_each_remains(file, 0,
                   [&](std::string_view remains) { found = found || names(remains, context); });
  return found;
}

}  // namespace branchseed::store
