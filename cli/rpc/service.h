// What a server's clients have in common, and what each has for itself.
//
// Each client gets an Engine of its own, so its answers depend on no other's feedback, it waits for
// no other's request, and all that it made the server hold goes when it does. Clients that want to
// share one join a group.
#pragma once

#include <functional>
#include <list>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>

#include "engine/engine.h"

namespace branchseed::rpc {

// One client's, or one group's.
struct Desk {
  std::mutex mutex;  // Held for the whole of a request.
  std::optional<Engine> engine;
  std::size_t tried_bytes = 0;
};

// Safe to use from several threads.
class Service {
 public:
  using Warn = std::function<void(std::string_view)>;

  // Throws UsageError as Engine's constructor does.
  Service(const std::string& source, std::string store, Warn warn = {});

  const std::string& source() const { return source_; }  // Absolute, as are the next two.
  const std::string& source_folder() const { return source_folder_; }
  const std::string& store() const { return store_; }

  // A group outlasts its members, until room is needed for another. Throws Fault if there is none.
  std::shared_ptr<Desk> group(const std::string& name);

  // Passes each sentence on once, and only so many: nobody may be reading the server's errors.
  void warn(const std::string& message);

 private:
  std::string source_;
  std::string source_folder_;
  std::string store_;
  Warn warn_;
  std::mutex mutex_;
  std::list<std::pair<std::string, std::shared_ptr<Desk>>> groups_;  // The last joined last.
  std::set<std::string> warned_;
};

// A client's way to its engine.
class Client {
 public:
  // `gone` tells whether long work has become pointless.
  Client(Service& service, std::function<bool()> gone);

  Service& service() const { return service_; }
  bool gone() const { return gone_ && gone_(); }

  // Whatever was changed on disk before this call shows in every later use of engine().
  void expect_changes() { must_look_ = true; }
  // These two hold the desk until release().
  Engine& engine();
  Desk& desk();
  void release();

  void join(const std::string& group);  // An empty name gives a new desk of its own.
  void reset();

 private:
  Service& service_;
  std::function<bool()> gone_;
  std::shared_ptr<Desk> desk_ = std::make_shared<Desk>();
  std::unique_lock<std::mutex> holding_;
  bool must_look_ = true;
};

}  // namespace branchseed::rpc
