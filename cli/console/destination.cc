#include "cli/console/destination.h"

#include "engine/system/disk.h"

namespace branchseed::cli {

Option force_option() { return {"--force", "", "Replace a file that this command did not write"}; }

output::Options output_options(const Arguments& arguments, const std::string& file) {
  const std::string source = arguments.source();
  return {.force = arguments.has("--force"), .modules = {source, file, disk::join(source, file)}};
}

}  // namespace branchseed::cli
