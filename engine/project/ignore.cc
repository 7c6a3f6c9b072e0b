#include "engine/project/ignore.h"

#include <fnmatch.h>

#include <optional>
#include <string_view>

#include "engine/project/disk.h"
#include "engine/project/settings.h"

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

}  // namespace

struct IgnoreRules::File {
  std::string folder;
  std::vector<Rule> rules;
  std::shared_ptr<const File> outer;
};

IgnoreRules IgnoreRules::above(const std::string& folder) {
  std::string at = folder;
  while (at != "/" && !disk::exists(disk::join(at, ".git"))) at = disk::parent(at);
  if (!disk::exists(disk::join(at, ".git"))) at = settings_for(folder).folder;
  if (at.empty()) return {};
  IgnoreRules rules;
  const std::string way = disk::relative(folder, at);
  for (const std::string_view name : disk::split(way, '/')) {
    rules = rules.entering(at);
    at = disk::join(at, name);
    if (rules.ignores(at, true)) return {};
  }
  return rules;
}

IgnoreRules IgnoreRules::entering(const std::string& folder) const {
  constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
  std::string text = disk::read(disk::join(folder, ".gitignore")).bytes;
  if (text.starts_with(kByteOrderMark)) text.erase(0, kByteOrderMark.size());
  File file{.folder = folder, .outer = innermost_};
  for (const std::string& pattern : settings_in(folder).value_or(Settings()).exclude) {
    text += '\n' + pattern;
  }
  for (const std::string_view line : disk::split(text, '\n')) {
    if (std::optional<Rule> rule = parse_rule(line)) file.rules.push_back(std::move(*rule));
  }
  IgnoreRules result = *this;
  if (!file.rules.empty()) result.innermost_ = std::make_shared<const File>(std::move(file));
  return result;
}

bool IgnoreRules::ignores(const std::string& path, bool is_folder) const {
  for (const File* file = innermost_.get(); file; file = file->outer.get()) {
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

}  // namespace branchseed
