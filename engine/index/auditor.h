// Decides which records still hold for the source, and notices when that changes.
//
// A record with a stamp holds while its file has code with that stamp. One in a log that has none
// is presumed to hold until a log has a stamped record of the same file, which then knows better.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "engine/index/index.h"
#include "engine/index/stamps.h"

namespace branchseed {

class Auditor {
 public:
  Auditor(SourceTree& tree, Index& index, Stamps& stamps)
      : tree_(tree), index_(index), stamps_(stamps) {}

  bool holds_in_log(const pools::Event& event);
  // What a caller reports without a stamp is about the code as it is now.
  bool holds_as_reported(const pools::Event& event);

  struct Review {
    bool has_changed = false;           // Some record would now be judged otherwise.
    std::vector<std::string> outdated;  // The branches and globals whose records held, and do not.
  };
  Review review();

  // Call it after reading logs. Returns whether they must be read again, as a presumption fell.
  bool supersede();
  // Call it before all logs are read anew.
  void forget_logs();

  bool is_presumed(const std::string& id) const { return presumed_.contains(id); }
  bool has_stamped_logs(std::string_view id_path) const { return logged_.contains(id_path); }

 private:
  struct File {
    std::string path;  // Absolute. Empty if there is no such file.
    std::map<std::uint64_t, bool> verdicts;
  };
  struct Held {
    const File* file;
    std::uint64_t code;
  };

  bool holds(std::string_view id, const pools::Stamp& stamp);
  bool has_code(const File& file, std::uint64_t code);
  std::string find_near(const std::string& id_path);
  std::string find(const std::string& id_path);

  SourceTree& tree_;
  Index& index_;
  Stamps& stamps_;
  std::uint64_t generation_ = 0;
  std::map<std::string, File, std::less<>> files_;  // By id path.
  std::unordered_map<std::string, Held> held_;      // By branch or global.
  std::map<std::string, std::string> scanned_;      // Paths by id path, until the next review.

  std::set<std::string, std::less<>> logged_;  // The files of the logs' stamps.
  std::vector<std::string> newly_logged_;      // Those whose ids are not yet in superseded_.
  std::unordered_set<std::string> superseded_;
  std::unordered_set<std::string> presumed_;
};

}  // namespace branchseed
