#include "engine/project/contents.h"

#include <xxhash.h>

#include "evaluator/effects.h"
#include "extractor/syntax/parse.h"
#include "value/capacity.h"

namespace branchseed {
namespace {

std::uint64_t hash_of(const disk::Content& content) {
  const bool failed = !content.error.empty();
  const std::string& bytes = failed ? content.error : content.bytes;
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), failed);
}

}  // namespace

void Contents::look_again() {
  const std::lock_guard lock(mutex_);
  ++look_;
  located_.clear();
}

std::optional<ModuleLocation> Contents::located(const SearchPath& path, std::string_view name) {
  std::unique_lock lock(mutex_);
  const auto& known = located_[path];
  if (const auto found = known.find(name); found != known.end()) return found->second;
  const std::uint64_t look = look_;
  lock.unlock();
  std::optional<ModuleLocation> location = locate_module(path, name);
  lock.lock();
  if (look == look_) located_[path].emplace(name, location);
  return location;
}

// IR is many times the size of its source. Whoever still uses a module keeps it alive. What most
// files import stays, as it was used lately.
void Contents::make_room() {
  if (parsed_bytes_ <= capacity::kParsedBytes) return;
  std::map<std::uint64_t, decltype(parses_)::iterator> by_use;
  for (auto each = parses_.begin(); each != parses_.end(); ++each) {
    by_use.emplace(each->second.last_use, each);
  }
  for (const auto& [use, each] : by_use) {
    if (parsed_bytes_ <= capacity::kParsedBytes / 8 * 7) break;
    parsed_bytes_ -= each->second.bytes;
    parses_.erase(each);
  }
}

std::uint64_t Contents::hash(const std::string& file) {
  std::unique_lock lock(mutex_);
  Seen seen = seen_[file];
  if (seen.look == look_) return seen.hash;
  seen.look = look_;
  lock.unlock();
  const std::optional<disk::Stamp> stamp = disk::settled_stamp(file);
  if (!stamp || stamp != seen.stamp) seen.hash = hash_of(disk::read(file));
  seen.stamp = stamp;
  lock.lock();
  seen_[file] = seen;
  return seen.hash;
}

Parsed Contents::parsed(const std::string& file) {
  std::pair key{file, hash(file)};
  std::unique_lock lock(mutex_);
  if (!parses_.contains(key)) {
    lock.unlock();
    disk::Content content = disk::read(file);
    key.second = hash_of(content);  // It may have been edited just now.
    lock.lock();
    make_room();
    const std::size_t bytes = content.bytes.size();
    auto work = [hash = key.second, content = std::move(content)] {
      const std::shared_ptr<const ir::Module> module =
          content.error.empty() ? parse(content.bytes)
                                : unread("It cannot be read: " + content.error + '.');
      return Parsed{hash, module, std::make_shared<ir::Names>(evaluator::changing_names(*module))};
    };
    // Deferred: the first thread to ask parses, outside the lock, and any others wait for it.
    Parse made{std::async(std::launch::deferred, std::move(work)), bytes};
    if (parses_.try_emplace(key, std::move(made)).second) parsed_bytes_ += bytes;
  }
  Parse& known = parses_.at(key);
  known.last_use = ++uses_;
  const std::shared_future<Parsed> result = known.result;
  lock.unlock();
  return result.get();
}

}  // namespace branchseed
