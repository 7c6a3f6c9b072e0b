#include "cli/commands/commands.h"

namespace branchseed::cli {

Command index_command();
Command branches_command();
Command seeds_command();
Command show_command();
Command report_command();
Command trace_command();
Command contexts_command();
Command dump_command();
Command merge_command();
Command compact_command();
Command forget_command();
Command extend_command();
Command explore_command();
Command pynguin_command();
Command export_command();
Command serve_command();

std::vector<Command> all_commands() {
  return {
      index_command(),     //
      branches_command(),  //
      seeds_command(),     //
      show_command(),      //
      report_command(),    //
      trace_command(),     //
      contexts_command(),  //
      dump_command(),      //
      merge_command(),     //
      compact_command(),   //
      forget_command(),    //
      extend_command(),    //
      explore_command(),   //
      pynguin_command(),   //
      export_command(),    //
      serve_command(),     //
  };
}

}  // namespace branchseed::cli
