#include "features/web/dictionaries.h"

#include <fmt/format.h>

#include <set>

#include "engine/project/settings.h"
#include "features/web/application.h"
#include "features/web/message.h"
#include "value/characters.h"
#include "value/printable.h"

namespace branchseed::web {
namespace {

// How often a field takes a value of its dictionary. A goal may need several to do so at once.
constexpr double kProbability = 0.7;

// Nothing for an integer that TOML cannot hold.
std::optional<std::string> literal(const std::string& json) {
  const Value value = load_json(json);
  if (value.is(Kind::kStr)) return toml_string(to_utf8(value.text()));
  return value.is(Kind::kInt) && !value.as_int().small() ? std::nullopt : std::optional(json);
}

// Schemathesis refuses the whole file for one key that it cannot parse.
std::optional<std::string> binding_of(std::string field) {
  if (field.starts_with("form.")) field.replace(0, 4, "body");
  if (!field.starts_with("body")) {
    return field.find('[') == std::string::npos ? std::optional(field) : std::nullopt;
  }
  std::string binding;
  for (std::size_t at = 0; at < field.size(); ++at) {
    const bool is_inside = !binding.empty() && binding.back() != '.';
    if (field.compare(at, 3, "[*]") == 0) {
      binding += binding == "body" || binding.ends_with(']') ? ".[*]" : "[*]";
      at += 2;
    } else if (field[at] == '.'
                   ? is_inside && at + 1 < field.size()
                   : (ascii::is_alnum(field[at]) || field[at] == '_' || field[at] == '-') &&
                         !binding.ends_with(']')) {
      binding += field[at];
    } else {
      return std::nullopt;
    }
  }
  return binding;
}

std::string unused_name(const std::string& text, std::set<std::string>& used) {
  std::string stem;
  for (const char c : text) {
    if (ascii::is_alnum(c)) stem += ascii::lower(c);
    if (!ascii::is_alnum(c) && !stem.ends_with('_')) stem += '_';
  }
  if (stem.ends_with('_')) stem.pop_back();
  std::string name = stem;
  for (int n = 2; !used.insert(name).second; ++n) name = fmt::format("{}_{}", stem, n);
  return name;
}

}  // namespace

std::string schemathesis_config(Engine& engine, const std::string& entry) {
  Application application(engine);
  std::string config = "# Written by `branchseed export --format schemathesis`.\n";
  std::set<std::string> names;
  std::set<std::string> labels;
  for (std::size_t i = 0; i < application.operations().size(); ++i) {
    const Operation& operation = application.operations()[i];
    const std::string label = operation.method + " " + operation.path;
    const bool is_wanted =
        entry.empty() || entry == label || entry.substr(entry.find(':') + 1) == operation.function;
    if (!is_wanted || !labels.insert(label).second) continue;
    std::string bindings;
    std::set<std::string> bound;
    for (const Vocabulary& vocabulary : application.vocabularies(i)) {
      const std::optional<std::string> binding = binding_of(vocabulary.field);
      std::string values;
      for (std::size_t at = 0; binding && at < vocabulary.values.size(); ++at) {
        const Tie& goal = vocabulary.goals[at];
        if (const std::optional<std::string> value = literal(vocabulary.values[at])) {
          values += fmt::format("  {}, # {}:{}\n", *value, printable(goal.file), goal.line);
        }
      }
      if (values.empty() || !bound.insert(*binding).second) continue;
      const std::string name = unused_name(label + " " + *binding, names);
      config += fmt::format("\n[dictionaries.{}]\nvalues = [\n{}]\n", name, values);
      bindings += fmt::format("{} = {{ dictionary = \"{}\", probability = {} }}\n",
                              toml_string(*binding), name, kProbability);
    }
    if (bindings.empty()) continue;
    config += fmt::format("\n[[operations]]\ninclude-name = {}\n[operations.parameters]\n{}",
                          toml_string(label), bindings);
  }
  if (labels.empty()) {
    throw UsageError(entry.empty()
                         ? "No Flask, FastAPI or Django operation was found; give --source the "
                           "application's folder."
                         : "There is no operation " + printable(entry) +
                               "; name its handler, or write METHOD /path.");
  }
  return config;
}

}  // namespace branchseed::web
