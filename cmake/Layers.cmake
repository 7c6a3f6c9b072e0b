# A layer is every source in its folder, and links only the layers that it names.

set(standard_headers algorithm array chrono cmath deque functional map memory mutex optional set span
  string unordered_map unordered_set variant vector)
list(TRANSFORM standard_headers REPLACE ".+" "<\\0>")

# clang-tidy cannot read GCC's precompiled headers, but it can keep the standard ones as a module.
if(BRANCHSEED_LINT)
  list(JOIN standard_headers "\n#include " lines)
  file(CONFIGURE OUTPUT standard.h CONTENT "#include ${lines}\n")
  file(CONFIGURE OUTPUT first.h CONTENT "#include \"standard.h\"\n")
  file(CONFIGURE OUTPUT standard.modulemap CONTENT "module standard { header \"standard.h\" export * }")
  target_compile_options(branchseed_options INTERFACE -fmodules -fno-implicit-module-maps
    -fmodule-map-file=${PROJECT_BINARY_DIR}/standard.modulemap
    -fmodules-cache-path=${PROJECT_BINARY_DIR}/modules -include${PROJECT_BINARY_DIR}/first.h)
endif()

# Layers share these. `make lint` does without them, and so finds a missing include of our own.
function(branchseed_headers name)
  if(BRANCHSEED_PCH AND NOT BRANCHSEED_LAYERS)
    file(CONFIGURE OUTPUT ${name}.cc CONTENT "")
    add_library(${name} OBJECT ${PROJECT_BINARY_DIR}/${name}.cc)
    target_link_libraries(${name} PRIVATE branchseed_options)
    target_precompile_headers(${name} PRIVATE ${standard_headers} ${ARGN})
  endif()
endfunction()
branchseed_headers(lower_headers value/value.h)
branchseed_headers(upper_headers evaluator/interpreter.h evaluator/program.h)

function(branchseed_layer name)
  set(target branchseed_${name})
  if(BRANCHSEED_LAYERS)
    add_library(${target} STATIC IMPORTED)
    set_target_properties(${target} PROPERTIES IMPORTED_LOCATION ${BRANCHSEED_LAYERS}/lib${target}.a)
    target_link_libraries(${target} INTERFACE branchseed_options ${ARGN})
    return()
  endif()
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${name}/*.cc)
  list(REMOVE_ITEM sources cli/main.cc)
  add_library(${target} STATIC ${sources})
  target_link_libraries(${target} PUBLIC branchseed_options ${ARGN})
  if(BRANCHSEED_PCH AND name MATCHES "^(evaluator|pools|solver|features)$")
    target_precompile_headers(${target} REUSE_FROM upper_headers)
  elseif(BRANCHSEED_PCH)
    target_precompile_headers(${target} REUSE_FROM lower_headers)
  endif()
endfunction()
