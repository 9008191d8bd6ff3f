sapwood_add_library(report)
target_link_libraries(sapwood_report PUBLIC sapwood::table sapwood::fit sapwood::target nlohmann_json::nlohmann_json)
