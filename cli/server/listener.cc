#include "cli/server/listener.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <sys/un.h>

#include <cerrno>
#include <chrono>
#include <system_error>
#include <thread>

#include "engine/system/disk.h"
#include "value/usage_error.h"

namespace branchseed::cli {
namespace {

[[noreturn]] void fail(const std::string& path) {
  throw std::system_error(errno, std::generic_category(), "Cannot listen on '" + path + "'");
}

Descriptor unblocked(int number) {
  if (number >= 0) ::fcntl(number, F_SETFL, O_NONBLOCK);
  return Descriptor(number);
}

Descriptor new_socket(const std::string& path) {
  Descriptor socket = unblocked(::socket(AF_UNIX, SOCK_STREAM, 0));
  if (!socket) fail(path);
  return socket;
}

// Calls bind() or connect().
int at_path(int (*call)(int, const sockaddr*, socklen_t), const Descriptor& socket,
            const std::string& path) {
  sockaddr_un address{};
  address.sun_family = AF_UNIX;
  path.copy(address.sun_path, sizeof address.sun_path - 1);
  return call(socket.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address);
}

// Between bind() and listen() a socket looks stale, so servers that start at once take turns. The
// wait is bounded, since anybody can lock a folder such as /tmp.
Descriptor lock_folder_of(const std::string& path) {
  constexpr int kAttempts = 200;
  Descriptor folder(::open(disk::parent(disk::absolute(path)).c_str(), O_RDONLY | O_DIRECTORY));
  for (int attempt = 0; folder && attempt < kAttempts; ++attempt) {
    if (::flock(folder.get(), LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) break;
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  return folder;
}

void remove_if_stale(const std::string& path) {
  struct stat found{};
  if (::lstat(path.c_str(), &found) != 0) return;
  if (!S_ISSOCK(found.st_mode)) {
    throw UsageError("'" + path + "' exists and is not a socket; give --socket another path.");
  }
  const Descriptor probe = new_socket(path);
  if (at_path(::connect, probe, path) == 0 || errno == EAGAIN || errno == EPROTOTYPE) {
    throw std::runtime_error("Another server is listening on '" + path +
                             "'; stop it, or give --socket another path.");
  }
  if (errno != ECONNREFUSED && errno != ENOENT) fail(path);
  if (::unlink(path.c_str()) != 0 && errno != ENOENT) fail(path);
}

}  // namespace

Listener::Listener(std::string path) : path_(std::move(path)) {
  constexpr std::size_t kLongest = sizeof(sockaddr_un::sun_path) - 1;
  if (path_.empty() || path_.size() > kLongest) {
    throw UsageError("A socket's path must have 1 to " + std::to_string(kLongest) +
                     " bytes; give --socket a short or a relative one.");
  }
  const Descriptor turn = lock_folder_of(path_);
  remove_if_stale(path_);
  socket_ = new_socket(path_);
  // A chmod() afterwards would leave a moment in which others can connect.
  const mode_t usual = ::umask(S_IXUSR | S_IRWXG | S_IRWXO);
  const int bound = at_path(::bind, socket_, path_);
  ::umask(usual);
  if (bound != 0 || ::listen(socket_.get(), SOMAXCONN) != 0) fail(path_);
  ::lstat(path_.c_str(), &made_);
}

Listener::~Listener() {
  struct stat found{};
  if (::lstat(path_.c_str(), &found) != 0) return;
  if (found.st_dev == made_.st_dev && found.st_ino == made_.st_ino) ::unlink(path_.c_str());
}

Descriptor Listener::accept() const { return unblocked(::accept(socket_.get(), nullptr, nullptr)); }

}  // namespace branchseed::cli
