// Finding and reading a store's logs, while other processes append to them or replace them.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>

#include "engine/store/files.h"
#include "pools/log.h"

namespace branchseed::store {

inline constexpr std::string_view kLogSuffix = ".log";
inline constexpr std::string_view kCompactPrefix = "compact";

// Visits the path of each log once, newest first. If `visit` throws because its log is gone, what
// has replaced that log is visited too. So no record is missed, and no lock is needed.
void for_each_log(const std::string& store, const std::function<void(const std::string&)>& visit);

// Gives `read` the file from `offset` on, a megabyte or so at a time and cut between records, and
// sums up its reports. In the sum, `consumed` counts from the file's start, and bytes at the end
// count as damage unless they are an unfinished record.
pools::LogReport read_in_parts(const File& file, std::size_t offset,
                               const std::function<pools::LogReport(std::string_view)>& read);

// With `--store .`, logs/ may well hold an application's own logs.
bool is_foreign(const std::string& path, const pools::LogReport& report);

// The sentence with which a store is refused for this log.
std::string refusal_of(const std::string& path, int version);
// That of the first log of a newer format, or nothing. Logs that cannot be read are passed over.
std::string find_refusal(const std::string& store);

}  // namespace branchseed::store
