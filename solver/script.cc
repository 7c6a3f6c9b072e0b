#include "solver/script.h"

#include <span>

namespace branchseed {
namespace {

using Form = Node::Form;

void print(const Node& node, std::string& out);

void print_all(std::span<const Node> nodes, std::string& out, bool is_dict = false) {
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    if (i > 0) out += is_dict && i % 2 == 1 ? ": " : ", ";
    if (nodes[i].passed == Node::Passed::kByName) out.append(nodes[i].parameter) += '=';
    if (nodes[i].passed == Node::Passed::kUnpacked) out += "**";
    print(nodes[i], out);
  }
}

void print_display(const Node& node, std::string& out) {
  const Kind kind = node.value.kind();
  out += kind == Kind::kList        ? "["
         : kind == Kind::kTuple     ? "("
         : kind == Kind::kFrozenSet ? "frozenset({"
                                    : "{";
  print_all(node.parts, out, kind == Kind::kDict);
  out += kind == Kind::kList        ? "]"
         : kind == Kind::kTuple     ? (node.parts.size() == 1 ? ",)" : ")")
         : kind == Kind::kFrozenSet ? "})"
                                    : "}";
}

void print(const Node& node, std::string& out) {
  if (node.form == Form::kValue) {
    const std::optional<std::string> text = to_source(node.value);
    if (!text) throw Unsupported{"the source of an unknown"};
    out += *text;
  } else if (node.form == Form::kDisplay) {
    print_display(node, out);
  } else if (node.form == Form::kCall) {
    print(node.parts[0], out);
    print_all(std::span(node.parts).subspan(1), out += '(');
    out += ')';
  } else if (node.form == Form::kGet || node.form == Form::kSet) {
    print(node.parts[0], out);
    (out += '.') += node.text;
    if (node.form == Form::kSet) print(node.parts[1], out += " = ");
  } else {
    out += node.text;
  }
}

}  // namespace

void each_node(const Node& node, const std::function<void(const Node&)>& visit) {
  visit(node);
  for (const Node& part : node.parts) each_node(part, visit);
}

std::string source_of(const Node& node) {
  std::string text;
  print(node, text);
  return text;
}

void add_imports(const Node& node, std::set<std::string>& imports) {
  if (!node.import.empty()) imports.insert(node.import);
  for (const Node& part : node.parts) add_imports(part, imports);
}

Script::Script(Objects objects, std::vector<Node> steps)
    : objects_(std::move(objects)), steps_(std::move(steps)) {
  for (const std::string& line : bare_lines()) text_.append(text_.empty() ? "" : "\n").append(line);
}

void Script::set_stage(Stage stage) {
  if (stage.surroundings.empty()) return;
  stage_ = std::move(stage);
  text_ = text_of(setup(), call());
}

void Script::each_node(const std::function<void(const Node&)>& visit) const {
  for (const auto& object : objects_) branchseed::each_node(object.second, visit);
  for (const Node& step : steps_) branchseed::each_node(step, visit);
}

std::set<std::string> Script::imports() const {
  std::set<std::string> all = stage_.imports;
  for (const auto& object : objects_) add_imports(object.second, all);
  for (const Node& step : steps_) add_imports(step, all);
  return all;
}

std::vector<std::string> Script::bare_lines() const {
  std::vector<std::string> lines;
  for (const auto& [name, made] : objects_) print(made, lines.emplace_back(name + " = "));
  for (std::size_t i = 0; i + 1 < steps_.size(); ++i) print(steps_[i], lines.emplace_back());
  lines.push_back(bare_call());
  return lines;
}

std::vector<std::string> Script::staged(std::string_view before_call) const {
  constexpr std::string_view kIndent = "    ";
  std::vector<std::string> lines = stage_.definitions;
  if (stage_.managers.size() == 1) {
    lines.push_back("with " + stage_.managers.front() + ":");
  } else {
    lines.emplace_back("with (");
    for (const std::string& item : stage_.managers) lines.emplace_back(kIndent) += item + ",";
    lines.emplace_back("):");
  }
  for (const std::string& line : stage_.preparations) lines.emplace_back(kIndent) += line;
  std::vector<std::string> steps = bare_lines();
  steps.back() = std::string(before_call) + stage_.around_call.first + steps.back() +
                 stage_.around_call.second;
  for (const std::string& line : steps) lines.emplace_back(kIndent) += line;
  return lines;
}

std::vector<std::string> Script::code() const {
  return surroundings().empty() ? bare_lines() : staged("");
}

std::vector<std::string> Script::setup() const {
  if (surroundings().empty()) {
    std::vector<std::string> lines = bare_lines();
    lines.pop_back();
    return lines;
  }
  std::string function = "def " + stage_.function + "():";
  for (const std::string& line : staged("return ")) {
    if (!line.empty()) function.append("\n    ").append(line);
  }
  return {function};
}

std::string Script::call() const {
  return surroundings().empty() ? bare_call() : stage_.function + "()";
}

std::string Script::bare_call() const {
  const Node& last = steps_.back();
  if (last.form != Form::kSet) return source_of(last);
  return "setattr(" + source_of(last.parts[0]) + ", '" + last.text + "', " +
         source_of(last.parts[1]) + ")";
}

std::string Script::text_of(const std::vector<std::string>& setup, std::string call) {
  if (setup.empty()) return call;
  std::string text;
  for (const std::string& line : setup) (text += line) += '\n';
  return text += call;
}

}  // namespace branchseed
