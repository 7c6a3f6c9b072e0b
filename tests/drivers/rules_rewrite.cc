// Answers one JSON request per line with the rules' rewrites, for tests/rules.
#include <iostream>
#include <nlohmann/json.hpp>

#include "evaluator/library/objects.h"
#include "evaluator/library/regex_objects.h"
#include "evaluator/library/registry.h"
#include "rules/rules.h"

namespace branchseed {
namespace {

using nlohmann::json;

Value read(const json& tagged);

std::vector<Value> read_all(const json& array) {
  std::vector<Value> values;
  for (const json& each : array) values.push_back(read(each));
  return values;
}

Value read(const json& tagged) {
  static const std::map<std::string, Kind> kKinds = {
      {"str", Kind::kStr},     {"bytes", Kind::kBytes}, {"bytearray", Kind::kByteArray},
      {"tuple", Kind::kTuple}, {"list", Kind::kList},   {"frozenset", Kind::kFrozenSet},
      {"set", Kind::kSet}};
  const std::string tag = tagged[0];
  const json& body = tagged[1];
  if (tag == "unknown") return {};
  if (tag == "NoneType") return Value::none();
  if (tag == "bool") return Value::boolean(body);
  if (tag == "int") return Value::integer(*Int::parse(body.get<std::string>()));
  if (tag == "float") return Value::real(std::strtod(body.get<std::string>().c_str(), nullptr));
  if (tag == "call") return library::call(body.get<std::string>(), read_all(tagged[2]));
  if (tag == "input") {
    // The rules only compare origins, so any distinct addresses will do.
    static const std::array<std::max_align_t, 8> kOrigins{};
    Value value = read(body);
    value.origin = reinterpret_cast<const Term*>(&kOrigins.at(tagged[2]));
    return value;
  }
  if (tag == "dict") {
    const Value dict = Value::dict();
    for (const json& entry : body) dict.table().set(read(entry[0]), read(entry[1]));
    return dict;
  }
  const Kind kind = kKinds.at(tag);
  if (kind >= Kind::kTuple) return Value::collection(kind, read_all(body));
  const auto codes = body.get<std::vector<std::uint32_t>>();
  return Value::text(kind, Text(codes.begin(), codes.end()));
}

std::string spell(const Value& value) {
  if (const auto* match = value.as<regex::Match>()) {
    const regex::Query& query = match->query();
    const char* method = query.mode == regex::Mode::kFullMatch ? ".fullmatch(" : ".match(";
    return spell(query.pattern) + method + spell(query.subject) + ", " +
           std::to_string(match->captures().whole().start) + ")";
  }
  return to_source(value).value_or("UNKNOWN");
}

Value result_of(const rules::Step& step, Raised& error) {
  const library::Primitive* primitive = library::find(step.primitive);
  std::vector<Value> copies;
  for (const Value& argument : step.arguments) {
    if (!argument.known()) return {};
    const auto* stream = argument.as<library::Stream>();
    copies.push_back(stream ? library::make<library::Stream>(*stream) : shallow_copy(argument));
  }
  try {
    if (primitive != nullptr) return primitive->call({copies, step.keywords});
  } catch (const Raised& raised) {
    error = raised;
  } catch (const Unsupported&) {
    return {};
  }
  return {};
}

json answer(const json& request) {
  const std::string task = request["task"];
  if (task == "list") {
    json names = json::array();
    for (const library::Primitive* primitive : library::all_primitives()) {
      if (rules::invertible(primitive->name)) names.push_back(primitive->name);
    }
    return names;
  }
  const std::string name = request["primitive"];
  const std::vector<Value> arguments = read_all(request["arguments"]);
  std::vector<library::Keyword> keywords;
  for (const auto& [key, value] : request["keywords"].items()) {
    keywords.push_back({key, read(value)});
  }
  rules::Step step{name, arguments, keywords, {}, request["movable"]};
  Raised error;
  step.result = result_of(step, error);
  const std::string before = spell(Value::list(arguments));

  const Value goal = read(request["goal"]);
  std::vector<rules::Rewrite> rewrites;
  if (task == "invert") rewrites = rules::invert(step, goal);
  if (task == "mend") rewrites = rules::mend(step, error);
  if (task == "provoke") rewrites = rules::provoke(step, to_utf8(goal.text()));
  if (spell(Value::list(arguments)) != before) throw std::logic_error("a rule changed its step");

  json answers = json::array();
  for (const rules::Rewrite& rewrite : rewrites) {
    json changes = json::array();
    for (const auto& [i, value] : rewrite.arguments) changes.push_back({i, spell(value)});
    answers.push_back({{"changes", changes}, {"kind", rewrite.kind}, {"near", rewrite.near}});
  }
  return answers;
}

}  // namespace
}  // namespace branchseed

int main() {
  for (std::string line; std::getline(std::cin, line);) {
    std::cout << branchseed::answer(nlohmann::json::parse(line)) << '\n' << std::flush;
  }
}
