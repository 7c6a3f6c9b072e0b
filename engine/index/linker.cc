#include "engine/index/linker.h"

#include "engine/index/cache.h"
#include "engine/system/threads.h"

namespace branchseed {
namespace {

// An import that leads back to itself with a longer name would never end.
constexpr std::size_t kLongestName = 400;

// "a.b.c" as "a" and "b.c".
std::pair<std::string, std::string> split_first(const std::string& text, char separator) {
  const std::size_t at = text.find(separator);
  return {text.substr(0, at), at == std::string::npos ? "" : text.substr(at + 1)};
}

std::string joined(const std::string& a, const std::string& b) {
  return a.empty() || b.empty() ? a + b : a + '.' + b;
}

std::string without_last(const std::string& dotted) {
  const std::size_t dot = dotted.rfind('.');
  return dot == std::string::npos ? "" : dotted.substr(0, dot);
}

void add_all(const Linker::File& file, Linker::Ids& found) {
  for (Linker::Id i = 0; i < file.outline->units.size(); ++i) found.push_back(file.first + i);
}

}  // namespace

const Outline& Linker::outline(const std::string& path, const std::string& id_path) {
  const std::uint64_t hash = contents_.hash(path);
  Outline& known = outlines_[path];
  if (known.hash == hash) return known;
  if (std::optional<Outline> stored = read_outline(store_, id_path);
      stored && stored->hash == hash) {
    return known = std::move(*stored);
  }
  with_deep_stack([&] {
    const Parsed parsed = contents_.parsed(path);
    known = outline_of(*parsed.module);
    known.hash = parsed.hash;
  });
  write_outline(store_, id_path, known);
  return known;
}

Linker::File& Linker::open(const std::string& path) {
  if (const auto known = files_.find(path); known != files_.end()) return known->second;
  File made{.path = path, .id_path = tree_.id_path(path), .first = static_cast<Id>(size())};
  made.outline = &outline(path, made.id_path);
  made.search = search_path(path, made.outline->hints, tree_.folder());
  const std::string module = module_name(path, made.search.front());
  made.package = disk::name(path) == "__init__.py" ? module : without_last(module);
  File& file = files_.emplace(path, std::move(made)).first->second;
  for (const Unit& each : file.outline->units) {
    for (const std::string& name : each.names)
      file.by_name[name].push_back(static_cast<Id>(size()));
    homes_.push_back(&file);
  }
  return file;
}

const std::optional<ModuleLocation>& Linker::locate(const File& importer,
                                                    const std::string& module) {
  const auto [entry, is_new] = located_[importer.search].try_emplace(module);
  if (is_new) entry->second = locate_module(importer.search, module);
  return entry->second;
}

// An installed package has other people's beside it, which its checkout has not.
bool Linker::is_followed(const File& importer, const std::string& module,
                         const std::string& path) const {
  const std::string& root = importer.search.front();
  const std::string_view name = disk::name(root);
  const bool is_installed = name.ends_with("-packages") || name.starts_with("python3.");
  return !is_installed || disk::within(path, tree_.source()) ||
         split_first(module, '.').first == split_first(importer.package, '.').first;
}

bool Linker::find_in_module(File& importer, const std::string& module, const std::string& dotted,
                            Search& search) {
  const std::optional<ModuleLocation>& location = locate(importer, module);
  if (!location) return false;
  File* file = nullptr;
  if (!location->file.empty()) {
    if (!is_followed(importer, module, location->file)) return false;
    file = &open(location->file);
    if (dotted.empty()) add_all(*file, search.found);
    if (dotted.empty() || find_in_file(*file, dotted, search)) return true;
  }
  const auto [part, rest] = split_first(dotted, '.');
  const bool may_be_submodule = !location->folders.empty() && !part.empty();
  if (may_be_submodule && locate(importer, joined(module, part))) {
    find_in_module(importer, joined(module, part), rest, search);
    return true;
  }
  return file && find_in_file(*file, "__getattr__", search);
}

bool Linker::find_imported(File& file, const Unit& import, const std::string& rest,
                           Search& search) {
  const auto [named, member] = split_first(import.target, ':');
  std::string base = import.level > 0 ? file.package : "";
  for (std::uint32_t up = 1; up < import.level && !base.empty(); ++up) base = without_last(base);
  const std::string dotted = member == Unit::kEverything ? rest : joined(member, rest);
  return find_in_module(file, joined(base, named), dotted, search);
}

// Returns whether it came to a definition. In a package, `from . import part` comes to none.
bool Linker::find_in_file(File& file, const std::string& dotted, Search& search) {
  if (dotted.size() > kLongestName || !search.asked.emplace(&file, dotted).second) return false;
  const auto [name, rest] = split_first(dotted, '.');
  bool is_defined = false;
  if (const auto givers = file.by_name.find(name); givers != file.by_name.end()) {
    for (const Id id : givers->second) {
      search.found.push_back(id);
      const Unit& giver = unit(id);
      is_defined |= giver.kind != Unit::Kind::kImport || find_imported(file, giver, rest, search);
    }
  }
  const auto stars = file.by_name.find(Unit::kEverything);
  if (stars == file.by_name.end()) return is_defined;
  for (const Id id : stars->second) is_defined |= find_imported(file, unit(id), dotted, search);
  return is_defined;
}

const Linker::Ids& Linker::resolve(File& file, const std::string& dotted) {
  if (const auto known = file.resolved.find(dotted); known != file.resolved.end()) {
    return known->second;
  }
  Search search;
  if (dotted == Unit::kEverything) {
    add_all(file, search.found);
  } else {
    with_deep_stack([&] { find_in_file(file, dotted, search); });
  }
  return file.resolved[dotted] = std::move(search.found);
}

bool Linker::has_changed(const std::string& path) {
  const auto known = files_.find(path);
  return known != files_.end() && contents_.hash(path) != known->second.outline->hash;
}

// A module that was found and is gone shows as a changed file.
bool Linker::is_current() {
  for (const auto& [path, file] : files_) {
    if (has_changed(path)) return false;
  }
  for (const auto& [search, modules] : located_) {
    for (const auto& [module, location] : modules) {
      if (!location && locate_module(search, module)) return false;
    }
  }
  return true;
}

void Linker::clear() {
  files_.clear();
  homes_.clear();
  located_.clear();
}

}  // namespace branchseed
