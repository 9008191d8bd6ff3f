# sapwood_generate(TARGET MODEL file [OUTPUT name.h|name.c|name.cpp] [NAME name] [LAYOUT layout] [INPUT type]
#                  [TEST_VECTORS table])
# Gives TARGET the predictor of a model, and generates it again whenever the model or the command changes.
# OUTPUT defaults to the model's stem with .h. It goes in the build tree, on TARGET's include path.
function(sapwood_generate target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "MODEL;OUTPUT;NAME;LAYOUT;INPUT;TEST_VECTORS" "")
  if(NOT DEFINED arg_MODEL OR DEFINED arg_UNPARSED_ARGUMENTS OR DEFINED arg_KEYWORDS_MISSING_VALUES)
    message(FATAL_ERROR "usage: sapwood_generate(TARGET MODEL file [OUTPUT file] [NAME name] [LAYOUT layout] "
                        "[INPUT type] [TEST_VECTORS table])")
  endif()
  _sapwood_find_command(command)

  cmake_path(ABSOLUTE_PATH arg_MODEL)
  if(NOT DEFINED arg_OUTPUT)
    cmake_path(GET arg_MODEL STEM LAST_ONLY arg_OUTPUT)
    string(APPEND arg_OUTPUT .h)
  endif()
  cmake_path(ABSOLUTE_PATH arg_OUTPUT BASE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/${target}_sapwood)
  cmake_path(GET arg_OUTPUT PARENT_PATH folder)
  cmake_path(GET arg_OUTPUT FILENAME file_name)
  set(files ${arg_OUTPUT})
  if(file_name MATCHES "\\.(c|cc|cpp|cxx)$")
    get_property(languages GLOBAL PROPERTY ENABLED_LANGUAGES)
    if(CMAKE_MATCH_1 STREQUAL "c" AND NOT "C" IN_LIST languages)
      message(FATAL_ERROR "sapwood_generate: ${file_name} needs the language C in project(); or end it in .cpp")
    endif()
    cmake_path(REPLACE_EXTENSION arg_OUTPUT LAST_ONLY .h OUTPUT_VARIABLE header)
    list(APPEND files ${header})
  endif()

  set(options "")
  foreach(option NAME LAYOUT INPUT)
    if(DEFINED arg_${option})
      string(TOLOWER --${option} flag)
      list(APPEND options ${flag} ${arg_${option}})
    endif()
  endforeach()
  if(DEFINED arg_TEST_VECTORS)
    cmake_path(ABSOLUTE_PATH arg_TEST_VECTORS)
    list(APPEND options --test-vectors ${arg_TEST_VECTORS})
  endif()

  add_custom_command(OUTPUT ${files}
    COMMAND ${CMAKE_COMMAND} -E make_directory ${folder}
    COMMAND ${command} generate ${arg_MODEL} -o ${arg_OUTPUT} ${options}
    DEPENDS ${command} ${arg_MODEL} ${arg_TEST_VECTORS}
    COMMENT "Generating a predictor" VERBATIM)
  # A rule belongs to its directory. This target runs it for a TARGET from another, such as Zephyr's `app`.
  string(MAKE_C_IDENTIFIER "${target}_${file_name}" generator)
  add_custom_target(${generator} DEPENDS ${files})
  add_dependencies(${target} ${generator})
  set_source_files_properties(${files} TARGET_DIRECTORY ${target} PROPERTIES GENERATED ON)
  target_sources(${target} PRIVATE ${files})
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${folder}>)
endfunction()

# The command has to run on the build machine, whatever the project is compiled for.
function(_sapwood_find_command result)
  if(NOT SAPWOOD_COMMAND AND NOT CMAKE_CROSSCOMPILING)
    foreach(built IN ITEMS sapwood_cli sapwood::cli)
      if(TARGET ${built})
        set(${result} ${built} PARENT_SCOPE)
        return()
      endif()
    endforeach()
  endif()
  find_program(SAPWOOD_COMMAND sapwood HINTS ${sapwood_COMMAND_DIR} NO_CMAKE_FIND_ROOT_PATH NO_CMAKE_PATH
    DOC "The sapwood command, for the build machine")
  if(NOT SAPWOOD_COMMAND)
    message(FATAL_ERROR "sapwood_generate needs the sapwood command, built for this machine. "
                        "Put it on PATH, or name it with -DSAPWOOD_COMMAND=FILE.")
  endif()
  set(${result} ${SAPWOOD_COMMAND} PARENT_SCOPE)
endfunction()
