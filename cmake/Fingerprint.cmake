# Defines branchseed::build_fingerprint(): the version, and a hash of the sources that decide what
# the index holds. A build from between two releases then never trusts another build's cache.

if(CMAKE_SCRIPT_MODE_FILE)
  foreach(source ${SOURCES})
    file(SHA1 ${source} hash)
    string(APPEND hashes ${hash})
  endforeach()
  string(SHA1 hash "${hashes}")
  file(WRITE ${OUTPUT} "namespace branchseed {\n"
    "const char* build_fingerprint() { return BRANCHSEED_VERSION \"+${hash}\"; }\n}\n")
  return()
endif()

file(GLOB_RECURSE analysis CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
  value/* extractor/* cfg/* evaluator/* rules/* pools/* engine/index/* engine/project/*
  engine/secrets/* engine/survey.cc)
add_custom_command(OUTPUT ${PROJECT_BINARY_DIR}/fingerprint.cc
  COMMAND ${CMAKE_COMMAND} "-DSOURCES=${analysis}" -DOUTPUT=${PROJECT_BINARY_DIR}/fingerprint.cc
          -P ${CMAKE_CURRENT_LIST_FILE}
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
  DEPENDS ${analysis} ${CMAKE_CURRENT_LIST_FILE}
  VERBATIM)
target_sources(branchseed_engine PRIVATE ${PROJECT_BINARY_DIR}/fingerprint.cc)
