include(src/verify/embed.cmake)
sapwood_embed_toolchains(${CMAKE_CURRENT_BINARY_DIR}/embedded)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
add_library(sapwood_host STATIC ${sources})
add_library(sapwood::host ALIAS sapwood_host)
target_include_directories(sapwood_host PUBLIC include PRIVATE src ${CMAKE_CURRENT_BINARY_DIR}/embedded)
target_link_libraries(sapwood_host PUBLIC sapwood::codegen Threads::Threads PRIVATE nlohmann_json::nlohmann_json)
# It runs once a model, and is slow to optimise.
set_source_files_properties(src/model/description_json.cpp PROPERTIES COMPILE_OPTIONS -Og)
# The budget search computes as the runtime does, with its exp and its random draws, so that every CPU finds one model.
file(GLOB budget_sources CONFIGURE_DEPENDS src/budget/*.cpp)
set_source_files_properties(${budget_sources} PROPERTIES COMPILE_OPTIONS -ffp-contract=off
                            INCLUDE_DIRECTORIES ${CMAKE_CURRENT_SOURCE_DIR}/../runtime/src)
list(FILTER budget_sources EXCLUDE REGEX "(draft|pruner|objective)\\.cpp$")
# The rest only steers, and is slow to optimise.
set_property(SOURCE ${budget_sources} APPEND PROPERTY COMPILE_OPTIONS -O1)
