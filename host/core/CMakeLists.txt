sapwood_add_library(core)
target_link_libraries(sapwood_core PUBLIC Threads::Threads PRIVATE sapwood::uv sapwood::fast_float)
if(WIN32)
  # Windows has no C++ library of GCC's, so a program or module carries it.
  target_link_options(sapwood_core INTERFACE -static)
else()
  target_link_libraries(sapwood_core PRIVATE Iconv::Iconv)
endif()

target_link_libraries(sapwood_core PRIVATE nlohmann_json::nlohmann_json)
sapwood_embed(sapwood_core toolchains ${PROJECT_SOURCE_DIR}/toolchains */*.json */*.[chS] */*.ld)
# The descriptions name processors as Linux does.
string(REGEX REPLACE "^(AMD64|amd64)$" x86_64 processor "${CMAKE_SYSTEM_PROCESSOR}")
string(REGEX REPLACE "^(ARM64|arm64)$" aarch64 processor "${processor}")
target_compile_definitions(sapwood_core PRIVATE SAPWOOD_PROCESSOR="${processor}")
