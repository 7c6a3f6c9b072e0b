// Reads a pattern and subjects per JSON line, and prints what `re` would give and what the
// generator writes. Texts travel as code points, and results as Python expressions.
#include <iostream>
#include <nlohmann/json.hpp>

#include "evaluator/library/library.h"
#include "evaluator/library/regex_objects.h"
#include "value/regex/generator.h"

namespace branchseed {
namespace {

using nlohmann::json;

// The expression for a result, "raised", or null where the library cannot tell.
template <class Work>
json outcome(const Work& work) {
  try {
    return to_source(work()).value();
  } catch (const Raised&) {
    return "raised";
  } catch (const Unsupported&) {
    return nullptr;
  }
}

Value summary(const Value& match) {
  if (match.is(Kind::kNone)) return match;
  std::vector<Value> facts;
  for (const char* method : {"span", "groups", "groupdict", "lastindex", "lastgroup"}) {
    facts.push_back(library::call(std::string("re.Match.") + method, {match}));
  }
  return Value::list(facts);
}

json results(const Value& pattern, const Value& subject, const Value& pos, const Value& repl) {
  const auto call = [&](const std::string& method, std::vector<Value> arguments) {
    arguments.insert(arguments.begin(), pattern);
    return library::call("re.Pattern." + method, arguments);
  };
  json found;
  for (const char* method : {"match", "fullmatch", "search"}) {
    found[method] = outcome([&] { return summary(call(method, {subject, pos})); });
  }
  found["findall"] = outcome([&] { return call("findall", {subject, pos}); });
  found["split"] = outcome([&] { return call("split", {subject}); });
  found["subn"] = outcome([&] { return call("subn", {repl, subject}); });
  return found;
}

json answer(const json& request) {
  const Kind kind = request["bytes"] ? Kind::kBytes : Kind::kStr;
  const auto read = [&](const json& array) {
    const auto codes = array.get<std::vector<std::uint32_t>>();
    return Value::text(kind, Text(codes.begin(), codes.end()));
  };
  Value pattern;
  json reply = {{"flags", outcome([&] {
                   pattern = regex::Pattern::compile(read(request["pattern"]), request["flags"]);
                   return library::call("re.Pattern.flags", {pattern});
                 })}};
  if (!pattern.known()) return reply;
  reply["results"] = json::array();
  for (const json& each : request["subjects"]) {
    const Value pos = Value::integer(each[1].get<std::int64_t>());
    reply["results"].push_back(results(pattern, read(each[0]), pos, read(request["repl"])));
  }
  const regex::Regex& regex = pattern.as<regex::Pattern>()->regex();
  const auto spell = [&](const std::vector<Text>& texts) {
    std::vector<Value> values;
    values.reserve(texts.size());
    for (const Text& text : texts) values.push_back(Value::text(kind, text));
    return to_source(Value::list(values)).value();
  };
  for (const auto& [name, mode] :
       {std::pair("match", regex::Mode::kMatch), std::pair("fullmatch", regex::Mode::kFullMatch),
        std::pair("search", regex::Mode::kSearch)}) {
    if (!request["generate"]) break;
    reply["fitting"][name] = spell(regex::fitting(regex, {.mode = mode}));
    reply["missing"][name] = spell(regex::near_misses(regex, {.mode = mode}));
  }
  return reply;
}

}  // namespace
}  // namespace branchseed

int main() {
  for (std::string line; std::getline(std::cin, line);) {
    std::cout << branchseed::answer(nlohmann::json::parse(line)) << '\n';
  }
}
