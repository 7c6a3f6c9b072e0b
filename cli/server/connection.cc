#include "cli/server/connection.h"

#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <climits>
#include <system_error>

#include "cli/rpc/conversation.h"
#include "engine/system/threads.h"

namespace branchseed::cli {
namespace {

constexpr std::size_t kReadBytes = std::size_t{64} << 10;
constexpr int kForever = -1;

bool is_passing(int error) { return error == EINTR || error == EAGAIN; }
bool is_farewell(int error) { return error == EPIPE || error == ECONNRESET; }

[[noreturn]] void fail(const char* what) {
  throw std::system_error(errno, std::generic_category(), what);
}

// It reads on while responses wait, so a client may send many requests before it reads any.
class Connection {
 public:
  Connection(rpc::Service& service, const Link& link)
      : service_(service), link_(link), conversation_(service, [this] { return gone(); }) {}

  bool run() {
    while ((listening_ || unread() > 0) && step()) {
    }
    return !conversation_.broken();
  }

 private:
  std::size_t unread() const { return out_.size() - sent_; }

  bool gone() const {
    std::array<pollfd, 2> events{{{link_.stop, POLLIN, 0}, {link_.output, 0, 0}}};
    return ::poll(events.data(), events.size(), 0) > 0;
  }

  int patience() const {
    if (!link_.patience) return kForever;
    return static_cast<int>(std::min<std::int64_t>(link_.patience->count(), INT_MAX));
  }

  // Does the most urgent thing that can be done, or waits for one. False ends the connection.
  bool step() {
    const bool can_go_on = listening_ && unread() < kUnreadBytes;
    const bool can_answer = can_go_on && has_input_;
    std::array<pollfd, 3> events{{{link_.stop, POLLIN, 0},
                                  {unread() > 0 ? link_.output : -1, POLLOUT, 0},
                                  {can_go_on && !has_input_ ? link_.input : -1, POLLIN, 0}}};
    const auto& [stop, output, input] = events;
    const int wait = can_go_on && !conversation_.midway() ? kForever : patience();
    if (::poll(events.data(), events.size(), can_answer ? 0 : wait) < 0) {
      if (!is_passing(errno)) fail("Cannot wait for the client");
      return true;
    }
    if (stop.revents != 0) return false;
    if (output.revents != 0) return write();
    if (can_answer) {
      has_input_ = conversation_.answer_next(out_);
      listening_ = !conversation_.broken();
    } else if (input.revents != 0) {
      read();
    } else if (can_go_on) {
      end_input();
    } else {
      service_.warn("A client was dropped because it did not read its responses.");
      return false;
    }
    return true;
  }

  void read() {
    std::array<char, kReadBytes> block;
    const ssize_t count = ::read(link_.input, block.data(), block.size());
    if (count > 0) {
      conversation_.receive({block.data(), static_cast<std::size_t>(count)});
      has_input_ = true;
    } else if (count == 0 || is_farewell(errno)) {
      end_input();
    } else if (!is_passing(errno)) {
      fail("Cannot read a request");
    }
  }

  void end_input() {
    conversation_.end_input(out_);
    listening_ = false;
  }

  bool write() {
    const ssize_t count =
        ::write(link_.output, out_.data() + sent_, std::min(unread(), link_.largest_write));
    if (count < 0) {
      if (!is_passing(errno) && !is_farewell(errno)) fail("Cannot write a response");
      return is_passing(errno);
    }
    sent_ += static_cast<std::size_t>(count);
    if (sent_ >= unread()) {
      out_ = out_.substr(sent_);
      if (sent_ > kReadBytes) out_.shrink_to_fit();
      sent_ = 0;
    }
    return true;
  }

  rpc::Service& service_;
  const Link& link_;
  rpc::Conversation conversation_;
  std::string out_;
  std::size_t sent_ = 0;
  bool listening_ = true;
  bool has_input_ = false;  // There may be a whole message that is not answered yet.
};

}  // namespace

bool converse(rpc::Service& service, const Link& link) {
  bool understood = true;
  with_deep_stack([&] { understood = Connection(service, link).run(); });
  return understood;
}

}  // namespace branchseed::cli
