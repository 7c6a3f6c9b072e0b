#include "evaluator/library/registry.h"

#include <unordered_map>

#include "evaluator/library/arguments.h"

namespace branchseed::library {
namespace {

using Index = std::unordered_map<std::string_view, const Primitive*>;

const Index& index() {
  static const Index kIndex = [] {
    Index by_name;
    for (const Primitives table :
         {binary_text_primitives(), brace_format_primitives(),   codec_primitives(),
          comparison_primitives(),  format_primitives(),         iteration_primitives(),
          json_primitives(),        math_primitives(),           number_primitives(),
          operator_primitives(),    packing_primitives(),        path_primitives(),
          sequence_primitives(),    stream_primitives(),         subscript_primitives(),
          table_primitives(),       text_character_primitives(), text_module_primitives(),
          text_search_primitives(), unicode_data_primitives(),   regex_primitives()}) {
      for (const Primitive& primitive : table) by_name.emplace(primitive.name, &primitive);
    }
    return by_name;
  }();
  return kIndex;
}

}  // namespace

const Primitive* find(std::string_view name) {
  const auto found = index().find(name);
  return found == index().end() ? nullptr : found->second;
}

Value call(std::string_view name, const std::vector<Value>& positional) {
  const Primitive* primitive = find(name);
  if (primitive == nullptr) unsupported(std::string(name));
  return primitive->call({positional, {}});
}

std::vector<const Primitive*> all_primitives() {
  std::vector<const Primitive*> all;
  for (const auto& entry : index()) all.push_back(entry.second);
  return all;
}

}  // namespace branchseed::library
