#include "engine/secrets/origins.h"

#include <sys/stat.h>

#include <set>
#include <utility>

#include "engine/secrets/characters.h"
#include "engine/secrets/pairs.h"
#include "engine/system/disk.h"
#include "value/usage_error.h"

extern char** environ;  // NOLINT(readability-redundant-declaration): not every libc declares it.

namespace branchseed::secrets {
namespace {

constexpr std::size_t kKnownSecrets = 8'192;
constexpr std::int64_t kLargestFile = 131'072;  // In bytes.
constexpr std::size_t kLargestIgnoredSettings = 16'384;
constexpr std::size_t kMostFiles = 256;  // Of each sort: a program may work through any number.

constexpr std::string_view kSettingsFolders =
    " .aws .config .docker .kube .secrets .ssh conf config configs instance secrets settings ";
constexpr std::string_view kSettingsWords =
    " appsettings cfg cnf conf config configuration env envrc ini key netrc npmrc pem pgpass"
    " properties pypirc settings tfvars vault ";
constexpr std::string_view kDataSuffixes = " json jsonc toml xml yaml yml ";

std::string_view suffix_of(std::string_view name) {
  const std::size_t dot = name.rfind('.');
  return dot == kNowhere ? std::string_view() : name.substr(dot + 1);
}

bool is_derived(std::string_view path) {
  return path.ends_with(".pyc") ||
         std::ranges::any_of(disk::split(path, '/'), [](std::string_view name) {
           return is_listed(name, " .git __pycache__ dist-packages node_modules site-packages ") ||
                  name.ends_with("_cache");
         });
}

std::string_view trimmed(std::string_view text, std::string_view padding = kSpaces) {
  text = text.substr(0, text.find_last_not_of(padding) + 1);
  return text.substr(std::min(text.find_first_not_of(padding), text.size()));
}

// A table, a list or a block of text follows.
bool opens_more(std::string_view value) {
  return value.find_first_of("{[(|>") == 0 && !is_opaque(value);
}

}  // namespace

Origins::Origins(Names names, const std::string& source_folder)
    : names_(std::move(names)),
      of_environment_(kKnownSecrets),
      of_files_(kKnownSecrets),
      top_(repository_of(source_folder)) {
  if (names_.empty()) return;
  read_environment();
  std::set<std::string> folders;
  for (std::string folder : {source_folder, disk::absolute(".")}) {
    const std::string top = repository_of(folder);
    while (folders.insert(folder).second && !top.empty() && folder != top) {
      folder = disk::parent(folder);
    }
  }
  for (const std::string& folder : folders) read_folder(folder, true);
}

void Origins::find(std::string_view text, Findings& found) const {
  of_environment_.find(text, found);
  of_files_.find(text, found);
}

void Origins::read_environment() {
  if (names_.empty() || environ == nullptr) return;
  for (std::size_t i = 0; environ[i] != nullptr; ++i) {
    if (i == variables_.size()) variables_.push_back(nullptr);
    if (std::exchange(variables_[i], environ[i]) == environ[i]) continue;
    const std::string_view variable = environ[i];
    const std::size_t sign = variable.find('=');
    // These two name the running test or context.
    if (sign == kNowhere || variable.starts_with("BRANCHSEED_TRACE_") ||
        variable.starts_with("PYTEST_CURRENT_TEST=")) {
      continue;
    }
    read_setting(variable.substr(0, sign), variable.substr(sign + 1), of_environment_);
  }
}

void Origins::read_opened(const std::string& path) {
  if (names_.empty() || path.empty() || is_derived(path)) return;
  const std::string absolute = disk::absolute(path);
  read_file(absolute, sort_of(absolute));
}

void Origins::read_folder(const std::string& folder, bool with_subfolders) {
  for (const disk::Entry& entry : disk::list(folder).entries) {
    const std::string path = disk::join(folder, entry.name);
    if (!entry.is_folder) {
      if (const Sort sort = sort_of(path); sort >= Sort::kIgnored) read_file(path, sort);
    } else if (with_subfolders && entry.name[0] != '.' && is_listed(entry.name, kSettingsFolders)) {
      read_folder(path, false);
    }
  }
}

Origins::Sort Origins::sort_of(const std::string& path) {
  const std::string_view name = disk::name(path);
  const std::string_view suffix = suffix_of(name);
  const bool is_data = is_listed(suffix, kDataSuffixes);
  const bool is_text = suffix.empty() || suffix == "txt" || name.rfind('.') == 0;
  // Any other suffix may be a database's, whose locks a process loses when it closes the file.
  if (!is_data && !is_text && suffix != "py" && !name.starts_with(".env") &&
      !is_listed(suffix, kSettingsWords) && names_.judge(suffix) == Suspicion::kNone) {
    return Sort::kOther;
  }
  const std::vector<std::string> words = words_of(name);
  const bool is_named =
      std::ranges::any_of(words,
                          [](const auto& word) { return is_listed(word, kSettingsWords); }) ||
      names_.judge(words) != Suspicion::kNone ||
      is_listed(disk::name(disk::parent(path)), kSettingsFolders);
  // A literal in the source is no secret, but local_settings.py is no part of the source.
  if (suffix == "py") return is_named && is_ignored(path) ? Sort::kSettings : Sort::kOther;
  if (is_named) return Sort::kSettings;
  if (is_ignored(path)) return Sort::kIgnored;
  return is_data ? Sort::kData : Sort::kOther;
}

const IgnoreRules& Origins::rules_in(const std::string& folder) {
  if (const auto known = rules_.find(folder); known != rules_.end()) return known->second;
  IgnoreRules rules = folder == top_ ? IgnoreRules::at_top(top_, tracked_)
                                     : rules_in(disk::parent(folder)).entering(folder);
  return rules_.emplace(folder, std::move(rules)).first->second;
}

bool Origins::is_ignored(const std::string& path) {
  if (top_.empty() || path == top_ || !disk::within(path, top_)) return false;
  try {
    return rules_in(disk::parent(path)).ignores_if_untracked(path, false);
  } catch (const UsageError&) {
    return true;  // Some folder's settings are wrong, so it may be.
  }
}

void Origins::read_file(const std::string& path, Sort sort) {
  struct stat about{};
  if (sort == Sort::kOther || files_read_[sort] == kMostFiles ||
      ::stat(path.c_str(), &about) != 0 || !S_ISREG(about.st_mode) || about.st_size == 0 ||
      about.st_size > kLargestFile) {
    return;
  }
  const std::string text = disk::read(path).bytes;
  if (text.find('\0') != kNowhere || !texts_.insert(std::hash<std::string>()(path + text)).second) {
    return;
  }
  ++files_read_[sort];
  if (sort == Sort::kSettings ||
      (sort == Sort::kIgnored && text.size() <= kLargestIgnoredSettings)) {
    return read_settings(path, trimmed(text));
  }
  for_each_pair(text, [&](std::string_view name, char separator, std::string_view value) {
    if (separator != ' ' && looks_like_credential(value) && value.find(' ') == kNowhere &&
        is_secret_pair(names_, name, value, Place::kData)) {
      of_files_.add_with_encodings(value, safe_name(name));
    }
  });
}

void Origins::read_settings(std::string_view file, std::string_view text) {
  const std::string_view name = disk::name(file);
  // A file that is one value: /run/secrets/db, token.txt.
  if (trimmed(text, "=").find_first_of("\n=:") == kNowhere) {
    const bool is_mounted = disk::name(disk::parent(file)) == "secrets";
    return read_setting(is_mounted ? "secret" : name.substr(0, name.rfind(".txt")), text,
                        of_files_);
  }
  for (std::string_view line : disk::split(text, '\n')) {
    line = trimmed(line);
    if (line.starts_with('#')) continue;
    if (name == ".pgpass") read_setting("password", line.substr(line.rfind(':') + 1), of_files_);
    bool is_first = true;
    for_each_pair(line, [&](std::string_view key, char separator, std::string_view value) {
      if (separator == ' ' || opens_more(value)) return;
      // Unquoted, a line's one value may hold what would end it in a query.
      const auto at = static_cast<std::size_t>(value.data() - line.data());
      if (std::exchange(is_first, false) && line.find_first_of("\"'<{") == kNowhere) {
        value = trimmed(line.substr(at, line.find(" #", at) - at), " \t,;");
      }
      read_setting(key, value, of_files_);
    });
    if (!is_first) continue;
    // An item of a list, or a line of a key.
    const std::string_view item = trimmed(line, " \t\"',-");
    if (is_opaque(item)) read_setting(safe_name(name), item, of_files_);
  }
}

void Origins::read_setting(std::string_view name, std::string_view value,
                           KnownSecrets& known) const {
  value = trimmed(value);
  // Those two are in too many texts, and hide nothing.
  if (is_secret_pair(names_, name, value, Place::kSetting) &&
      !is_listed(lowered(value), " password secret ")) {
    known.add_with_encodings(value, safe_name(name));
  }
  for (const Finding& finding : find_secrets(names_, value)) {
    known.add_with_encodings(finding.part, safe_name(name));
  }
}

}  // namespace branchseed::secrets
