#include "engine/project/settings.h"

#define TOML_HEADER_ONLY 1
#include <toml++/toml.h>

#include <sstream>

#include "engine/system/disk.h"
#include "value/printable.h"
#include "value/usage_error.h"

namespace branchseed {
namespace {

class Reader {
 public:
  explicit Reader(const std::string& folder)
      : folder_(folder), file_(disk::join(folder, "pyproject.toml")) {}

  std::optional<Settings> read() const {
    // A file that is not meant for us may be as broken as it likes.
    const std::string text = disk::read(file_).bytes;
    if (text.find("branchseed") == std::string::npos) return std::nullopt;
    try {
      const toml::table document = toml::parse(text);
      const toml::node* table = document["tool"]["branchseed"].node();
      return table ? std::optional(settings(*table)) : std::nullopt;
    } catch (const toml::parse_error& error) {
      refuse(error.source(), "This is not valid TOML: " + std::string(error.description()));
    }
  }

 private:
  [[noreturn]] void refuse(const toml::source_region& at, const std::string& message) const {
    throw UsageError(printable(file_ + ':' + std::to_string(at.begin.line) + ": " + message + '.'));
  }

  std::string path(const std::string& key, const toml::node& value) const {
    const std::string given = value.value_or(std::string());
    if (given.empty()) refuse(value.source(), "Give `" + key + "` a path in quotes");
    return disk::absolute(given.starts_with('/') ? given : disk::join(folder_, given));
  }

  std::vector<std::string> texts(const std::string& key, const toml::node& value) const {
    const toml::array* items = value.as_array();
    if (!items || !(items->empty() || items->is_homogeneous<std::string>())) {
      refuse(value.source(), "Give `" + key + "` a list of strings, as in [\"a\", \"b\"]");
    }
    std::vector<std::string> result;
    for (const toml::node& item : *items) result.push_back(item.value_or(std::string()));
    return result;
  }

  Settings settings(const toml::node& table) const {
    if (!table.is_table()) refuse(table.source(), "Make `tool.branchseed` a table");
    Settings result{.folder = folder_};
    for (const auto& [name, value] : *table.as_table()) {
      const std::string key(name.str());
      if (key == "source") {
        result.source = path(key, value);
      } else if (key == "store") {
        result.store = path(key, value);
      } else if (key == "exclude") {
        result.exclude = texts(key, value);
      } else if (key == "secrets") {
        result.secrets = texts(key, value);
      } else {
        refuse(name.source(),
               "There is no setting `" + key + "`; use source, store, exclude or secrets");
      }
    }
    return result;
  }

  std::string folder_;
  std::string file_;
};

}  // namespace

std::optional<Settings> settings_in(const std::string& folder) { return Reader(folder).read(); }

Settings settings_for(const std::string& folder) {
  for (std::string at = disk::absolute(folder);; at = disk::parent(at)) {
    if (std::optional<Settings> found = settings_in(at)) return std::move(*found);
    if (at == "/" || disk::exists(disk::join(at, ".git"))) return {};
  }
}

std::string default_source() {
  const Settings settings = settings_for(".");
  if (!settings.folder.empty() && !disk::exists(settings.source)) {
    throw UsageError(printable("There is no file or folder '" + settings.source +
                               "'; correct `source` in " +
                               disk::join(settings.folder, "pyproject.toml") + '.'));
  }
  return settings.source;
}

std::string toml_string(const std::string& utf8) {
  std::ostringstream out;
  out << toml::toml_formatter(toml::value(utf8), toml::format_flags::none);
  return out.str();
}

}  // namespace branchseed
