# Compiles Python models into a layer, as NAMESPACE::model_texts(). With the prefix "model_", the file
# model_urllib_parse.py stands for the module urllib.parse; without one, a file's name is its module's.
function(branchseed_models layer folder prefix namespace output)
  file(GLOB models CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${folder}/models/${prefix}*.py)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${models})

  set(rows "")
  foreach(model ${models})
    get_filename_component(module ${model} NAME_WE)
    if(prefix)
      string(REGEX REPLACE "^${prefix}" "" module ${module})
      string(REGEX REPLACE "([a-z])_" "\\1." module ${module})
    endif()
    file(READ ${model} text)
    string(APPEND rows "    {\"${module}\", R\"model(${text})model\"},\n")
  endforeach()

  file(CONFIGURE OUTPUT ${output} @ONLY CONTENT [[
#include "evaluator/models.h"

namespace branchseed::@namespace@ {

std::span<const evaluator::ModelText> model_texts() {
  static constexpr evaluator::ModelText kTexts[] = {
@rows@  };
  return kTexts;
}

}  // namespace branchseed::@namespace@
]])
  target_sources(branchseed_${layer} PRIVATE ${PROJECT_BINARY_DIR}/${output})
endfunction()
