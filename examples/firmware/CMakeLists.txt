cmake_minimum_required(VERSION 3.21)
project(soil_sensor C CXX)
set(CMAKE_CXX_STANDARD 17)

add_subdirectory(../.. sapwood)
include(../../toolchains/firmware/firmware.cmake)
include(../data/satellite.cmake)

sapwood_add_firmware(soil_sensor BOARD microbit main.cpp)
target_link_libraries(soil_sensor PRIVATE sapwood::runtime satellite)

# The board's flash starts out empty on each run.
add_custom_target(run soil_sensor USES_TERMINAL)
