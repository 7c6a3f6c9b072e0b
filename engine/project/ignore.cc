#include "engine/project/ignore.h"

#include <fnmatch.h>

#include <optional>
#include <string_view>
#include <vector>

#include "engine/project/imports.h"
#include "engine/project/settings.h"
#include "engine/system/disk.h"

namespace branchseed {
namespace {

constexpr std::string_view kAnyFolders = "**";

struct Rule {
  std::vector<std::string> parts;  // One glob for each name along the path.
  bool negated = false;
  bool folders_only = false;
};

std::optional<Rule> parse_rule(std::string_view line) {
  if (line.ends_with('\r')) line.remove_suffix(1);
  while (line.ends_with(' ') && !line.ends_with("\\ ")) line.remove_suffix(1);
  if (line.starts_with('#')) return std::nullopt;
  Rule rule{.negated = line.starts_with('!'), .folders_only = line.ends_with('/')};
  if (rule.negated) line.remove_prefix(1);
  if (rule.folders_only) line.remove_suffix(1);
  const std::vector<std::string_view> parts = disk::split(line, '/');
  if (parts.empty()) return std::nullopt;
  if (line.find('/') == std::string_view::npos) rule.parts.emplace_back(kAnyFolders);
  rule.parts.insert(rule.parts.end(), parts.begin(), parts.end());
  // "a/**" is all that is inside a, and not a itself.
  if (rule.parts.back() == kAnyFolders) rule.parts.emplace_back("*");
  return rule;
}

// Only the last "**" that was passed ever needs to take more, so this is never exponential.
bool matches(const std::vector<std::string>& globs, const std::vector<std::string>& names) {
  std::optional<std::size_t> after_stars;
  std::size_t resume = 0;
  std::size_t glob = 0;
  for (std::size_t name = 0; name < names.size();) {
    if (glob < globs.size() && globs[glob] == kAnyFolders) {
      after_stars = ++glob;
      resume = name;
    } else if (glob < globs.size() && ::fnmatch(globs[glob].c_str(), names[name].c_str(), 0) == 0) {
      ++glob;
      ++name;
    } else if (after_stars) {
      glob = *after_stars;
      name = ++resume;
    } else {
      return false;
    }
  }
  return glob == globs.size();
}

// A package may bear any of these names.
bool is_build_output(const std::string& folder) {
  const std::string_view name = disk::name(folder);
  return (name == "build" || name == "_build" || name == "dist") && !is_regular_package(folder) &&
         !is_regular_package(disk::parent(folder));
}

bool is_repository(const std::string& folder) { return disk::exists(disk::join(folder, ".git")); }

}  // namespace

std::string repository_of(std::string folder) {
  while (!is_repository(folder)) {
    if (folder == "/") return {};
    folder = disk::parent(folder);
  }
  return folder;
}

struct IgnoreRules::File {
  using Chain = std::shared_ptr<const File>;

  static Chain added(const Chain& outer, const std::string& folder, std::string_view text) {
    File file{.folder = folder, .outer = outer};
    for (const std::string_view line : disk::split(text, '\n')) {
      if (std::optional<Rule> rule = parse_rule(line)) file.rules.push_back(std::move(*rule));
    }
    return file.rules.empty() ? outer : std::make_shared<const File>(std::move(file));
  }

  static bool ignores(const Chain& chain, const std::string& path, bool is_folder) {
    for (const File* file = chain.get(); file; file = file->outer.get()) {
      const std::string way = disk::relative(path, file->folder);
      const std::vector<std::string_view> parts = disk::split(way, '/');
      const std::vector<std::string> names(parts.begin(), parts.end());
      for (std::size_t i = file->rules.size(); i-- > 0;) {
        const Rule& rule = file->rules[i];
        if ((is_folder || !rule.folders_only) && matches(rule.parts, names)) return !rule.negated;
      }
    }
    return false;
  }

  std::string folder;
  std::vector<Rule> rules;
  Chain outer;
};

IgnoreRules IgnoreRules::at_top(const std::string& folder, TrackedFiles& tracked) {
  std::string at = repository_of(folder);
  if (at.empty()) at = settings_for(folder).folder;
  IgnoreRules rules(tracked);
  const std::string way = at.empty() ? "" : disk::relative(folder, at);
  for (const std::string_view name : disk::split(way, '/')) {
    rules.add_rules_of(at);
    at = disk::join(at, name);
    if (File::ignores(rules.patterns_, at, true)) {
      rules.patterns_ = rules.excludes_ = nullptr;
      break;
    }
  }
  rules.add_rules_of(folder);
  return rules;
}

IgnoreRules IgnoreRules::entering(const std::string& folder) const {
  IgnoreRules result = *this;
  result.only_tracked_ = ignores_if_untracked(folder, true);
  result.add_rules_of(folder);
  return result;
}

void IgnoreRules::add_rules_of(const std::string& folder) {
  if (is_repository(folder)) {
    repository_ = folder;
    patterns_ = excludes_;  // An outer .gitignore has no say here.
    only_tracked_ = false;
  }
  constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
  std::string text = disk::read(disk::join(folder, ".gitignore")).bytes;
  if (text.starts_with(kByteOrderMark)) text.erase(0, kByteOrderMark.size());
  std::string excluded;
  for (const std::string& pattern : settings_in(folder).value_or(Settings()).exclude) {
    excluded += '\n' + pattern;
  }
  patterns_ = File::added(patterns_, folder, text + excluded);
  excludes_ = File::added(excludes_, folder, excluded);
}

bool IgnoreRules::ignores_if_untracked(const std::string& path, bool is_folder) const {
  return only_tracked_ || (is_folder && is_build_output(path)) ||
         File::ignores(patterns_, path, is_folder);
}

bool IgnoreRules::ignores(const std::string& path, bool is_folder) const {
  if (!ignores_if_untracked(path, is_folder)) return false;
  return repository_.empty() || File::ignores(excludes_, path, is_folder) ||
         !tracked_->holds(repository_, path);
}

}  // namespace branchseed
