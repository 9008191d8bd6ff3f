foreach(library core model window settings timeline fit target budget train table recordings report)
  add_subdirectory(${library})
endforeach()

# What a user's program links. The headers in include/ are those that the docs name, and only forward.
add_library(sapwood_host INTERFACE)
add_library(sapwood::host ALIAS sapwood_host)
target_include_directories(sapwood_host INTERFACE include)
target_link_libraries(sapwood_host INTERFACE sapwood::train)
