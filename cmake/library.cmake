# sapwood_add_library(NAME [FAST]) makes sapwood::NAME of the sources in the current folder and below it.
# A header lies beside its source, and is included by its path from the project's root.
function(sapwood_add_library name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  add_library(sapwood_${name} STATIC ${sources})
  add_library(sapwood::${name} ALIAS sapwood_${name})
  target_link_libraries(sapwood_${name} PUBLIC sapwood_host_options)
  # -O3 takes much longer to compile, and only pays in the libraries that go through rows. They ask for FAST.
  if(NOT FAST IN_LIST ARGN)
    target_compile_options(sapwood_${name} PRIVATE $<$<CONFIG:Release>:-O2>)
    if(TARGET sapwood_precompiled)
      target_precompile_headers(sapwood_${name} REUSE_FROM sapwood_precompiled)
    endif()
  endif()
  # With CMAKE_UNITY_BUILD each folder is one unit, so its files must keep their private names apart.
  set_target_properties(sapwood_${name} PROPERTIES UNITY_BUILD_MODE GROUP)
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

add_library(sapwood_host_options INTERFACE)
target_compile_features(sapwood_host_options INTERFACE cxx_std_20)
target_compile_options(sapwood_host_options INTERFACE -ffp-contract=off)
target_compile_definitions(sapwood_host_options INTERFACE SAPWOOD_VERSION="${PROJECT_VERSION}")
target_include_directories(sapwood_host_options INTERFACE ${PROJECT_SOURCE_DIR})
target_link_libraries(sapwood_host_options INTERFACE sapwood::runtime fmt::fmt)
# GCC 12 reports an impossible overlap inside std::string's own operator+.
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  target_compile_options(sapwood_host_options INTERFACE -Wno-restrict)
endif()

# A unity build also parses the usual headers only once. GCC lets libraries with other macros share the result.
if(CMAKE_UNITY_BUILD AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/precompiled.cpp CONTENT "")
  add_library(sapwood_precompiled OBJECT ${PROJECT_BINARY_DIR}/precompiled.cpp)
  target_link_libraries(sapwood_precompiled PRIVATE sapwood_host_options)
  target_compile_options(sapwood_precompiled PRIVATE $<$<CONFIG:Release>:-O2>)
  target_precompile_headers(sapwood_precompiled PRIVATE <algorithm> <array> <chrono> <cmath> <filesystem> <functional> <map>
    <memory> <numeric> <optional> <set> <span> <string> <variant> <vector> <fmt/format.h> <fmt/ranges.h>)
endif()
