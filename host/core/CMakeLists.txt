sapwood_add_library(core)
target_link_libraries(sapwood_core PUBLIC Threads::Threads PRIVATE ${SAPWOOD_UV_LIBRARY})
target_include_directories(sapwood_core SYSTEM PRIVATE ${SAPWOOD_UV_DIR})
