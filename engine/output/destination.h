// The one writer of files that the user names.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "engine/output/origin.h"

namespace branchseed::output {

struct Options {
  bool force = false;                // Replace a file whoever wrote it.
  std::vector<std::string> modules;  // What the command is about. Not even force replaces these.
};

// A file is replaced at one stroke, and only if it is empty or the same command's unedited output.
// A link is followed. A device, a pipe, a name such as /dev/stdout, and "-" are written to as they
// are. Test files get ordinary modes; all others may hold recorded values, and are private.
class Destination {
 public:
  // Throws UsageError if write() would refuse, so that no long work is done in vain.
  Destination(const std::string& path, Kind kind, Options options);

  // Checks again, and adds the seal. Throws UsageError or std::system_error; the old file stays.
  void write(std::string_view text) const;

 private:
  void check() const;
  void check_origin() const;

  std::string name_;  // As the user gave it.
  std::string path_;
  Kind kind_;
  Options options_;
};

// As a Destination does, but whatever the file holds now. Throws std::system_error.
void write_private(const std::string& path, std::string_view bytes);

// Each input's file is named by its content, so what the folder holds already stays.
class CorpusFolder {
 public:
  // Throws UsageError unless the folder can be written to, or made.
  CorpusFolder(std::string folder, Options options);

  void write(const std::vector<std::string>& inputs) const;

 private:
  std::string folder_;
  Options options_;
};

}  // namespace branchseed::output
