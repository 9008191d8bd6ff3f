sapwood_add_library(target)
target_link_libraries(sapwood_target PUBLIC sapwood::codegen)
sapwood_embed(sapwood_target harness_files ${CMAKE_CURRENT_SOURCE_DIR} *.[ch] *.ld)
