sapwood_add_library(train)
target_link_libraries(sapwood_train PUBLIC sapwood::budget)
