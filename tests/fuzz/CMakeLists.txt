# scripts/fuzz supplies the sanitizers.
function(sapwood_add_fuzzer name)
  file(GLOB sources CONFIGURE_DEPENDS ${name}_*.cpp)
  add_executable(${name}_fuzzer ${sources})
  target_include_directories(${name}_fuzzer PRIVATE ..)
  target_link_options(${name}_fuzzer PRIVATE -fsanitize=fuzzer)
  target_link_libraries(${name}_fuzzer PRIVATE ${ARGN})
endfunction()

sapwood_add_fuzzer(table sapwood::table)
sapwood_add_fuzzer(model sapwood::codegen)
