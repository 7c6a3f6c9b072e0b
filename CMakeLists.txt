cmake_minimum_required(VERSION 3.22)
project(branchseed VERSION 0.1.0 LANGUAGES C CXX)

option(BRANCHSEED_PYTHON "Build the Python extension (needs nanobind)" OFF)
option(BRANCHSEED_TESTS "Build the C++ tests and the drivers that the Python tests use" OFF)
option(BRANCHSEED_WERROR "Treat warnings as errors" OFF)
option(BRANCHSEED_PCH "Precompile the headers that most files include" OFF)
option(BRANCHSEED_LINT "Only write compile commands for clang-tidy" OFF)
option(BRANCHSEED_FUZZ "Link the fuzz targets with libFuzzer (needs Clang)" OFF)
set(BRANCHSEED_LAYERS "" CACHE PATH "A finished build of this source, whose layers to link")

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(cmake/Tools.cmake)
include(cmake/Dependencies.cmake)

add_library(branchseed_options INTERFACE)
target_include_directories(branchseed_options INTERFACE ${PROJECT_SOURCE_DIR})
target_compile_definitions(branchseed_options INTERFACE BRANCHSEED_VERSION="${PROJECT_VERSION}")
# GCC 12 reports the last four inside its own std::string, std::vector and std::variant.
target_compile_options(branchseed_options INTERFACE
  -Wall -Wextra -Wno-missing-field-initializers
  $<$<BOOL:${BRANCHSEED_WERROR}>:-Werror>
  $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized -Wno-restrict -Wno-array-bounds -Wno-stringop-overflow>)
target_link_libraries(branchseed_options INTERFACE branchseed_dependencies)

include(cmake/Layers.cmake)

# In the order of docs/architecture.md.
branchseed_layer(value)
branchseed_layer(extractor branchseed_value)
branchseed_layer(cfg branchseed_extractor)
branchseed_layer(evaluator branchseed_extractor)
branchseed_layer(rules branchseed_evaluator)
branchseed_layer(pools branchseed_rules branchseed_cfg)
branchseed_layer(solver branchseed_pools)
branchseed_layer(engine branchseed_solver)
branchseed_layer(features branchseed_engine)
branchseed_layer(cli branchseed_features)
if(NOT BRANCHSEED_LAYERS)
  include(cmake/TreeSitter.cmake)
  include(cmake/Models.cmake)
  branchseed_models(evaluator evaluator model_ evaluator model_texts.cc)
  branchseed_models(features features/web "" web web_model_texts.cc)
  include(cmake/Fingerprint.cmake)
  include(cmake/ReportPage.cmake)
endif()

# The sanitizers' build is unoptimised, to compile fast. What the fuzzers run must be quick instead.
if(BRANCHSEED_FUZZ)
  file(GLOB_RECURSE fuzzed value/*.cc extractor/*.cc cfg/*.cc cli/rpc/*.cc)
  list(APPEND fuzzed pools/log.cc pools/log_frame.cc evaluator/library/regex_primitives.cc)
  set_source_files_properties(${fuzzed} PROPERTIES COMPILE_OPTIONS -O1 SKIP_PRECOMPILE_HEADERS ON)
endif()

add_executable(branchseed cli/main.cc)
target_link_libraries(branchseed PRIVATE branchseed_cli)

if(BRANCHSEED_PYTHON)
  add_subdirectory(python)
endif()
if(BRANCHSEED_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

if(SKBUILD)
  # Loading these two takes half as long as all the rest of a small command.
  target_link_options(branchseed PRIVATE $<$<PLATFORM_ID:Linux>:-static-libstdc++ -static-libgcc>)
  # With glibc's allocator, a large index takes a fifth longer.
  find_library(BRANCHSEED_JEMALLOC libjemalloc_pic.a)
  if(BRANCHSEED_JEMALLOC)
    target_link_libraries(branchseed PRIVATE ${BRANCHSEED_JEMALLOC} ${CMAKE_DL_LIBS})
  endif()
  install(TARGETS branchseed DESTINATION ${SKBUILD_SCRIPTS_DIR})
else()
  install(TARGETS branchseed)
endif()
