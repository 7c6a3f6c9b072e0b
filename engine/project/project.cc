#include "engine/project/project.h"

#include <algorithm>
#include <stdexcept>

namespace branchseed {
namespace {

Lookup::Found kind_of(const std::optional<ModuleLocation>& location) {
  if (!location) return Lookup::Found::kNothing;
  if (location->file.empty()) return Lookup::Found::kNamespace;
  return location->folders.empty() ? Lookup::Found::kModule : Lookup::Found::kPackage;
}

}  // namespace

bool still_hold(const std::vector<Lookup>& lookups, const SearchPath& path, Contents& contents) {
  return std::all_of(lookups.begin(), lookups.end(), [&](const Lookup& lookup) {
    const std::optional<ModuleLocation> location = contents.located(path, lookup.name);
    if (lookup.found != kind_of(location)) return false;
    return lookup.hash == 0 || (location && lookup.hash == contents.hash(location->file));
  });
}

Project::Project(SourceTree& tree, Contents& contents, SearchPath path)
    : tree_(tree), contents_(contents), path_(std::move(path)) {}

Project::Module& Project::add(std::string_view name, const std::string& path, bool is_package) {
  Module module{.path = path};
  if (!path.empty()) module.file.path = tree_.relative(path);
  module.file.source = {std::string(name), is_package};
  return modules_.emplace_back(std::move(module));
}

const ModuleSource* Project::locate(std::string_view name) {
  auto known = by_name_.find(name);
  if (known == by_name_.end()) {
    const std::optional<ModuleLocation> location = contents_.located(path_, name);
    Module* module = location ? &add(name, location->file, !location->folders.empty()) : nullptr;
    if (module) module->lookup = lookups_.size();
    lookups_.push_back({std::string(name), kind_of(location)});
    known = by_name_.emplace(name, module).first;
  }
  return known->second ? &known->second->file.source : nullptr;
}

void Project::read(Module& module) {
  if (module.path.empty() || module.parsed.module) return;
  module.parsed = contents_.parsed(module.path);
  module.file.source.module = module.parsed.module.get();
  module.file.source.changing = module.parsed.changing.get();
  if (module.lookup) lookups_[*module.lookup].hash = module.parsed.hash;
}

void Project::read(const ModuleSource& located) {
  const auto named = by_name_.find(located.name);
  if (named != by_name_.end() && named->second) read(*named->second);
}

const ModuleSource* Project::find(std::string_view name) {
  const ModuleSource* source = locate(name);
  if (source) read(*source);
  return source;
}

const SourceFile& Project::open(const std::string& file) {
  Module*& module = opened_[file];
  if (!module) {
    const std::string name = module_name(file, path_.front());
    locate(name);
    Module*& imported = by_name_[name];
    // No import finds a script without ".py", or a module that a package of its name hides.
    const bool is_package = disk::name(file) == "__init__.py" && name != "__init__";
    module = imported && imported->path == file ? imported : &add(name, file, is_package);
    if (!imported) imported = module;
  }
  return with_graphs(*module);
}

const SourceFile& Project::file_of(const ModuleSource& source) {
  const auto is_it = [&](const Module& module) {
    return module.file.source.module == source.module && module.file.source.name == source.name;
  };
  const auto named = by_name_.find(source.name);
  if (named != by_name_.end() && named->second && is_it(*named->second)) {
    return with_graphs(*named->second);
  }
  const auto hidden = std::find_if(modules_.begin(), modules_.end(), is_it);
  if (hidden == modules_.end()) throw std::logic_error(source.name + " is not of this project");
  return with_graphs(*hidden);
}

const SourceFile& Project::with_graphs(Module& module) {
  read(module);
  if (module.id_path.empty() && module.parsed.module) {
    std::string id_path = tree_.id_path(module.path);
    module.file.graphs = cfg::build(*module.parsed.module, id_path);
    module.id_path = std::move(id_path);
  }
  return module.file;
}

bool Project::is_current() {
  const auto unchanged = [&](const Module& module) {
    if (!module.parsed.module) return true;
    return contents_.hash(module.path) == module.parsed.hash &&
           (module.id_path.empty() || tree_.id_path(module.path) == module.id_path);
  };
  return std::all_of(modules_.begin(), modules_.end(), unchanged) &&
         still_hold(lookups_, path_, contents_);
}

}  // namespace branchseed
