# sapwood_embed(TARGET NAME DIRECTORY PATTERN...) lets the target's sources include "NAME.inc", which holds
# `{"path", "text"},` for each file that matches. The paths are relative to the directory.
function(sapwood_embed target name directory)
  list(TRANSFORM ARGN PREPEND ${directory}/)
  file(GLOB paths CONFIGURE_DEPENDS RELATIVE ${directory} ${ARGN})
  set(entries "")
  foreach(path IN LISTS paths)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${directory}/${path})
    file(READ ${directory}/${path} text)
    string(APPEND entries "{\"${path}\", R\"file(${text})file\"},\n")
  endforeach()
  file(CONFIGURE OUTPUT embedded/${name}.inc CONTENT "@entries@" @ONLY)
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded)
endfunction()
