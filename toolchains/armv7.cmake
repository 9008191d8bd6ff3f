set(SAPWOOD_CPU armv7)
include(${CMAKE_CURRENT_LIST_DIR}/select_cpu.cmake)
