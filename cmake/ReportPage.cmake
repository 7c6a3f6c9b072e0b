# Compiles the report's page into the program, as one text. Its content-security policy admits one
# script and one style sheet, by their hashes.

set(folder ${PROJECT_SOURCE_DIR}/features/inspection/report/page)

# Sets NAME to the files end to end, and NAME_hash to their hash.
function(branchseed_join name)
  set(joined "")
  foreach(file ${ARGN})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${folder}/${file})
    file(READ ${folder}/${file} text)
    string(APPEND joined "\n${text}")
  endforeach()
  string(SHA256 hex "${joined}")
  # The policy wants Base64, and a CMake string cannot hold the hash's bytes.
  string(REGEX REPLACE ".." "\\\\x\\0" escapes ${hex})
  execute_process(COMMAND printf ${escapes} COMMAND base64
    OUTPUT_VARIABLE hash OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  set(${name} "${joined}" PARENT_SCOPE)
  set(${name}_hash ${hash} PARENT_SCOPE)
endfunction()

# A script uses only those before it.
branchseed_join(script
  model.js route.js widgets.js lists.js source.js layout.js graph.js details.js app.js keys.js)
branchseed_join(style theme.css frame.css lists.css source.css details.css graph.css)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${folder}/page.html)
file(READ ${folder}/page.html page)
string(CONFIGURE "${page}" page @ONLY)

file(CONFIGURE OUTPUT report_page.cc @ONLY CONTENT [[
#include <string_view>

namespace branchseed::report {

std::string_view page_text() { return R"page(@page@)page"; }

}  // namespace branchseed::report
]])
target_sources(branchseed_features PRIVATE ${PROJECT_BINARY_DIR}/report_page.cc)
