sapwood_add_library(report)
target_link_libraries(sapwood_report PUBLIC sapwood::fit sapwood::target sapwood::timeline PRIVATE nlohmann_json::nlohmann_json)
target_link_libraries(sapwood_report PRIVATE sapwood::mustache)
sapwood_embed(sapwood_report templates ${CMAKE_CURRENT_SOURCE_DIR}/templates *)
