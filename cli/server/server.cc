#include "cli/server/server.h"

#include <poll.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <climits>
#include <csignal>
#include <future>
#include <list>
#include <system_error>
#include <thread>

#include "cli/console/output.h"
#include "cli/rpc/conversation.h"
#include "cli/server/connection.h"
#include "cli/server/listener.h"

namespace branchseed::cli {
namespace {

// A request cannot be interrupted, and nothing is lost if it is cut off: it writes only caches.
constexpr unsigned kGraceSeconds = 2;

std::atomic<int> stop_writer = -1;

void handle(int signal, void (*handler)(int)) {
  struct sigaction action{};
  action.sa_handler = handler;
  action.sa_flags = SA_RESTART;
  ::sigaction(signal, &action, nullptr);
}

// Closing the pipe wakes everybody who polls its other end, and keeps them awake.
void on_stop(int /*signal*/) {
  const int writer = stop_writer.exchange(-1);
  if (writer < 0) return;
  const int error = errno;
  ::close(writer);
  ::alarm(kGraceSeconds);
  errno = error;
}

// Returns a descriptor that is ready from the first SIGINT or SIGTERM on.
int watch_signals() {
  std::array<int, 2> ends{};
  if (::pipe(ends.data()) != 0) {
    throw std::system_error(errno, std::generic_category(), "Cannot start the server");
  }
  stop_writer = ends[1];
  handle(SIGPIPE, SIG_IGN);
  handle(SIGALRM, [](int) { ::_exit(0); });
  handle(SIGINT, on_stop);
  handle(SIGTERM, on_stop);
  return ends[0];
}

void turn_away(int client, const std::string& why) {
  const std::string response = rpc::error_response({rpc::kBusy, why});
  // It fits into a new connection's buffer, and if the client has left there is nobody to tell.
  [[maybe_unused]] const ssize_t sent = ::write(client, response.data(), response.size());
}

// Its destructor waits for them all.
class Clients {
 public:
  Clients(rpc::Service& service, int stop, std::chrono::seconds patience)
      : service_(service), stop_(stop), patience_(patience) {}

  void admit(const std::shared_ptr<Descriptor>& client) {
    std::erase_if(running_, [](const std::future<void>& done) {
      return done.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
    });
    if (running_.size() == kClients) {
      return turn_away(client->get(), "The server already has " + std::to_string(kClients) +
                                          " clients; close one, or try again later.");
    }
    try {
      running_.push_back(std::async(std::launch::async, [this, client] { attend(*client); }));
    } catch (const std::system_error&) {
      turn_away(client->get(), "The server cannot start a thread; try again later.");
    }
  }

 private:
  // Takes the descriptor, so that it is closed now and not when the thread is next looked at.
  void attend(Descriptor& given) {
    const Descriptor client = std::move(given);
    try {
      converse(service_, {client.get(), client.get(), stop_, SIZE_MAX, patience_});
    } catch (const std::exception& error) {
      service_.warn(std::string("A client was dropped: ") + error.what() + '.');
    }
  }

  rpc::Service& service_;
  int stop_;
  std::chrono::seconds patience_;
  std::list<std::future<void>> running_;
};

}  // namespace

void serve_streams(rpc::Service& service) {
  // The streams may be shared with other processes, so they are left blocking.
  if (!converse(service, {STDIN_FILENO, STDOUT_FILENO, watch_signals(), PIPE_BUF})) {
    throw std::runtime_error("The input is not msgpack-RPC; the last response says why.");
  }
}

void serve_socket(rpc::Service& service, const std::string& path, std::chrono::seconds patience) {
  const int stop = watch_signals();
  Clients clients(service, stop, patience);
  const Listener listener(path);  // The socket goes before the wait for the clients.
  inform("Listening on " + path);
  while (true) {
    std::array<pollfd, 2> events{{{stop, POLLIN, 0}, {listener.descriptor(), POLLIN, 0}}};
    ::poll(events.data(), events.size(), -1);
    if (events[0].revents != 0) return;
    if (Descriptor client = listener.accept()) {
      clients.admit(std::make_shared<Descriptor>(std::move(client)));
    } else if (errno != EAGAIN) {
      // Out of descriptors, most likely. The connection keeps until a client has left.
      std::this_thread::sleep_for(std::chrono::milliseconds(50));
    }
  }
}

}  // namespace branchseed::cli
