sapwood_add_library(codegen)
target_link_libraries(sapwood_codegen PUBLIC sapwood::window)

# Predictors' fixed text lies in templates, NAME.c.in, beside their printers, which include NAME.c.hpp.
# A line "//: walk" starts the constant walk_text, and a blank line parts it from the next. Other lines that start
# with // are remarks, and are left out. codegen/text/c_text.hpp explains the placeholders.
set(embedded ${CMAKE_CURRENT_BINARY_DIR}/embedded)
target_include_directories(sapwood_codegen PRIVATE ${embedded} ${PROJECT_SOURCE_DIR}/runtime/src)
function(sapwood_embed_text header constants source)
  file(CONFIGURE OUTPUT ${embedded}/${header} @ONLY CONTENT
       "#pragma once\n#include <string_view>\nnamespace sapwood::codegen {\n@constants@\n}\n")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${source})
endfunction()

file(GLOB_RECURSE templates CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} *.c.in)
foreach(template IN LISTS templates)
  file(READ ${PROJECT_SOURCE_DIR}/${template} text)
  string(REGEX REPLACE "\n// [^\n]*" "" text "\n${text}")
  string(REGEX REPLACE "\n//: ([a-z_]+)\n" ")c\";\nconstexpr std::string_view \\1_text = R\"c(" text "${text}")
  string(FIND "${text}" "constexpr" first)
  string(SUBSTRING "${text})c\";" ${first} -1 text)
  cmake_path(REPLACE_EXTENSION template LAST_ONLY .hpp OUTPUT_VARIABLE header)
  sapwood_embed_text(${header} "${text}" ${PROJECT_SOURCE_DIR}/${template})
endforeach()

# The runtime's links become a template too, with pointers written as in the rest of a predictor.
set(links ${PROJECT_SOURCE_DIR}/runtime/src/predict/links.h)
file(READ ${links} text)
string(REPLACE "links_" "@_" text "${text}")
string(REPLACE "LINKS_" "@@_" text "${text}")
string(REPLACE "static inline" "@@_LOCAL" text "${text}")
string(REGEX REPLACE "(_t|float)\\* ?" "\\1 *" text "${text}")
sapwood_embed_text(codegen/api/links.h.hpp "constexpr std::string_view links_text = R\"c(${text})c\";" ${links})

# So do its windows.
foreach(file samples signals features smoothing)
  set(source ${PROJECT_SOURCE_DIR}/runtime/src/window/${file}.h)
  file(READ ${source} text)
  string(REPLACE "window_" "@_window_" text "${text}")
  string(REPLACE "WINDOW_FUNCTION" "@@_OUTLINE" text "${text}")
  string(REPLACE "WINDOW_INLINE" "@@_INLINE" text "${text}")
  string(REPLACE "WINDOW_BLOCK" "@@_WINDOW_BLOCK" text "${text}")
  string(REGEX REPLACE " *// NOLINT[^\n]*" "" text "${text}")
  string(REGEX REPLACE "(_t|float)\\* ?" "\\1 *" text "${text}")
  sapwood_embed_text(codegen/window/${file}.h.hpp "constexpr std::string_view ${file}_text = R\"c(${text})c\";" ${source})
endforeach()
