#include "engine/index/sealed.h"

#include <fcntl.h>
#include <unistd.h>
#include <xxhash.h>

#include "engine/index/cache.h"
#include "engine/store/files.h"

namespace branchseed {
namespace {

constexpr const char* kSealSuffix = ".seal";

std::string digest(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return std::to_string(hash.high64) + '-' + std::to_string(hash.low64);
}

std::string entry_name(std::string_view subject) {
  return "own-" + std::to_string(XXH3_64bits(subject.data(), subject.size()));
}

struct OwnFile {
  std::string bytes;
  std::string identity;
};

std::optional<OwnFile> read_own(const Store& store, const std::string& name) {
  try {
    const store::File file(store.folder() + "/cache/" + name, O_RDONLY | O_NOFOLLOW);
    const struct stat about = file.status();
#ifdef __APPLE__
    const timespec changed = about.st_ctimespec;
#else
    const timespec changed = about.st_ctim;
#endif
    // Where a file system keeps only milliseconds or seconds, the instant could be guessed.
    constexpr long kMillisecond = 1'000'000;
    if (!S_ISREG(about.st_mode) || about.st_uid != ::geteuid() ||
        (about.st_mode & (S_IRWXG | S_IRWXO)) != 0 || changed.tv_nsec % kMillisecond == 0) {
      return std::nullopt;
    }
    OwnFile own{.identity = std::to_string(about.st_dev) + ' ' + std::to_string(about.st_ino) +
                            ' ' + std::to_string(changed.tv_sec) + ' ' +
                            std::to_string(changed.tv_nsec)};
    file.read(0, SIZE_MAX, own.bytes);
    return own;
  } catch (const store::FileError&) {
    return std::nullopt;
  }
}

std::string seal_of(const OwnFile& entry, std::string_view subject, std::string_view key) {
  return entry.identity + ' ' + build_fingerprint() + ' ' + digest(subject) + ' ' + digest(key) +
         ' ' + digest(entry.bytes) + '\n';
}

}  // namespace

std::optional<std::string> read_sealed(const Store& store, std::string_view subject,
                                       std::string_view key) {
  if (store.folder().empty()) return std::nullopt;
  const std::string name = entry_name(subject);
  const std::optional<OwnFile> seal = read_own(store, name + kSealSuffix);
  std::optional<OwnFile> entry = seal ? read_own(store, name) : std::nullopt;
  if (!seal || !entry || seal->bytes != seal_of(*entry, subject, key)) return std::nullopt;
  return std::move(entry->bytes);
}

void write_sealed(const Store& store, std::string_view subject, std::string_view key,
                  std::string_view bytes) {
  const std::string name = entry_name(subject);
  if (!store.write_cache(name, bytes)) return;
  // Another writer's file may have taken the name by now.
  const std::optional<OwnFile> entry = read_own(store, name);
  if (entry && entry->bytes == bytes) {
    store.write_cache(name + kSealSuffix, seal_of(*entry, subject, key));
  }
}

}  // namespace branchseed
