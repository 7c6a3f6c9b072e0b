# Compiles the report's page into the program, as one text. Its content-security policy admits one
# script and one style sheet, by their hashes.

set(folder ${PROJECT_SOURCE_DIR}/features/inspection/report/page)

function(branchseed_base64 result hex)
  set(alphabet "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/")
  # Three hexadecimal digits make two characters. SHA-256 has 64, and so 43 and one of padding.
  string(REGEX MATCHALL "..." groups "${hex}00")
  foreach(group ${groups})
    foreach(part "/ 64" "% 64")
      math(EXPR at "0x${group} ${part}")
      string(SUBSTRING ${alphabet} ${at} 1 character)
      string(APPEND encoded ${character})
    endforeach()
  endforeach()
  string(REGEX REPLACE ".$" "=" encoded ${encoded})
  set(${result} ${encoded} PARENT_SCOPE)
endfunction()

# Sets NAME to the files end to end, and NAME_hash to their hash.
function(branchseed_join name)
  set(joined "")
  foreach(file ${ARGN})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${folder}/${file})
    file(READ ${folder}/${file} text)
    string(APPEND joined "\n${text}")
  endforeach()
  string(SHA256 hex "${joined}")
  branchseed_base64(hash ${hex})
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
