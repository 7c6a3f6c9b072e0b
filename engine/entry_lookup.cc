#include "engine/entry_lookup.h"

#include <algorithm>

#include "evaluator/program.h"
#include "extractor/walk.h"
#include "value/printable.h"

namespace branchseed {
namespace {

constexpr std::size_t kNamedRivals = 3;
constexpr int kExportDepth = 3;

// The ways to read the entry as a module and a function in it. No module means any.
std::vector<std::pair<std::string, std::string>> readings(const std::string& entry) {
  if (const std::size_t colon = entry.rfind(':'); colon != std::string::npos) {
    return {{entry.substr(0, colon), entry.substr(colon + 1)}};
  }
  std::vector<std::pair<std::string, std::string>> found{{"", entry}};
  for (std::size_t dot = entry.find('.'); dot != std::string::npos;
       dot = entry.find('.', dot + 1)) {
    found.emplace_back(entry.substr(0, dot), entry.substr(dot + 1));
  }
  return found;
}

// The last definition of that name wins, as in Python.
const ir::Scope* function_named(const ir::Module& module, const std::string& name) {
  for (const char* suffix : {"", ".__init__", ".__new__", ".__post_init__"}) {
    const auto found =
        std::find_if(module.scopes.rbegin(), module.scopes.rend(), [&](const ir::Scope& scope) {
          return scope.type != ir::Scope::Type::kModule && scope.type != ir::Scope::Type::kClass &&
                 scope.qualified == name + suffix;
        });
    if (found != module.scopes.rend()) return &*found;
  }
  return nullptr;
}

// Where the function is defined, if the module only imports it, as many packages do.
Entry function_in(Project& project, const SourceFile& file, const std::string& name, int depth) {
  if (const ir::Scope* own = function_named(*file.source.module, name)) return {&file, own};
  const std::string top = name.substr(0, name.find('.'));
  Entry found;
  ir::each_statement(file.source.module->top().body, [&](const ir::Stmt& statement) {
    const auto* import = depth > 0 ? statement.as<ir::ImportFrom>() : nullptr;
    for (std::size_t i = 0; import != nullptr && i < import->names.size(); ++i) {
      const auto& [given, renamed] = import->names[i];
      if (given != "*" && (renamed.empty() ? given : renamed) != top) continue;
      const ModuleSource* from = project.find(evaluator::absolute_import(file.source, *import));
      if (from == nullptr || from->module == nullptr) continue;
      const std::string there = given == "*" ? name : given + name.substr(top.size());
      const Entry inner = function_in(project, project.file_of(*from), there, depth - 1);
      if (inner.scope != nullptr) found = inner;
    }
  });
  return found;
}

// Null unless the aim's file can import it, by its full name or as a module beside its own.
const SourceFile* file_near(const Aim& aim, const std::string& place) {
  if (place.empty()) return aim.target.file;
  const ModuleSource& own = aim.target.file->source;
  const std::string package =
      own.is_package ? own.name + '.' : own.name.substr(0, own.name.rfind('.') + 1);
  for (const std::string& name : {place, package + place}) {
    const ModuleSource* source = aim.workspace->project.find(name);
    if (source != nullptr && source->module != nullptr) {
      return &aim.workspace->project.file_of(*source);
    }
  }
  return nullptr;
}

// The files of the source that the place may mean, and that define the function.
std::vector<std::string> files_with(Analysis& analysis, const std::string& place,
                                    const std::string& function) {
  const bool is_path = place.ends_with(".py") || place.find('/') != std::string::npos;
  const std::string word = function.substr(0, function.find('.'));
  std::vector<std::string> exact;
  std::vector<std::string> partial;
  for (const std::string& file :
       is_path ? std::vector{analysis.tree().named(place)} : analysis.files()) {
    const std::string module = module_name(file, import_root(disk::parent(file)));
    // A package exports its modules' functions, and a namespace package's name may have more parts
    // than its folders show.
    const bool is_near = module.starts_with(place + '.') || module.ends_with('.' + place) ||
                         place.ends_with('.' + module);
    if (!is_path && !place.empty() && module != place && !is_near) continue;
    // Reading a file is far cheaper than parsing it.
    if (place.empty() && disk::read(file).bytes.find(word) == std::string::npos) continue;
    const Parsed parsed = analysis.parsed(file);
    if (parsed.module && function_named(*parsed.module, function) != nullptr) {
      (is_near ? partial : exact).push_back(file);
    }
  }
  return exact.empty() ? partial : exact;
}

[[noreturn]] void refuse_rivals(const SourceTree& tree, const std::vector<std::string>& files,
                                const std::string& function) {
  std::string names;
  for (std::size_t i = 0; i < std::min(files.size(), kNamedRivals); ++i) {
    names += (i == 0 ? "" : " or ") + tree.relative(files[i]) + ':' + function;
  }
  throw UsageError(printable(std::to_string(files.size()) + " files define " + function +
                             "; name one, as in " + names + "."));
}

[[noreturn]] void refuse_missing(const std::string& text, const std::string& where) {
  throw UsageError(printable("There is no function " + text + " in " + where +
                             "; name one as FUNCTION, CLASS.METHOD or PACKAGE.MODULE:FUNCTION."));
}

}  // namespace

FoundEntry find_entry(Analysis& analysis, const std::string& text) {
  for (const auto& [place, function] : readings(text)) {
    const std::vector<std::string> files = files_with(analysis, place, function);
    if (files.empty()) continue;
    if (files.size() > 1) refuse_rivals(analysis.tree(), files, function);
    Project& project = analysis.workspace_for(files.front()).project;
    const Entry found = function_in(project, project.open(files.front()), function,
                                    place.empty() ? 0 : kExportDepth);
    if (found.scope != nullptr) return {&project, found};
  }
  refuse_missing(text, analysis.tree().source());
}

Entry find_entry(const std::string& text, const Aim& aim) {
  // Of a property's getter and setter, the one that holds the branch.
  if (text.empty() || text == aim.target.scope().qualified) {
    return {aim.target.file, &aim.target.scope()};
  }
  for (const auto& [place, function] : readings(text)) {
    const SourceFile* file = file_near(aim, place);
    if (file == nullptr) continue;
    const Entry found =
        function_in(aim.workspace->project, *file, function, place.empty() ? 0 : kExportDepth);
    if (found.scope != nullptr) return found;
  }
  refuse_missing(text, aim.target.file->path);
}

}  // namespace branchseed
