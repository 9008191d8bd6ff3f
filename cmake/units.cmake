# Most of the time to compile or lint a C++20 file goes into the standard headers. So the files of a folder are compiled
# as one unit, which includes them all, and must keep their private names apart.

# sapwood_add_unit(TARGET NAME OPTION SOURCE...). The option, which may be empty, is for Release builds.
function(sapwood_add_unit target name options)
  list(TRANSFORM ARGN REPLACE ".+" "#include \"\\0\"\n" OUTPUT_VARIABLE lines)
  list(JOIN lines "" text)
  set(unit ${CMAKE_CURRENT_BINARY_DIR}/units/${name}.cpp)
  file(CONFIGURE OUTPUT ${unit} CONTENT "@text@" @ONLY)
  target_sources(${target} PRIVATE ${unit})
  # GCC takes an included source for a header, and warns of its unnamed namespace.
  set_source_files_properties(${unit} PROPERTIES
    COMPILE_OPTIONS "$<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>;$<$<CONFIG:Release>:${options}>")
endfunction()

# sapwood_add_folders(TARGET OPTION SOURCE...) adds a unit for each folder that the sources lie in.
function(sapwood_add_folders target options)
  set(names "")
  foreach(source IN LISTS ARGN)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME name)
    list(APPEND names ${name})
    list(APPEND sources_of_${name} ${source})
  endforeach()
  list(REMOVE_DUPLICATES names)
  foreach(name IN LISTS names)
    sapwood_add_unit(${target} ${name} "${options}" ${sources_of_${name}})
  endforeach()
endfunction()
