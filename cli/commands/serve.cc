// `serve`: the engine over msgpack-RPC.
#include <fcntl.h>
#include <unistd.h>

#include "cli/console/command.h"
#include "cli/console/output.h"
#include "cli/server/server.h"
#include "engine/store/upkeep.h"

namespace branchseed::cli {
namespace {

constexpr std::size_t kTimeoutSeconds = 60;

int serve(const Arguments& arguments) {
  const std::chrono::seconds patience(
      arguments.count("--timeout", kTimeoutSeconds, "seconds, such as 10"));
  refuse_newer_store(arguments.store());
  rpc::Service service(arguments.source(), arguments.store(), warn);
  if (arguments.has("--socket")) {
    serve_socket(service, arguments.text("--socket"), patience);
    return kDone;
  }
  if (arguments.has("--timeout")) throw UsageError("--timeout applies only with --socket.");
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO}) {
    if (::isatty(stream) || ::fcntl(stream, F_GETFD) < 0) {
      throw UsageError("The protocol is binary; connect a client by pipes, or give --socket PATH.");
    }
  }
  serve_streams(service);
  return kDone;
}

}  // namespace

Command serve_command() {
  const std::string timeout = std::to_string(kTimeoutSeconds);
  return {.name = "serve",
          .summary = "Answer msgpack-RPC on standard streams or a Unix socket",
          .options = {source_option(),
                      store_option(),
                      {"--socket", "PATH", "Listen here, and not on standard streams"},
                      {"--timeout", "SECONDS", "Drop a stalled client (default: " + timeout + ")"}},
          .run = serve};
}

}  // namespace branchseed::cli
