# Everything but main() is a library, so that the tests can call it.
sapwood_add_library(commands)
target_link_libraries(sapwood_commands PUBLIC sapwood::recordings sapwood::report sapwood::train CLI11::CLI11)

add_executable(sapwood_cli main.cpp)
set_target_properties(sapwood_cli PROPERTIES OUTPUT_NAME sapwood RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(sapwood_cli PRIVATE sapwood_commands)
if(WIN32)
  enable_language(RC)
  target_sources(sapwood_cli PRIVATE sapwood.rc)
  # The stack that Linux gives each thread.
  target_link_options(sapwood_cli PRIVATE LINKER:--stack,0x800000)
endif()
