sapwood_add_library(codegen)
target_link_libraries(sapwood_codegen PUBLIC sapwood::model)
