#include "engine/project/tree.h"

#include <algorithm>
#include <deque>
#include <set>

#include "engine/project/ignore.h"
#include "engine/project/imports.h"
#include "engine/system/disk.h"
#include "value/printable.h"
#include "value/usage_error.h"

namespace branchseed {
namespace {

constexpr std::string_view kForeignNames[] = {"__pycache__", "__pypackages__", "dist-packages",
                                              "node_modules", "site-packages"};
constexpr std::string_view kEnvironmentMarks[] = {"pyvenv.cfg", "conda-meta"};

bool is_python_name(std::string_view name) {
  return name.ends_with(".py") && !name.starts_with('.');
}

// A folder of tools, copies or other people's code.
bool is_foreign(std::string_view name) {
  return name.starts_with('.') || std::ranges::count(kForeignNames, name) > 0 ||
         name.ends_with(".egg") || name.ends_with(".egg-info");
}

// Nor is a virtual environment wanted. A walk tells that from the listing, which it needs anyway.
bool is_environment(const disk::Listing& listing) {
  return std::ranges::any_of(listing.entries, [](const disk::Entry& entry) {
    return std::ranges::count(kEnvironmentMarks, entry.name) > 0;
  });
}

bool is_environment(const std::string& folder) {
  return std::ranges::any_of(kEnvironmentMarks, [&](std::string_view mark) {
    return disk::exists(disk::join(folder, mark));
  });
}

bool is_wanted(const std::string& path, bool is_folder, const IgnoreRules& rules) {
  const bool fits = is_folder ? !is_foreign(disk::name(path)) : is_python_name(disk::name(path));
  return fits && !rules.ignores(path, is_folder);
}

class Walk {
 public:
  // Links wait until all that can be reached without them is known, so real names win.
  SourceTree::Scan from(const std::string& top, TrackedFiles& tracked) && {
    visit({top, true, IgnoreRules::at_top(top, tracked)}, top);
    for (; !links_.empty(); links_.pop_front()) {
      const Item& link = links_.front();
      const std::string target = disk::real(link.path).value_or(link.path);
      if (!disk::within(top, target)) visit(link, target);  // Else it would take in all around.
    }
    std::sort(scan_.files.begin(), scan_.files.end());
    scan_.unreadable.merge(tracked.failures());
    return std::move(scan_);
  }

 private:
  struct Item {
    std::string path;
    bool is_folder;
    IgnoreRules rules;  // Inside it, for a folder.
  };

  void visit(const Item& item, const std::string& real) {
    if (!seen_.insert(real).second) return;
    if (!item.is_folder) return scan_.files.push_back(item.path);
    const disk::Listing listing = disk::list(item.path);
    const bool is_top = seen_.size() == 1;
    if (!is_top && is_environment(listing)) return;
    if (!listing.error.empty()) scan_.unreadable[item.path] = listing.error;
    for (const disk::Entry& entry : listing.entries) {
      const std::string path = disk::join(item.path, entry.name);
      if (!is_wanted(path, entry.is_folder, item.rules)) continue;
      Item child{path, entry.is_folder, entry.is_folder ? item.rules.entering(path) : item.rules};
      if (entry.is_link) {
        links_.push_back(std::move(child));
      } else {
        visit(child, disk::join(real, entry.name));
      }
    }
  }

