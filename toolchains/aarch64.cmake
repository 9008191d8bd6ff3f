set(SAPWOOD_CPU aarch64)
include(${CMAKE_CURRENT_LIST_DIR}/select_cpu.cmake)
