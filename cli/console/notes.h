// What `show` says of one branch or goal.
#pragma once

#include "cli/console/terminal.h"
#include "features/inspection/inspection.h"

namespace branchseed::cli {

namespace style {
inline constexpr const char* kGood = "32";
inline constexpr const char* kPartial = "33";
inline constexpr const char* kBad = "31";
inline constexpr const char* kStrong = "1";
inline constexpr const char* kFaint = "2";
}  // namespace style

// Why the outcome has its status, as a clause.
std::string explain(const inspection::FileView& file, const inspection::BranchView& branch,
                    bool outcome);

class Notes {
 public:
  Notes(const inspection::Inspection& inspection, const inspection::FileView& file,
        Terminal& terminal, std::size_t indent)
      : inspection_(inspection), file_(file), terminal_(terminal), indent_(indent) {}

  // In detail: with its pools, every record, and the reason for each seed.
  void branch(cfg::BranchIndex index, bool in_detail);
  // An outcome that was never taken.
  void goal(cfg::BranchIndex index, bool outcome);

 private:
  Phrase lead(std::size_t depth, std::string_view label, const char* style) const;
  void row(std::size_t depth, std::string_view label, const std::string& text,
           const char* style = "");
  void pools(const inspection::BranchView& branch, bool in_detail);
  void outcome(const inspection::BranchView& branch, bool value, bool in_detail);
  void records(std::size_t depth, const inspection::OutcomeView& outcome, bool in_detail);
  void seeds(std::size_t depth, const inspection::OutcomeView& outcome, bool in_detail);

  const inspection::Inspection& inspection_;
  const inspection::FileView& file_;
  Terminal& terminal_;
  std::size_t indent_;
};

}  // namespace branchseed::cli
