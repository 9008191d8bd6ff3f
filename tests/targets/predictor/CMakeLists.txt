# A user's project that compiles PROGRAM with the predictor of MODEL, for this machine or with a toolchain file.
cmake_minimum_required(VERSION 3.21)
project(predictor C)
find_package(sapwood 0.2 REQUIRED)

if(CMAKE_SYSTEM_NAME STREQUAL "Generic")
  include(${sapwood_TOOLCHAINS_DIR}/firmware/firmware.cmake)
  sapwood_add_firmware(app ${PROGRAM})
else()
  add_executable(app ${PROGRAM})
endif()
add_subdirectory(model)

enable_testing()
add_test(NAME app COMMAND app)
