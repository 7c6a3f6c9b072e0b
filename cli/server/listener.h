// A listening Unix socket that only its owner can connect to.
#pragma once

#include <sys/stat.h>

#include <string>

#include "engine/system/descriptor.h"

namespace branchseed::cli {

using disk::Descriptor;

class Listener {
 public:
  // Replaces a socket that nobody listens on, and throws for anything else at the path. It changes
  // the umask for a moment, so no other thread may be creating files.
  explicit Listener(std::string path);
  // Removes the socket, unless something else has taken its place.
  ~Listener();

  int descriptor() const { return socket_.get(); }
  // A connection that does not block, or none.
  Descriptor accept() const;

 private:
  std::string path_;
  Descriptor socket_;
  struct stat made_{};
};

}  // namespace branchseed::cli
