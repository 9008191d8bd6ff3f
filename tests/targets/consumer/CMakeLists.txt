# A user's project, built against an installed sapwood.
cmake_minimum_required(VERSION 3.21)
project(consumer CXX)
find_package(sapwood 0.1 REQUIRED)

add_executable(count_trees count_trees.cpp)
target_link_libraries(count_trees PRIVATE sapwood::runtime)

add_custom_target(model ALL
  COMMAND sapwood::cli train ${DATA} --target soil --n-estimators 3 --max-depth 4 -o soil.sapwood VERBATIM)
file(WRITE ${PROJECT_BINARY_DIR}/toolchains.txt ${sapwood_TOOLCHAINS_DIR})
