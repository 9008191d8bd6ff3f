include(src/verify/embed.cmake)
sapwood_embed_toolchains(${CMAKE_CURRENT_BINARY_DIR}/embedded)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
add_library(sapwood_host STATIC)
add_library(sapwood::host ALIAS sapwood_host)
target_include_directories(sapwood_host PUBLIC include PRIVATE src ${CMAKE_CURRENT_BINARY_DIR}/embedded)
target_include_directories(sapwood_host SYSTEM PRIVATE ${SAPWOOD_UV_DIR})
target_link_libraries(sapwood_host PUBLIC sapwood::codegen Threads::Threads
                                   PRIVATE nlohmann_json::nlohmann_json ${SAPWOOD_UV_LIBRARY})
# The budget search computes as the runtime does, with its exp and its random draws, so that every CPU finds one model.
target_include_directories(sapwood_host PRIVATE ../runtime/src)

# Only what goes through rows or trees is fully optimised. The rest compiles much sooner without.
set(busy "/src/(assess/|fit/|budget/(draft|pruner|objective)\\.cpp$)")
set(others ${sources})
list(FILTER sources INCLUDE REGEX ${busy})
list(FILTER others EXCLUDE REGEX ${busy})
sapwood_add_unit(sapwood_host busy "" ${sources})
sapwood_add_folders(sapwood_host -O1 ${others})
