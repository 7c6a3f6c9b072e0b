// The secrets in the environment and in files of settings: where a program gets them from.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <unordered_set>
#include <vector>

#include "engine/project/ignore.h"
#include "engine/secrets/known.h"
#include "engine/secrets/names.h"

namespace branchseed::secrets {

class Origins {
 public:
  // Reads the environment, and the files of settings in and above the source's folder and the
  // current one, as far as their repository goes. With no names, nothing is ever read.
  Origins(Names names, const std::string& source_folder);

  const Names& names() const { return names_; }
  // As in KnownSecrets.
  void find(std::string_view text, Findings& found) const;
  std::size_t additions() const { return of_environment_.additions() + of_files_.additions(); }

  // Cheap if it has not changed.
  void read_environment();
  // A file that the program is opening, by any path. Most files are passed over by their names.
  void read_opened(const std::string& path);

 private:
  enum class Sort : std::uint8_t {
    kOther,
    kData,
    kIgnored,  // Settings if it is small, and otherwise data, such as a cache.
    kSettings,
  };

  void read_folder(const std::string& folder, bool with_subfolders);
  Sort sort_of(const std::string& path);
  const IgnoreRules& rules_in(const std::string& folder);
  bool is_ignored(const std::string& path);
  void read_file(const std::string& path, Sort sort);
  void read_settings(std::string_view file, std::string_view text);
  void read_setting(std::string_view name, std::string_view value, KnownSecrets& known) const;

  Names names_;
  KnownSecrets of_environment_;  // Apart, so that no number of files can push these out.
  KnownSecrets of_files_;
  std::vector<const char*> variables_;  // Only compared: a changed variable has another address.
  std::string top_;                     // Of the source's repository, if it has one.
  TrackedFiles tracked_;
  std::map<std::string, IgnoreRules> rules_;  // By folder.
  std::unordered_set<std::size_t> texts_;     // Hashes of the files that were read.
  std::map<Sort, std::size_t> files_read_;
};

}  // namespace branchseed::secrets
