#include "evaluator/models.h"

#include <mutex>
#include <vector>

#include "evaluator/objects.h"
#include "extractor/syntax/parse.h"

namespace branchseed::evaluator {

const ModuleSource* find_model(std::string_view module) {
  struct Parsed {
    std::once_flag once;
    std::unique_ptr<const ir::Module> tree;
    ModuleSource source;
  };
  const std::span<const ModelText> texts = model_texts();
  static std::vector<Parsed> parsed(texts.size());
  for (std::size_t i = 0; i < texts.size(); ++i) {
    if (texts[i].module != module) continue;
    Parsed& model = parsed[i];
    std::call_once(model.once, [&] {
      model.tree = parse(texts[i].text);
      model.source = {std::string(module), false, model.tree.get()};
    });
    return &model.source;
  }
  return nullptr;
}

bool is_stand_in(const Module& module) {
  return module.is_model && !module.is_standard && module.source != nullptr &&
         find_model(module.name) == module.source;
}

}  // namespace branchseed::evaluator
