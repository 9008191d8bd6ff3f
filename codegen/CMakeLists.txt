file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
add_library(sapwood_codegen STATIC)
sapwood_add_folders(sapwood_codegen -O2 ${sources})
add_library(sapwood::codegen ALIAS sapwood_codegen)
target_compile_features(sapwood_codegen PUBLIC cxx_std_20)
target_compile_options(sapwood_codegen PUBLIC -ffp-contract=off)
target_compile_definitions(sapwood_codegen PRIVATE SAPWOOD_VERSION="${PROJECT_VERSION}")
target_include_directories(sapwood_codegen PUBLIC include PRIVATE src)
target_link_libraries(sapwood_codegen PUBLIC sapwood::runtime fmt::fmt)

# GCC 12 reports an impossible overlap inside std::string's own operator+.
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  target_compile_options(sapwood_codegen PUBLIC $<BUILD_INTERFACE:-Wno-restrict>)
endif()
