sapwood_add_library(target)
target_link_libraries(sapwood_target PUBLIC sapwood::codegen)

include(embed.cmake)
sapwood_embed_toolchains(${CMAKE_CURRENT_BINARY_DIR}/embedded)
target_include_directories(sapwood_target PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded)
