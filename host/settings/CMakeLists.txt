sapwood_add_library(settings)
target_link_libraries(sapwood_settings PUBLIC sapwood::codegen)
