# tree-sitter and its Python grammar: an installed copy if it is recent enough, else the makers' npm
# packages, pinned by version and hash. (The grammar's PyPI source package lacks scanner.c.)

set(BRANCHSEED_DOWNLOADS ${PROJECT_BINARY_DIR}/downloads CACHE PATH
  "Where the tree-sitter archives are kept; put them there to build offline")

find_package(PkgConfig QUIET)
if(PkgConfig_FOUND)
  pkg_check_modules(TREE_SITTER QUIET IMPORTED_TARGET tree-sitter>=0.25 tree-sitter-python>=0.25)
endif()
if(TREE_SITTER_FOUND)
  add_library(branchseed_tree_sitter INTERFACE)
  target_link_libraries(branchseed_tree_sitter INTERFACE PkgConfig::TREE_SITTER)
  return()
endif()

function(branchseed_unpack name version sha256 result)
  set(archive ${BRANCHSEED_DOWNLOADS}/${name}-${version}.tgz)
  set(folder ${PROJECT_BINARY_DIR}/third_party/${name}-${version})
  if(NOT EXISTS ${folder}/unpacked)
    if(NOT EXISTS ${archive})
      find_program(BRANCHSEED_NPM npm)
      if(NOT BRANCHSEED_NPM)
        message(FATAL_ERROR "npm is needed to download ${name}. Install it, or run `make`.")
      endif()
      file(MAKE_DIRECTORY ${BRANCHSEED_DOWNLOADS})
      execute_process(COMMAND ${BRANCHSEED_NPM} pack --silent --ignore-scripts ${name}@${version}
        WORKING_DIRECTORY ${BRANCHSEED_DOWNLOADS} OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)
    endif()
    file(SHA256 ${archive} actual)
    if(NOT actual STREQUAL sha256)
      message(FATAL_ERROR "${archive} does not have the pinned hash. Delete it and try again.")
    endif()
    file(ARCHIVE_EXTRACT INPUT ${archive} DESTINATION ${folder})
    file(TOUCH ${folder}/unpacked)
  endif()
  set(${result} ${folder}/package PARENT_SCOPE)
endfunction()

branchseed_unpack(tree-sitter 0.25.1
  07aeba8dd71630e7e72b2d4ca3bd2680c3471824100cc5ebff44e78a6ed0b6d3 runtime)
branchseed_unpack(tree-sitter-python 0.25.0
  63b76b3fa8181fd79eaad4abcdb21e2babcb504dbfc7710a89934fa456d26096 grammar)

set(runtime ${runtime}/vendor/tree-sitter/lib)
add_library(branchseed_tree_sitter STATIC
  ${runtime}/src/lib.c ${grammar}/src/parser.c ${grammar}/src/scanner.c)
target_include_directories(branchseed_tree_sitter SYSTEM PUBLIC ${runtime}/include)
set_source_files_properties(${runtime}/src/lib.c PROPERTIES INCLUDE_DIRECTORIES ${runtime}/src)
target_compile_options(branchseed_tree_sitter PRIVATE -O2 -w)
