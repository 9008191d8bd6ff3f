set(SAPWOOD_CPU cortex-m55)
include(${CMAKE_CURRENT_LIST_DIR}/select_cpu.cmake)
