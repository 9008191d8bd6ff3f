# For clang, as CMAKE_PROJECT_sapwood_INCLUDE. Most of a small C++20 file's time goes into the libraries' headers, so
# this compiles those once, into a module. Unlike a precompiled header, a module shows a file only what it includes.

# <compare> and <concepts> come first, since the others need them.
set(headers compare concepts algorithm array atomic bit bitset charconv chrono cmath condition_variable cstddef cstdint
    cstdio cstdlib cstring deque exception filesystem fstream functional initializer_list iterator limits map memory mutex
    new numeric optional random set span sstream stdexcept string string_view system_error thread tuple type_traits
    unordered_map utility variant vector fmt/format.h fmt/ranges.h nlohmann/json.hpp)
set(submodules "")
foreach(header IN LISTS headers)
  string(MAKE_C_IDENTIFIER ${header} name)
  find_file(header_${name} ${header} PATHS ${CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES} NO_DEFAULT_PATH REQUIRED)
  string(APPEND submodules "  module \"${name}\" { header \"${header_${name}}\" export * }\n")
endforeach()
set(module ${PROJECT_BINARY_DIR}/libraries)
file(WRITE ${module}.modulemap "module libraries [system] {\n${submodules}}\n")

set(module_flags -fmodules -fno-implicit-modules -fno-implicit-module-maps)
execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND ${CMAKE_CXX_COMPILER} -std=c++20 -fPIC -DFMT_SHARED ${module_flags}
  -Xclang -emit-module -fmodule-name=libraries -xc++ -c ${module}.modulemap -o ${module}.pcm)
list(APPEND module_flags -fmodule-map-file=${module}.modulemap -fmodule-file=libraries=${module}.pcm)

cmake_language(DEFER CALL target_compile_options sapwood_host_options INTERFACE ${module_flags})
# clang warns of the __COUNTER__ in the macros of doctest and Google Benchmark.
cmake_language(DEFER CALL target_compile_options sapwood_test_main PUBLIC ${module_flags} -Wno-c2y-extensions)
cmake_language(DEFER CALL target_compile_options sapwood_bench PRIVATE -Wno-c2y-extensions)
