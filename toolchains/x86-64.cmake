set(SAPWOOD_CPU x86-64)
include(${CMAKE_CURRENT_LIST_DIR}/select_cpu.cmake)
