# Each source file here is a bare-metal program that passes by returning 0 on the CPU's default board.
include(${PROJECT_SOURCE_DIR}/toolchains/firmware/firmware.cmake)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  sapwood_add_firmware(${name} ${source})
  target_link_libraries(${name} PRIVATE sapwood::runtime)
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES TIMEOUT 120)
endforeach()

# Every function of the runtime, used or not, with all that it takes from the C and C++ libraries.
sapwood_add_firmware(whole_runtime board_test.cpp)
target_link_libraries(whole_runtime PRIVATE -Wl,--no-gc-sections,--whole-archive sapwood::runtime -Wl,--no-whole-archive)
add_test(NAME no_heap COMMAND ${CMAKE_NM} --demangle $<TARGET_FILE:whole_runtime>)
set_tests_properties(no_heap PROPERTIES
  PASS_REGULAR_EXPRESSION "sapwood::Model::open"
  FAIL_REGULAR_EXPRESSION " _?(malloc|calloc|realloc|free|sbrk)(_r)?\n;operator (new|delete)(\\[\\])?\\([^,]*\\)\n;__cxa_throw")
