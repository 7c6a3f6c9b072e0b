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
    // IR is many times the size of its source. Whoever still uses a module keeps it alive.
    if (parsed_bytes_ > capacity::kParsedBytes) {
      parses_.clear();
      parsed_bytes_ = 0;
    }
    parsed_bytes_ += content.bytes.size();
    auto work = [hash = key.second, content = std::move(content)] {
      const std::shared_ptr<const ir::Module> module =
          content.error.empty() ? parse(content.bytes)
                                : unread("It cannot be read: " + content.error + '.');
      return Parsed{hash, module, std::make_shared<ir::Names>(evaluator::changing_names(*module))};
    };
    // Deferred: the first thread to ask parses, outside the lock, and any others wait for it.
    parses_.try_emplace(key, std::async(std::launch::deferred, std::move(work)));
  }
  const std::shared_future<Parsed> result = parses_.at(key);
  lock.unlock();
  return result.get();
}

}  // namespace branchseed
