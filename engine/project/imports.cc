#include "engine/project/imports.h"

#include <algorithm>
#include <set>

#include "engine/system/disk.h"
#include "value/capacity.h"
#include "value/characters.h"

namespace branchseed {
namespace {

constexpr std::string_view kStandardModules =
    " abc aifc annotationlib antigravity argparse array ast asynchat asyncio asyncore atexit "
    "audioop base64 bdb binascii bisect builtins bz2 cProfile calendar cgi cgitb chunk cmath cmd "
    "code codecs codeop collections colorsys compileall compression concurrent configparser "
    "contextlib contextvars copy copyreg crypt csv ctypes curses dataclasses datetime dbm decimal"
    " difflib dis distutils doctest email encodings ensurepip enum errno faulthandler fcntl "
    "filecmp fileinput fnmatch fractions ftplib functools gc genericpath getopt getpass gettext "
    "glob graphlib grp gzip hashlib heapq hmac html http idlelib imaplib imghdr imp importlib "
    "inspect io ipaddress itertools json keyword lib2to3 linecache locale logging lzma mailbox "
    "mailcap marshal math mimetypes mmap modulefinder msilib msvcrt multiprocessing netrc nis "
    "nntplib nt ntpath nturl2path numbers opcode operator optparse os ossaudiodev pathlib pdb "
    "pickle pickletools pipes pkgutil platform plistlib poplib posix posixpath pprint profile "
    "pstats pty pwd py_compile pyclbr pydoc pydoc_data pyexpat queue quopri random re readline "
    "reprlib resource rlcompleter runpy sched secrets select selectors shelve shlex shutil signal"
    " site smtpd smtplib sndhdr socket socketserver spwd sqlite3 sre_compile sre_constants "
    "sre_parse ssl stat statistics string stringprep struct subprocess sunau symtable sys "
    "sysconfig syslog tabnanny tarfile telnetlib tempfile termios textwrap this threading time "
    "timeit tkinter token tokenize tomllib trace traceback tracemalloc tty turtle turtledemo "
    "types typing unicodedata unittest urllib uu uuid venv warnings wave weakref webbrowser "
    "winreg winsound wsgiref xdrlib xml xmlrpc zipapp zipfile zipimport zlib zoneinfo ";

bool is_standard(std::string_view name) {
  return kStandardModules.find(' ' + std::string(name) + ' ') != std::string_view::npos;
}

bool is_identifier(std::string_view name) {
  return !name.empty() && !ascii::is_digit(name[0]) &&
         std::ranges::all_of(
             name, [](unsigned char c) { return ascii::is_alnum(c) || c == '_' || c > 0x7f; });
}

bool is_project(const std::string& folder) {
  for (const char* mark : {"pyproject.toml", "setup.py", "setup.cfg", ".git"}) {
    if (disk::exists(disk::join(folder, mark))) return !is_regular_package(folder);
  }
  return false;
}

bool holds_top_packages(const std::string& folder) {
  const std::string_view name = disk::name(folder);
  return name == "site-packages" || name == "dist-packages" ||
         (name == "src" && is_project(disk::parent(folder)));
}

bool may_be_namespace(const std::string& folder) {
  return is_identifier(disk::name(folder)) && !is_project(folder) && !holds_top_packages(folder);
}

std::string above_regular_packages(std::string folder) {
  while (is_identifier(disk::name(folder)) && is_regular_package(folder)) {
    folder = disk::parent(folder);
  }
  return folder;
}

bool holds_module(const std::string& folder, std::string_view name) {
  const std::string path = disk::join(folder, name);
  return disk::is_folder(path) || disk::is_file(path + ".py");
}

// Whether an import names the folder, as `import acme.billing` names acme/ if billing is in it.
bool is_imported(const std::string& folder, const ImportHints& hints) {
  const std::string_view name = disk::name(folder);
  if (is_standard(name) || holds_module(folder, name)) return false;
  const std::string prefix = std::string(name) + '.';
  return std::any_of(hints.absolute.begin(), hints.absolute.end(), [&](const std::string& hint) {
    return hint.starts_with(prefix) && holds_module(folder, hint.substr(prefix.size()));
  });
}

std::string hinted_root(const std::string& folder, std::string root, const ImportHints& hints) {
  std::string above = root;
  for (std::size_t i = 0; i < capacity::kNamespaceDepth && may_be_namespace(above); ++i) {
    if (is_imported(above, hints)) root = disk::parent(above);
    above = disk::parent(above);
  }
  const auto depth = [&] {
    const std::string way = disk::relative(folder, root);
    return disk::split(way, '/').size();
  };
  // A dot in a folder's name would count as one more level.
  while (depth() < hints.level && root != "/" && disk::name(root).find('.') == std::string::npos) {
    root = disk::parent(root);
  }
  return root;
}

}  // namespace

bool is_regular_package(const std::string& folder) {
  return disk::is_file(disk::join(folder, "__init__.py"));
}

std::string import_root(const std::string& folder) {
  std::string root = above_regular_packages(folder);
  std::string above = root;
  for (std::size_t i = 0; i < capacity::kNamespaceDepth && may_be_namespace(above); ++i) {
    above = disk::parent(above);
    if (is_identifier(disk::name(above)) && is_regular_package(above)) return import_root(above);
    if (holds_top_packages(above)) return above;
  }
  return root;
}

ImportHints import_hints(const ir::Module& module) {
  ImportHints hints;
  std::set<std::string> names;
  const auto add = [&](const std::string& name) {
    const std::size_t dot = name.find('.');
    if (dot != std::string::npos) names.insert(name.substr(0, name.find('.', dot + 1)));
  };
  for (const ir::Stmt& statement : module.stmts) {
    if (const auto* plain = statement.as<ir::Import>()) {
      for (const ir::Alias& alias : plain->names) add(alias.name);
    } else if (const auto* from = statement.as<ir::ImportFrom>()) {
      hints.level = std::max(hints.level, static_cast<std::uint32_t>(from->level));
      if (from->level > 0) continue;
      for (const ir::Alias& alias : from->names) add(from->module + '.' + alias.name);
    }
  }
  hints.absolute.assign(names.begin(), names.end());
  return hints;
}

SearchPath search_path(const std::string& file, const ImportHints& hints,
                       const std::string& source_folder) {
  SearchPath path;
  const auto add = [&](const std::string& folder) {
    if (std::find(path.begin(), path.end(), folder) == path.end()) path.push_back(folder);
  };
  const auto add_with_src = [&](const std::string& folder) {
    add(folder);
    if (disk::is_folder(disk::join(folder, "src"))) add(disk::join(folder, "src"));
  };
  const std::string folder = disk::parent(file);
  const std::string root = import_root(folder);
  add(hinted_root(folder, root, hints));
  add(root);
  add(above_regular_packages(folder));  // A script imports what is beside it.
  // An installed package cannot import from the project that holds its environment.
  for (std::string at = root; at != "/" && !disk::name(at).ends_with("-packages");
       at = disk::parent(at)) {
    if (!is_project(at)) continue;
    add_with_src(at);
    break;
  }
  add_with_src(above_regular_packages(source_folder));
  return path;
}

std::optional<ModuleLocation> locate_module(const SearchPath& path, std::string_view name) {
  if (name.empty() || name.find('/') != std::string_view::npos) return std::nullopt;
  ModuleLocation found{.folders = path};
  bool at_top = true;
  for (const std::string_view part : disk::split(name, '.')) {
    ModuleLocation next;
    for (const std::string& folder : found.folders) {
      const std::string place = disk::join(folder, part);
      if (is_regular_package(place)) {
        next = {.file = disk::join(place, "__init__.py"), .folders = {place}};
        break;
      }
      if (disk::is_file(place + ".py")) {
        next = {.file = place + ".py"};
        break;
      }
      // A namespace package is Python's last resort: tests/json/ does not hide `json`.
      if (disk::is_folder(place) && !(at_top && is_standard(part))) next.folders.push_back(place);
    }
    if (next.file.empty() && next.folders.empty()) return std::nullopt;
    found = std::move(next);
    at_top = false;
  }
  return found;
}

std::string module_name(const std::string& file, const std::string& root) {
  std::string name = disk::relative(file, root);
  for (const std::string_view suffix : {"/__init__.py", ".py"}) {
    if (!name.ends_with(suffix)) continue;
    name.resize(name.size() - suffix.size());
    break;
  }
  std::replace(name.begin(), name.end(), '.', '_');
  std::replace(name.begin(), name.end(), '/', '.');
  return name;
}

}  // namespace branchseed
