# Compiles the evaluator's models into the program. The file model_urllib_parse.py stands for the
# module urllib.parse.

file(GLOB models CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/extractor/evaluator/models/model_*.py)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${models})

set(rows "")
foreach(model ${models})
  get_filename_component(module ${model} NAME_WE)
  string(REGEX REPLACE "^model_" "" module ${module})
  string(REPLACE "_" "." module ${module})
  file(READ ${model} text)
  string(APPEND rows "    {\"${module}\", R\"model(${text})model\"},\n")
endforeach()

file(CONFIGURE OUTPUT model_texts.cc @ONLY CONTENT [[
#include "extractor/evaluator/models.h"

namespace branchseed::evaluator {

std::span<const ModelText> model_texts() {
  static constexpr ModelText kTexts[] = {
@rows@  };
  return kTexts;
}

}  // namespace branchseed::evaluator
]])
target_sources(branchseed_extractor PRIVATE ${PROJECT_BINARY_DIR}/model_texts.cc)
