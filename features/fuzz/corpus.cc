#include "features/fuzz/corpus.h"

#include <algorithm>
#include <array>

#include "features/fuzz/seed_tokens.h"
#include "value/printable.h"

namespace branchseed::fuzz {
namespace {

bool starts_with_any(std::string_view text, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(words, [&](auto word) { return text.starts_with(word); });
}

// A literal, or a buffer or stream that holds one.
Value text_in(const Node& input) {
  if (input.form != Node::Form::kCall || input.parts.size() != 2) return input.value;
  const std::string& callee = input.parts[0].text;
  const bool holds_it =
      callee == "memoryview" || callee.ends_with("BytesIO") || callee.ends_with("StringIO");
  return holds_it ? input.parts[1].value : Value();
}

bool is_text_type(std::string_view annotation) {
  return starts_with_any(annotation, {"str", "bytes", "bytearray", "memoryview", "AnyStr"});
}

bool is_other_type(std::string_view annotation) {
  const std::string_view outer = annotation.substr(0, annotation.find('['));
  constexpr auto kOthers =
      std::to_array<std::string_view>({"int", "float", "bool", "list", "dict", "set", "tuple"});
  return std::ranges::count(kOthers, outer) != 0 && annotation.find('|') == std::string_view::npos;
}

}  // namespace

Corpus::Corpus(const solver::Callee& entry) : entry_(entry) {
  for (const ir::Parameter& parameter : entry.scope->parameters) {
    const std::string_view type =
        parameter.annotation != nullptr
            ? entry.file->source.module->source(parameter.annotation->span)
            : "";
    if (parameter.name != "self" && parameter.name != "cls" && !is_other_type(type)) {
      parameters_.push_back({parameter.name, is_text_type(type)});
    }
  }
}

void Corpus::add(const std::string& name, const Value& value) {
  const auto parameter = std::ranges::find(parameters_, name, &Parameter::name);
  // AFL++ skips an empty file, and libFuzzer tries the empty input anyway.
  if (parameter != parameters_.end() && value.is_text() && !value.text().empty()) {
    parameter->inputs.insert(bytes_of(value));
  }
}

void Corpus::add(const Seed& seed) {
  for (const auto& [name, input] : seed.data->inputs) add(name, text_in(input));
}

void Corpus::add(const pools::DynamicPools& recorded) {
  const cfg::ModuleGraphs& graphs = entry_.file->graphs;
  for (const cfg::BranchIndex index : graphs.graph(*entry_.scope).branches()) {
    for (const pools::Observation& seen : recorded.of(graphs.branches[index].id)) {
      for (const auto& [name, value] : seen.arguments) add(name, value);
    }
  }
}

std::vector<std::string> Corpus::inputs() const {
  if (parameters_.empty()) {
    throw UsageError(printable(entry_.scope->qualified +
                               " takes no bytes or text, so it has no corpus; name the function "
                               "that the fuzzer calls as --entry."));
  }
  const auto chosen = std::ranges::find_if(parameters_, [](const Parameter& parameter) {
    return parameter.is_declared || !parameter.inputs.empty();
  });
  if (chosen == parameters_.end()) return {};
  return {chosen->inputs.begin(), chosen->inputs.end()};
}

}  // namespace branchseed::fuzz
