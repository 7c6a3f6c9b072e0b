# One Catch2 program per layer, from tests/LAYER/*_test.cc, and one driver per tests/drivers/*.cc.
# A driver lets a pytest test compare a layer's answers with CPython's.

find_package(Catch2 REQUIRED)
add_library(branchseed_test_main STATIC main.cc)
target_link_libraries(branchseed_test_main PUBLIC Catch2::Catch2)
if(Catch2_VERSION VERSION_GREATER_EQUAL 3)
  target_link_libraries(branchseed_test_main PUBLIC Catch2::Catch2WithMain)
endif()
target_include_directories(branchseed_test_main PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_options(branchseed_test_main PUBLIC -O0)

foreach(layer value extractor cfg evaluator rules pools solver engine features cli)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${layer}/*_test.cc)
  if(sources)
    add_executable(${layer}_test ${sources})
    target_link_libraries(${layer}_test PRIVATE branchseed_${layer} branchseed_test_main)
    add_test(NAME ${layer} COMMAND ${layer}_test)
  endif()
endforeach()

# A driver's name starts with the layer that it drives.
file(GLOB drivers CONFIGURE_DEPENDS drivers/*.cc)
foreach(source ${drivers})
  get_filename_component(name ${source} NAME_WE)
  string(REGEX MATCH "^[a-z]+" layer ${name})
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE branchseed_${layer})
  target_compile_options(${name} PRIVATE -O0)
endforeach()

# The store's tests preload this to kill, stop or starve a process at each step in turn.
add_library(store_faults MODULE engine/store/faults.cc)
target_link_libraries(store_faults PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(store_faults PROPERTIES PREFIX "")

add_subdirectory(fuzz)
