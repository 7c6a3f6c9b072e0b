# Libraries from the system. Each is used header-only or linked statically, so that the program and
# the wheel run where none of them is installed.

add_library(branchseed_dependencies INTERFACE)

function(branchseed_use_header header package)
  string(MAKE_C_IDENTIFIER "BRANCHSEED_INCLUDE_${header}" found)
  find_path(${found} ${header})
  if(NOT ${found})
    message(FATAL_ERROR "${header} is missing. Install ${package}, or run `make`, which does so.")
  endif()
  target_include_directories(branchseed_dependencies SYSTEM INTERFACE ${${found}})
endfunction()

function(branchseed_use_library name package)
  string(MAKE_C_IDENTIFIER "BRANCHSEED_LIBRARY_${name}" found)
  find_library(${found} NAMES lib${name}.a ${name})
  if(NOT ${found})
    message(FATAL_ERROR "lib${name} is missing. Install ${package}, or run `make`, which does so.")
  endif()
  target_link_libraries(branchseed_dependencies INTERFACE ${${found}})
endfunction()

branchseed_use_header(boost/graph/adjacency_list.hpp libboost-dev)
branchseed_use_header(CLI/CLI.hpp libcli11-dev)
branchseed_use_header(fmt/format.h libfmt-dev)
branchseed_use_header(msgpack.hpp libmsgpack-cxx-dev)
branchseed_use_header(nlohmann/json.hpp nlohmann-json3-dev)
branchseed_use_header(pcre2.h libpcre2-dev)
branchseed_use_header(spdlog/spdlog.h libspdlog-dev)
branchseed_use_header(toml++/toml.h libtomlplusplus-dev)
branchseed_use_header(unictype.h libunistring-dev)
branchseed_use_header(xxhash.h libxxhash-dev)
branchseed_use_library(pcre2-32 libpcre2-dev)
branchseed_use_library(unistring libunistring-dev)
branchseed_use_library(xxhash libxxhash-dev)

find_package(Threads REQUIRED)
target_link_libraries(branchseed_dependencies INTERFACE Threads::Threads)
target_compile_definitions(branchseed_dependencies INTERFACE
  FMT_HEADER_ONLY SPDLOG_FMT_EXTERNAL MSGPACK_NO_BOOST BOOST_ALLOW_DEPRECATED_HEADERS)
