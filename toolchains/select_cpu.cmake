# The body of every toolchain file: sets CMake up for the CPU that SAPWOOD_CPU names.
include(${CMAKE_CURRENT_LIST_DIR}/cpus.cmake)
set(sapwood_cpu sapwood_${SAPWOOD_CPU})

list(JOIN ${sapwood_cpu}_FLAGS " " CMAKE_C_FLAGS_INIT)
set(CMAKE_CXX_FLAGS_INIT "${CMAKE_C_FLAGS_INIT}")
if(CMAKE_HOST_SYSTEM_PROCESSOR STREQUAL "${${sapwood_cpu}_PROCESSOR}" AND NOT ${sapwood_cpu}_BOARDS)
  return()
endif()

set(CMAKE_SYSTEM_PROCESSOR ${${sapwood_cpu}_PROCESSOR})
set(CMAKE_C_COMPILER ${${sapwood_cpu}_TRIPLE}-gcc)
set(CMAKE_CXX_COMPILER ${${sapwood_cpu}_TRIPLE}-g++)
list(APPEND CMAKE_FIND_ROOT_PATH /usr/${${sapwood_cpu}_TRIPLE})
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)

if(${sapwood_cpu}_BOARDS)
  set(CMAKE_SYSTEM_NAME Generic)
  # Nothing links without start-up code and a linker script, which firmware/firmware.cmake adds.
  set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
  string(APPEND CMAKE_C_FLAGS_INIT " -ffunction-sections -fdata-sections")
  set(CMAKE_CXX_FLAGS_INIT "${CMAKE_C_FLAGS_INIT} -fno-exceptions -fno-rtti -fno-threadsafe-statics")
else()
  set(CMAKE_SYSTEM_NAME Linux)
  set(CMAKE_CROSSCOMPILING_EMULATOR ${${sapwood_cpu}_EMULATOR} -L /usr/${${sapwood_cpu}_TRIPLE})
endif()
