// Preloaded into a process, this brings a fault about at a chosen step of its work on files.
//
//   FAULT=kill   The process gets SIGKILL, half way through if the step is a write.
//   FAULT=full   The disk is full from then on, half way through likewise.
//   FAULT=stop   The process gets SIGSTOP, so that a test can act at that very moment.
//   FAULT_STEP   Counts from 1.
#include <dlfcn.h>
#include <sys/types.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <string>
#include <string_view>

namespace {

std::atomic<long> steps = 0;

std::string_view setting(const char* name) {
  const char* value = std::getenv(name);
  return value ? value : "";
}

long chosen_step() { return std::strtol(std::string(setting("FAULT_STEP")).c_str(), nullptr, 10); }

// Returns whether the disk is full.
bool step() {
  const long now = ++steps;
  if (setting("FAULT") == "full") return now >= chosen_step();
  if (now == chosen_step()) std::raise(setting("FAULT") == "kill" ? SIGKILL : SIGSTOP);
  return false;
}

template <class Result, class... Arguments>
Result forward(const char* name, Arguments... arguments) {
  return reinterpret_cast<Result (*)(Arguments...)>(::dlsym(RTLD_NEXT, name))(arguments...);
}

template <class Result, class... Arguments>
Result needing_room(const char* name, Arguments... arguments) {
  if (!step()) return forward<Result>(name, arguments...);
  errno = ENOSPC;
  return -1;
}

template <class Result, class... Arguments>
Result needing_none(const char* name, Arguments... arguments) {
  step();
  return forward<Result>(name, arguments...);
}

}  // namespace

// The labels give these the library's names, and spare them a match with its declarations.
#pragma GCC visibility push(default)
ssize_t faulty_write(int file, const void* bytes, size_t size) asm("write");
ssize_t faulty_pread(int file, void* bytes, size_t size, off_t at) asm("pread");
int faulty_mkdir(const char* path, mode_t mode) asm("mkdir");
int faulty_mkostemps(char* path, int suffix, int flags) asm("mkostemps");
int faulty_fsync(int file) asm("fsync");
int faulty_rename(const char* from, const char* to) asm("rename");
int faulty_unlink(const char* path) asm("unlink");
int faulty_flock(int file, int how) asm("flock");
#pragma GCC visibility pop

ssize_t faulty_write(int file, const void* bytes, size_t size) {
  if (file <= 2) return forward<ssize_t>("write", file, bytes, size);
  if (steps + 2 == chosen_step() && size > 1) {
    ++steps;
    return forward<ssize_t>("write", file, bytes, size / 2);
  }
  if (steps + 1 != chosen_step()) ++steps;  // A write is two steps: before it, and in its middle.
  return needing_room<ssize_t>("write", file, bytes, size);
}

ssize_t faulty_pread(int file, void* bytes, size_t size, off_t at) {
  return needing_none<ssize_t>("pread", file, bytes, size, at);
}

int faulty_mkdir(const char* path, mode_t mode) { return needing_room<int>("mkdir", path, mode); }

int faulty_mkostemps(char* path, int suffix, int flags) {
  return needing_room<int>("mkostemps", path, suffix, flags);
}

int faulty_fsync(int file) { return needing_room<int>("fsync", file); }

int faulty_rename(const char* from, const char* to) {
  return needing_room<int>("rename", from, to);
}

int faulty_unlink(const char* path) { return needing_none<int>("unlink", path); }

int faulty_flock(int file, int how) { return needing_none<int>("flock", file, how); }
