// Prints a file's module name, then what each import would find from there.
// Usage: `engine_imports SOURCE FILE NAME...`.
#include <cstdio>

#include "engine/project/project.h"

int main(int argc, char** argv) {
  using namespace branchseed;
  if (argc < 3) return 2;
  SourceTree tree(argv[1]);
  Contents contents;
  const std::string file = tree.named(argv[2]);
  const ImportHints hints = import_hints(*contents.parsed(file).module);
  Project project(tree, contents, search_path(file, hints, tree.folder()));
  std::puts(project.open(file).source.name.c_str());
  for (int i = 3; i < argc; ++i) {
    const ModuleSource* found = project.find(argv[i]);
    if (found && found->module) {
      std::puts(project.file_of(*found).path.c_str());
    } else {
      std::puts(found ? "namespace" : "nothing");
    }
  }
}
