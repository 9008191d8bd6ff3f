sapwood_add_library(model)
target_link_libraries(sapwood_model PUBLIC sapwood::core PRIVATE nlohmann_json::nlohmann_json)
target_include_directories(sapwood_model PRIVATE ${PROJECT_SOURCE_DIR}/runtime/src)
