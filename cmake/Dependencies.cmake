# Libraries from the system. Each is used header-only or linked statically, so that the program and
# the wheel run where none of them is installed. licenses/ has their notices.

# A header, its package for apt (slashes part its names in different releases) and for Homebrew, and
# the library to link.
set(libraries
  "boost/graph/adjacency_list.hpp libboost-dev boost"
  "CLI/CLI.hpp libcli11-dev cli11"
  "fmt/format.h libfmt-dev fmt"
  "msgpack.hpp libmsgpack-cxx-dev/libmsgpack-dev msgpack-cxx"
  "nlohmann/json.hpp nlohmann-json3-dev nlohmann-json"
  "pcre2.h libpcre2-dev pcre2 pcre2-32"
  "spdlog/spdlog.h libspdlog-dev spdlog"
  "toml++/toml.h libtomlplusplus-dev tomlplusplus"
  "unictype.h libunistring-dev libunistring unistring"
  "xxhash.h libxxhash-dev xxhash xxhash")
set(unpacked ${PROJECT_BINARY_DIR}/third_party/packages)

# Sets `folders` and `archives` to what was found, and `for_apt` and `for_brew` to what was not.
macro(branchseed_find_libraries)
  foreach(list folders archives for_apt for_brew)
    set(${list} "")
  endforeach()
  foreach(row ${libraries})
    separate_arguments(row)
    list(POP_FRONT row header apt brew name)
    string(MAKE_C_IDENTIFIER "BRANCHSEED_INCLUDE_${header}" folder)
    string(MAKE_C_IDENTIFIER "BRANCHSEED_LIBRARY_${name}" archive)
    find_path(${folder} ${header} PATHS ${unpacked}/usr/include)
    if(name)
      find_library(${archive} NAMES lib${name}.a ${name}
        PATHS ${unpacked}/usr/lib/${CMAKE_LIBRARY_ARCHITECTURE})
    endif()
    if(NOT ${folder} OR (name AND NOT ${archive}))
      list(APPEND for_apt ${apt})
      list(APPEND for_brew ${brew})
    endif()
    list(APPEND folders ${${folder}})
    list(APPEND archives ${${archive}})
  endforeach()
endmacro()

branchseed_find_libraries()
find_program(BRANCHSEED_APT apt-get)
if(for_apt AND BRANCHSEED_APT)
  execute_process(COMMAND sh ${PROJECT_SOURCE_DIR}/scripts/unpack-packages ${unpacked} ${for_apt})
  branchseed_find_libraries()
endif()

set(missing "")
set(oldest_GNU 12)
set(oldest_Clang 16)
set(oldest_AppleClang 16)
if(CMAKE_CXX_COMPILER_VERSION VERSION_LESS "${oldest_${CMAKE_CXX_COMPILER_ID}}")
  string(APPEND missing "  - GCC 12 or Clang 16, or later. CXX names the compiler, which is now "
    "${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}.\n")
endif()
if(BRANCHSEED_PYTHON)
  find_package(Python 3.10 QUIET COMPONENTS Interpreter Development.Module)
  if(NOT Python_Development.Module_FOUND)
    string(APPEND missing "  - The headers of Python 3.10 or later: apt install python3-dev\n")
  endif()
endif()
if(for_apt)
  list(TRANSFORM for_apt REPLACE "/.*" "")
  list(JOIN for_apt " " for_apt)
  list(JOIN for_brew " " for_brew)
  string(APPEND missing "  - Libraries: apt install ${for_apt}\n"
    "    or: brew install ${for_brew}\n")
endif()
if(missing)
  message(FATAL_ERROR "branchseed cannot be built until these are installed:\n${missing}")
endif()

find_package(Threads REQUIRED)
add_library(branchseed_dependencies INTERFACE)
target_include_directories(branchseed_dependencies SYSTEM INTERFACE ${folders})
target_link_libraries(branchseed_dependencies INTERFACE ${archives} Threads::Threads)
target_compile_definitions(branchseed_dependencies INTERFACE
  FMT_HEADER_ONLY SPDLOG_FMT_EXTERNAL MSGPACK_NO_BOOST BOOST_ALLOW_DEPRECATED_HEADERS)
