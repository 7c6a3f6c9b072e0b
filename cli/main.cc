// The `branchseed` program.
#include <exception>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "cli/commands/commands.h"
#include "cli/console/arguments.h"
#include "cli/console/output.h"
#include "cli/rpc/protocol.h"

namespace branchseed::cli {
namespace {

int run(const std::string& program, std::vector<std::string> words) {
  const std::vector<Command> commands = all_commands();
  Call call = parse_arguments(commands, std::move(words));
  call.arguments.program = program;
  print(call.text);
  const int status = call.command ? call.command->run(call.arguments) : kDone;
  flush_results();
  return status;
}

}  // namespace
}  // namespace branchseed::cli

int main(int argc, char** argv) {
  using namespace branchseed;
  if (argc < 1) return cli::kWrongCall;
#ifdef __GLIBC__
  // A worker's heap would otherwise grow by a system call for every few pages.
  mallopt(M_TOP_PAD, 16 << 20);
#endif
  cli::set_up_diagnostics();
  try {
    return cli::run(argv[0], {argv + 1, argv + argc});
  } catch (const UsageError& error) {
    cli::complain(error.what());
    return cli::kWrongCall;
  } catch (const std::exception& error) {
    cli::complain(error.what());
  } catch (...) {
    cli::complain(rpc::current_fault().message);
  }
  return cli::kFailed;
}
