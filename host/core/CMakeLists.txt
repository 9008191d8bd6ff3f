sapwood_add_library(core)
target_link_libraries(sapwood_core PUBLIC Threads::Threads PRIVATE ${SAPWOOD_UV_LIBRARY})
target_include_directories(sapwood_core SYSTEM PRIVATE ${SAPWOOD_UV_DIR})

target_link_libraries(sapwood_core PRIVATE nlohmann_json::nlohmann_json)
sapwood_embed(sapwood_core toolchains ${PROJECT_SOURCE_DIR}/toolchains */*.json */*.[chS] */*.ld)
target_compile_definitions(sapwood_core PRIVATE SAPWOOD_PROCESSOR="${CMAKE_SYSTEM_PROCESSOR}")
