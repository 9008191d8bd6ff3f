include(../cmake/library_headers.cmake)
find_path(SAPWOOD_DOCTEST_DIR doctest/doctest.h REQUIRED NO_CMAKE_FIND_ROOT_PATH)
sapwood_library_headers(doctest_dir ${SAPWOOD_DOCTEST_DIR} doctest)

# The time goes into compiling the tests and running the libraries, so only the libraries are fully optimised.
add_compile_options(-Og -ffp-contract=off -Wno-psabi)

add_library(sapwood_test_main OBJECT main.cpp)
target_compile_options(sapwood_test_main PRIVATE -O0)
target_compile_features(sapwood_test_main PUBLIC cxx_std_20)
target_compile_definitions(sapwood_test_main PUBLIC DOCTEST_CONFIG_SUPER_FAST_ASSERTS)
target_include_directories(sapwood_test_main SYSTEM PUBLIC ${doctest_dir})

# Builds tests/FOLDER/*.cpp into the program FOLDER_tests, which also sees the private headers in FOLDER/src.
function(sapwood_add_tests folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_executable(${folder}_tests ${sources})
  target_link_libraries(${folder}_tests PRIVATE sapwood_test_main ${ARGN})
  target_include_directories(${folder}_tests PRIVATE . ${PROJECT_SOURCE_DIR}/${folder}/src)
  target_compile_definitions(${folder}_tests PRIVATE SAPWOOD_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                                     SAPWOOD_DATA_DIR="${PROJECT_SOURCE_DIR}/data")
  add_test(NAME ${folder} COMMAND ${folder}_tests)
endfunction()

sapwood_add_tests(runtime sapwood::runtime)
get_target_property(runtime_definitions sapwood_runtime COMPILE_DEFINITIONS)
if(SAPWOOD_X86_KERNELS IN_LIST runtime_definitions)
  add_test(NAME kernel_symbols COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM} -DLIBRARY=$<TARGET_FILE:sapwood_runtime>
                                       -P ${CMAKE_CURRENT_SOURCE_DIR}/kernel_symbols.cmake)
endif()
if(CMAKE_CROSSCOMPILING)
  include(../examples/data/satellite.cmake)
  add_executable(linux_example ../examples/linux/main.cpp)
  target_link_libraries(linux_example PRIVATE sapwood::runtime satellite)
  add_test(NAME linux_example COMMAND linux_example)
  set_tests_properties(linux_example PROPERTIES PASS_REGULAR_EXPRESSION "test readings: (8[5-9]|9[0-9])% right")
endif()
if(SAPWOOD_HOST)
  sapwood_add_tests(codegen sapwood::host)
  sapwood_add_tests(host sapwood::host)
  sapwood_add_tests(cli sapwood_commands)
  add_dependencies(cli_tests sapwood_cli)
  target_compile_definitions(cli_tests PRIVATE SAPWOOD_COMMAND="$<TARGET_FILE:sapwood_cli>")
endif()
