# What makes a build faster. ccache and mold are used where they are installed.

# GCC spends a tenth of its time collecting garbage, unless it may first take 512 MB.
if(NOT BRANCHSEED_LINT)
  add_compile_options(-pipe $<$<COMPILE_LANG_AND_ID:CXX,GNU>:--param=ggc-min-heapsize=524288>)
endif()

find_program(BRANCHSEED_CCACHE ccache)
if(BRANCHSEED_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  # Without these settings, ccache passes over every file that uses a precompiled header,
  # and pip's builds share nothing with a shell's.
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_COMMAND} -E env CCACHE_DEPEND=1
    CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime,locale
    ${BRANCHSEED_CCACHE})
  set(CMAKE_C_COMPILER_LAUNCHER ${CMAKE_CXX_COMPILER_LAUNCHER})
  add_compile_options("$<$<COMPILE_LANG_AND_ID:CXX,Clang>:SHELL:-Xclang -fno-pch-timestamp>")
endif()

include(CheckLinkerFlag)
check_linker_flag(CXX -fuse-ld=mold BRANCHSEED_MOLD)
if(BRANCHSEED_MOLD)
  add_link_options(-fuse-ld=mold)
endif()
