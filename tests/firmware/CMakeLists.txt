# Bare-metal programs, which pass by returning 0.
include(${PROJECT_SOURCE_DIR}/toolchains/firmware/firmware.cmake)
include(${PROJECT_SOURCE_DIR}/examples/data/satellite.cmake)
set(CMAKE_C_STANDARD 99)
# One build has the opposite flag, which the runtime must withstand. The tests' own constants are doubles.
add_compile_options(-fno-single-precision-constant)

add_library(checks STATIC checks.c)
target_include_directories(checks PRIVATE ${PROJECT_SOURCE_DIR}/toolchains/firmware)
target_link_libraries(checks PUBLIC satellite)

# add_firmware_test(NAME [SAME_AS_HOST | WINDOW_ON_HOST] [BOARD board] SOURCE...)
# Either word has the script of that name run the test, and compare what it writes with the command's results.
function(add_firmware_test name)
  cmake_parse_arguments(PARSE_ARGV 1 test "SAME_AS_HOST;WINDOW_ON_HOST" "" "")
  sapwood_add_firmware(${name} ${test_UNPARSED_ARGUMENTS})
  target_link_libraries(${name} PRIVATE checks sapwood::runtime)
  set(command ${name})
  if(test_SAME_AS_HOST OR test_WINDOW_ON_HOST)
    get_target_property(emulator ${name} CROSSCOMPILING_EMULATOR)
    list(JOIN emulator "$<SEMICOLON>" emulator)
    set(command ${CMAKE_COMMAND} -DRUN=${emulator}$<SEMICOLON>$<TARGET_FILE:${name}>
                -P ${CMAKE_CURRENT_SOURCE_DIR}/$<IF:$<BOOL:${test_SAME_AS_HOST}>,same_as_host,window_on_host>.cmake)
  endif()
  file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/${name}_files)
  add_test(NAME ${name} COMMAND ${command} WORKING_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/${name}_files)
  set_tests_properties(${name} PROPERTIES TIMEOUT 120)
endfunction()

list(GET sapwood_cpu_boards -1 roomiest)
add_firmware_test(board_test board_test.cpp)
add_firmware_test(workload_test SAME_AS_HOST workload_test.cpp)
add_firmware_test(forest_test SAME_AS_HOST BOARD ${roomiest} forest_test.cpp)
# Its limits are those of these two CPUs. Any other gets so many thousandths more.
target_compile_definitions(forest_test PRIVATE SLACK=$<IF:$<IN_LIST:${SAPWOOD_CPU},cortex-m0$<SEMICOLON>cortex-m4>,0,30>)
add_firmware_test(kinds_test SAME_AS_HOST kinds_test.cpp)
add_firmware_test(c_api_test SAME_AS_HOST c_api_test.c)
if(SAPWOOD_CPU MATCHES "^cortex-m(4|55)$")
  add_firmware_test(boost_test SAME_AS_HOST boost_test.cpp)
endif()
add_firmware_test(window_test WINDOW_ON_HOST window_test.c)
add_firmware_test(readme_test BOARD ${roomiest} readme_test.cpp ${PROJECT_SOURCE_DIR}/examples/readme.cpp)
add_firmware_test(pinned_test BOARD ${roomiest} pinned_test.cpp)
target_include_directories(pinned_test PRIVATE ..)
sapwood_add_firmware(swap_test BOARD ${roomiest} swap_test.c)
target_link_libraries(swap_test PRIVATE checks sapwood::runtime)
get_target_property(emulator swap_test CROSSCOMPILING_EMULATOR)
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/swap_test_files)
add_test(NAME swap_test COMMAND python3 ${CMAKE_CURRENT_SOURCE_DIR}/swap.py ${emulator} $<TARGET_FILE:swap_test>
         WORKING_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/swap_test_files)
set_tests_properties(swap_test PROPERTIES TIMEOUT 120)
# The figures in docs/benchmarks-device.md are the Cortex-M4's, so it takes every row.
target_compile_definitions(kinds_test PRIVATE ROW_STRIDE=$<IF:$<STREQUAL:${SAPWOOD_CPU},cortex-m4>,1,20>)

# Links an entry point of footprint.cpp alone. It has a limit in KiB with an FPU and one without, and names what it
# must not bring in.
add_library(footprint OBJECT footprint.cpp)
target_link_libraries(footprint PUBLIC satellite sapwood::runtime)
function(add_footprint entry limit limit_without_fpu absent)
  add_executable(${entry})
  target_link_libraries(${entry} PRIVATE footprint)
  target_link_options(${entry} PRIVATE ${sapwood_cpu_link_options} LINKER:--gc-sections,--entry=${entry})
  # picolibc's own linker script has too little memory otherwise.
  target_link_options(${entry} PRIVATE LINKER:--defsym=__ram_size=1M,--defsym=__flash_size=1M)
  if(sapwood_cpu_fpu STREQUAL none)
    set(limit ${limit_without_fpu})
  endif()
  if(sapwood_cpu_processor STREQUAL riscv32)
    math(EXPR limit "${limit} + 8")  # for its longer instructions and its larger routines for floats
  endif()
  if(SAPWOOD_CPU STREQUAL cortex-m55 AND entry MATCHES "^train_(forest|in_c)$")
    math(EXPR limit "${limit} + 2")  # for Helium's loops over wide features, beside the scalar ones
  endif()
  math(EXPR limit "${limit} * 1024")
  add_test(NAME ${entry}_size COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM} -DIMAGE=$<TARGET_FILE:${entry}> -DLIMIT=${limit}
           -DPRESENT=$<IF:$<STREQUAL:${entry},predict_in_c>,Model::open,Session::step>
           "-DABSENT=${absent}|RankedSplitter|AdaBoost|window_feature|WindowCore" -P ${CMAKE_CURRENT_SOURCE_DIR}/footprint.cmake)
endfunction()

add_footprint(train_byte_forest 12 24 "Boost|Isolation|BestFirst|Categories|InPlace|regression|finish_statistics|keep_trees")
add_footprint(train_forest 18 28 "Boost|Isolation|ByteSplitter|InPlace|regression")
add_footprint(train_regressor 28 36 "Boost|Isolation|gini")
add_footprint(train_boost 40 48 "Forest|Isolation|gini")
add_footprint(train_isolation 28 36 "Forest|Boost|gini")
add_footprint(whole_cycle 20 32 "Boost|Isolation|InPlace")
add_footprint(train_in_c 49 60 "Boost|Isolation|Embedding|regression|refresh_levels")
add_footprint(predict_in_c 8 12 "Session|ModelWriter")

# Every function of the runtime, used or not, with all that it takes from the C and C++ libraries.
sapwood_add_firmware(whole_runtime BOARD ${roomiest} board_test.cpp)
target_link_libraries(whole_runtime PRIVATE checks -Wl,--no-gc-sections,--whole-archive sapwood::runtime -Wl,--no-whole-archive)
add_test(NAME no_heap COMMAND ${CMAKE_NM} --demangle $<TARGET_FILE:whole_runtime>)
set_tests_properties(no_heap PROPERTIES
  PASS_REGULAR_EXPRESSION "sapwood::Model::open"
  FAIL_REGULAR_EXPRESSION " _?(malloc|calloc|realloc|free|sbrk)(_r)?\n;operator (new|delete)(\\[\\])?\\([^,]*\\)\n;__cxa_throw")
