#include "engine/project/tracked.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <system_error>

#include "engine/system/disk.h"
#include "engine/system/process.h"

namespace branchseed {
namespace {

// In a submodule or a worktree, `.git` is a file that names the real folder.
std::filesystem::path index_of(const std::string& repository) {
  constexpr std::string_view kLead = "gitdir: ";
  const std::string text = disk::read(disk::join(repository, ".git")).bytes;
  const std::string folder = text.starts_with(kLead) ? text.substr(kLead.size()) : ".git";
  return std::filesystem::path(repository) / folder.substr(0, folder.find_first_of("\r\n")) /
         "index";
}

// Returns errno or 0. Listing could run what the repository's config names as its file monitor, or
// as the way to fetch a partial clone's trees, so both are off. Nothing else is inherited: inside a
// hook, GIT_DIR and GIT_INDEX_FILE speak of some other repository.
int start_git(const std::string& repository, int output, pid_t& child) {
  std::vector<std::string> words{"git", "-C", repository, "--git-dir=.git", "--work-tree=."};
  words.insert(words.end(), {"-c", "core.fsmonitor=", "ls-files", "-z"});
  std::vector<std::string> variables{"GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none"};
  if (const char* path = std::getenv("PATH")) variables.push_back(std::string("PATH=") + path);
  posix_spawn_file_actions_t actions;
  ::posix_spawn_file_actions_init(&actions);
  ::posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
  ::posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  ::posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  const int error = ::posix_spawnp(&child, "git", &actions, nullptr, pointers_to(words).data(),
                                   pointers_to(variables).data());
  ::posix_spawn_file_actions_destroy(&actions);
  return error;
}

disk::Content ask_git(const std::string& repository) {
  std::array<int, 2> ends{};
  if (::pipe2(ends.data(), O_CLOEXEC) != 0)
    return {.error = std::generic_category().message(errno)};
  pid_t child = 0;
  const int error = start_git(repository, ends[1], child);
  ::close(ends[1]);
  const disk::Content answer = error == 0 ? disk::read_all(ends[0]) : disk::Content();
  ::close(ends[0]);
  if (error != 0) return {.error = "git cannot be run"};
  int status = 0;  // It stays so in a recorded program that reaps every child itself.
  while (::waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  return status == 0 ? answer : disk::Content{.error = "`git ls-files` fails"};
}

}  // namespace

bool TrackedFiles::holds(const std::string& repository, const std::string& path) {
  const std::filesystem::path index = index_of(repository);
  std::error_code missing;
  const decltype(Listing::index) now{last_write_time(index, missing).time_since_epoch().count(),
                                     file_size(index, missing)};
  if (missing) return false;
  const std::lock_guard lock(mutex_);
  Listing& listing = listings_[repository];
  if (listing.index != now) {
    const disk::Content answer = ask_git(repository);
    const std::vector<std::string_view> paths = disk::split(answer.bytes, '\0');
    listing = {now, {paths.begin(), paths.end()}, answer.error};
  }
  const std::string name = disk::relative(path, repository);
  const auto inside = std::ranges::lower_bound(listing.paths, name + '/');
  return std::ranges::binary_search(listing.paths, name) ||
         (inside != listing.paths.end() && disk::within(*inside, name));
}

std::map<std::string, std::string> TrackedFiles::failures() {
  const std::lock_guard lock(mutex_);
  std::map<std::string, std::string> failures;
  for (const auto& [repository, listing] : listings_) {
    if (listing.error.empty()) continue;
    failures[disk::join(repository, ".git")] =
        listing.error + ", so files that match an ignore pattern are left out even if tracked";
  }
  return failures;
}

}  // namespace branchseed
