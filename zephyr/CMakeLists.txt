if(NOT CONFIG_SAPWOOD)
  return()
endif()

set(runtime ${CMAKE_CURRENT_LIST_DIR}/../runtime)
file(GLOB_RECURSE sources ${runtime}/src/*.cpp)
list(FILTER sources EXCLUDE REGEX "/(sse2|avx2|avx512|neon)\\.cpp$")

zephyr_include_directories(${runtime}/include)
zephyr_library_named(sapwood)
zephyr_library_sources(${sources})
zephyr_library_include_directories(${runtime}/src)
# A fused multiply-add rounds differently, and would give each CPU a model of its own.
zephyr_library_compile_options(-ffp-contract=off -fno-fast-math)
