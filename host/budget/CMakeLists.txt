sapwood_add_library(budget)
target_link_libraries(sapwood_budget PUBLIC sapwood::fit sapwood::target)
# The search computes as the runtime does, with its exp and its random draws, so that every CPU finds one model.
target_include_directories(sapwood_budget PRIVATE ${PROJECT_SOURCE_DIR}/runtime/src)