  SourceTree::Scan scan_;
  std::set<std::string> seen_;
  std::deque<Item> links_;
};

// Whether a walk from the folder would come to the file along this very path.
bool is_reached(const std::string& file, std::string folder, TrackedFiles& tracked) {
  IgnoreRules rules = IgnoreRules::at_top(folder, tracked);
  const std::string way = disk::relative(file, folder);
  for (const std::string_view name : disk::split(way, '/')) {
    folder = disk::join(folder, name);
    if (!is_wanted(folder, folder != file, rules)) return false;
    if (folder == file) break;
    if (is_environment(folder)) return false;
    rules = rules.entering(folder);
  }
  return true;
}

[[noreturn]] void refuse(const std::string& message) { throw UsageError(printable(message)); }

}  // namespace

SourceTree::SourceTree(const std::string& source) {
  const std::string path = source.empty() ? source : disk::absolute(source);
  if (disk::is_folder(path)) {
    source_ = folder_ = disk::real(path).value_or(path);
  } else if (disk::is_file(path)) {
    folder_ = disk::real(disk::parent(path)).value_or(disk::parent(path));
    source_ = disk::join(folder_, disk::name(path));
  } else {
    refuse("There is no file or folder '" + source + "'; give --source the path of your code.");
  }
}

std::string SourceTree::relative(const std::string& file) const {
  return disk::relative(file, folder_);
}

SourceTree::Scan SourceTree::walk() const {
  return source_ == folder_ ? Walk().from(folder_, tracked_) : Scan{.files = {source_}};
}

SourceTree::Scan SourceTree::scan() {
  Scan result = walk();
  const std::lock_guard lock(mutex_);
  id_paths_ = id_paths_of(result.files);
  return result;
}

// The path, spelt from the source folder on: without links if that is possible.
std::optional<std::string> SourceTree::inside(const std::string& path) const {
  if (source_ != folder_) {
    return disk::real(path) == disk::real(source_) ? std::optional(source_) : std::nullopt;
  }
  std::optional<std::string> target = disk::real(path);
  if (target && disk::within(*target, folder_) && is_reached(*target, folder_, tracked_))
    return target;
  for (std::string at = disk::parent(path);; at = disk::parent(at)) {
    const std::optional<std::string> real = disk::real(at);
    if (real && disk::within(*real, folder_)) return disk::join(*real, disk::relative(path, at));
    if (at == "/") return std::nullopt;
  }
}

std::optional<std::string> SourceTree::member(const std::string& path) const {
  if (!disk::is_file(path)) return std::nullopt;
  std::optional<std::string> file = inside(disk::absolute(path));
  if (file && *file != source_ && !is_reached(*file, folder_, tracked_)) return std::nullopt;
  return file;
}

std::string SourceTree::named(std::string_view file) const {
  const std::string given(file);
  std::string complaint;
  for (const std::string& path :
       {disk::absolute(given),
        disk::absolute(given.starts_with('/') ? given : disk::join(folder_, given))}) {
    if (!disk::exists(path)) continue;
    const std::optional<std::string> found = inside(path);
    if (disk::is_folder(path)) {
      complaint = "'" + given + "' is a folder; name a file, or pass the folder as --source.";
    } else if (!found) {
      complaint = "'" + given + "' is outside the source " + source_ +
                  "; pass it or its folder as --source.";
    } else if (*found != source_ && !found->ends_with(".py")) {
      complaint = "'" + given + "' is not a .py file; if it is Python, pass it as --source.";
    } else {
      return *found;
    }
  }
  if (!complaint.empty()) refuse(complaint);
  refuse("There is no file '" + given + "'; give its path from the current folder or from " +
         folder_ + ".");
}

SourceTree::IdPaths SourceTree::id_paths_of(const std::vector<std::string>& files) const {
  std::map<std::string, std::string> roots;
  std::map<std::string, std::size_t> bearers;
  IdPaths paths;
  for (const std::string& file : files) {
    const auto [root, is_new] = roots.try_emplace(disk::parent(file));
    if (is_new) root->second = import_root(root->first);
    ++bearers[paths[file] = disk::relative(file, root->second)];
  }
  for (auto& [file, path] : paths) {
    if (bearers[path] > 1) path = "./" + relative(file);
  }
  return paths;
}

std::string SourceTree::id_path(const std::string& file) {
  // A file that is imported from the source folder, from above it or from its src/ always keeps
  // its path, so most sources need no walk.
  const std::string root = import_root(disk::parent(file));
  std::string path = disk::relative(file, root);
  if (!disk::within(file, folder_) || disk::within(folder_, root)) return path;
  if (root == disk::join(folder_, "src") && !disk::exists(disk::join(folder_, path))) return path;

  const std::lock_guard lock(mutex_);
  if (!id_paths_.contains(file)) id_paths_ = id_paths_of(walk().files);
  return id_paths_.try_emplace(file, path).first->second;
}

void SourceTree::forget() {
  const std::lock_guard lock(mutex_);
  id_paths_.clear();
}

}  // namespace branchseed
