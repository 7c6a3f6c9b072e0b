# tree-sitter and its Python grammar, from their makers' source packages, which pip downloads. The
# grammar's package lacks its scanner; extractor/syntax/line_tokens.cc is all that we need of one.

set(BRANCHSEED_DOWNLOADS ${PROJECT_BINARY_DIR}/downloads CACHE PATH
  "Where the tree-sitter archives are kept; put them there to build offline")

function(branchseed_unpack name version sha256 result)
  set(archive ${BRANCHSEED_DOWNLOADS}/${name}-${version}.tar.gz)
  set(folder ${PROJECT_BINARY_DIR}/third_party/${name}-${version})
  if(NOT EXISTS ${folder}/PKG-INFO)
    if(NOT EXISTS ${archive})
      if(NOT Python_EXECUTABLE)
        find_package(Python REQUIRED COMPONENTS Interpreter)
      endif()
      file(WRITE ${folder}.txt "${name}==${version} --hash=sha256:${sha256}\n")
      execute_process(COMMAND ${Python_EXECUTABLE} -m pip download --quiet --no-deps
        --disable-pip-version-check --no-binary ${name} --dest ${BRANCHSEED_DOWNLOADS}
        --requirement ${folder}.txt RESULT_VARIABLE status)
      if(NOT status EQUAL 0)
        message(FATAL_ERROR "pip cannot download ${name} ${version}. To build offline, put its source "
          "archive in a folder and name that in BRANCHSEED_DOWNLOADS.")
      endif()
    endif()
    file(SHA256 ${archive} actual)
    if(NOT actual STREQUAL sha256)
      message(FATAL_ERROR "${archive} does not have the pinned hash. Delete it and try again.")
    endif()
    file(ARCHIVE_EXTRACT INPUT ${archive} DESTINATION ${PROJECT_BINARY_DIR}/third_party)
  endif()
  set(${result} ${folder} PARENT_SCOPE)
endfunction()

branchseed_unpack(tree-sitter 0.25.2
  fe43c158555da46723b28b52e058ad444195afd1db3ca7720c59a254544e9c20 runtime)
branchseed_unpack(tree_sitter_python 0.25.0
  b13e090f725f5b9c86aa455a268553c65cadf325471ad5b65cd29cac8a1a68ac grammar)

set(runtime ${runtime}/tree_sitter/core/lib)
add_library(branchseed_tree_sitter OBJECT ${runtime}/src/lib.c ${grammar}/src/parser.c)
target_include_directories(branchseed_tree_sitter PRIVATE ${runtime}/include)
set_source_files_properties(${runtime}/src/lib.c PROPERTIES INCLUDE_DIRECTORIES ${runtime}/src)
target_compile_options(branchseed_tree_sitter PRIVATE -O2 -w)
target_sources(branchseed_extractor PRIVATE $<TARGET_OBJECTS:branchseed_tree_sitter>)
target_include_directories(branchseed_extractor SYSTEM PRIVATE ${runtime}/include ${grammar}/src)
