sapwood_add_library(fit)
target_link_libraries(sapwood_fit PUBLIC sapwood::settings)
target_include_directories(sapwood_fit PRIVATE ${PROJECT_SOURCE_DIR}/runtime/src)
