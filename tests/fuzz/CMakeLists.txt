# scripts/fuzz supplies the sanitizers. Training is slow to compile and no reader needs it, so a fuzzer takes only some
# of the libraries' sources.
set(root ${PROJECT_SOURCE_DIR})
find_package(ZLIB REQUIRED)

# Builds NAME_fuzzer from NAME_*.cpp and the sources that match the patterns.
function(sapwood_add_fuzzer name)
  list(TRANSFORM ARGN PREPEND ${root}/)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}_*.cpp ${ARGN})
  add_executable(${name}_fuzzer ${sources})
  target_include_directories(${name}_fuzzer PRIVATE ..)
  foreach(library sapwood_runtime sapwood_codegen sapwood_host sapwood_commands)
    target_include_directories(${name}_fuzzer PRIVATE $<TARGET_PROPERTY:${library},INCLUDE_DIRECTORIES>)
  endforeach()
  target_compile_features(${name}_fuzzer PRIVATE cxx_std_20)
  target_compile_options(${name}_fuzzer PRIVATE -ffp-contract=off)
  target_link_options(${name}_fuzzer PRIVATE -fsanitize=fuzzer)
  target_link_libraries(${name}_fuzzer PRIVATE fmt::fmt)
endfunction()

sapwood_add_fuzzer(table cli/src/table/*.cpp cli/src/data/*.cpp host/src/model/describe.cpp
                   host/src/fit/thread_pool.cpp)
target_link_libraries(table_fuzzer PRIVATE ZLIB::ZLIB ${SAPWOOD_CSV_LIBRARY} ${SAPWOOD_UTF8PROC_LIBRARY})

sapwood_add_fuzzer(model runtime/src/model/*.cpp runtime/src/status.cpp runtime/src/kernel.cpp codegen/src/*.cpp
                   host/src/model/descri*.cpp host/src/model/model_file.cpp host/src/assess/tree_arrays.cpp
                   host/src/settings/settings.cpp host/src/settings/values.cpp host/src/verify/cpu.cpp)
# The runtime's prediction sources, of which some are for one instruction set.
get_target_property(prediction sapwood_runtime SOURCES)
list(FILTER prediction INCLUDE REGEX "/src/predict/")
foreach(source IN LISTS prediction)
  get_source_file_property(options ${source} TARGET_DIRECTORY sapwood_runtime COMPILE_OPTIONS)
  set_source_files_properties(${source} PROPERTIES COMPILE_OPTIONS "${options}")
endforeach()
target_sources(model_fuzzer PRIVATE ${prediction})
target_compile_definitions(model_fuzzer PRIVATE $<TARGET_PROPERTY:sapwood_runtime,COMPILE_DEFINITIONS>)
