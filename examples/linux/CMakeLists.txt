cmake_minimum_required(VERSION 3.21)
project(soil_gateway C CXX)

include(FetchContent)
# Your own project would give a GIT_REPOSITORY or a URL.
FetchContent_Declare(sapwood SOURCE_DIR ${CMAKE_CURRENT_SOURCE_DIR}/../..)
FetchContent_MakeAvailable(sapwood)
include(../data/satellite.cmake)

add_executable(soil_gateway main.cpp)
target_link_libraries(soil_gateway PRIVATE sapwood::runtime satellite)
add_custom_target(run soil_gateway USES_TERMINAL)
