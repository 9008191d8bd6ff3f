find_package(CLI11 REQUIRED)
find_package(ZLIB REQUIRED)
find_path(SAPWOOD_FAST_FLOAT_DIR fast_float/fast_float.h REQUIRED)
find_library(SAPWOOD_CSV_LIBRARY csv REQUIRED)
find_library(SAPWOOD_UTF8PROC_LIBRARY utf8proc REQUIRED)

# Everything but main() is a library, so that the tests can call it.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
list(FILTER sources EXCLUDE REGEX "/src/main\\.cpp$")
add_library(sapwood_commands STATIC)
target_include_directories(sapwood_commands PUBLIC src)
target_include_directories(sapwood_commands SYSTEM PRIVATE ${SAPWOOD_FAST_FLOAT_DIR})
target_compile_definitions(sapwood_commands PUBLIC SAPWOOD_VERSION="${PROJECT_VERSION}")
target_link_libraries(sapwood_commands PUBLIC sapwood::host CLI11::CLI11 nlohmann_json::nlohmann_json
                                       PRIVATE ZLIB::ZLIB ${SAPWOOD_CSV_LIBRARY} ${SAPWOOD_UTF8PROC_LIBRARY})

# Only reading tables and writing predictions take time. The rest compiles much sooner with less optimisation.
set(busy "/src/(table/|data/|output/predictions_csv\\.cpp$)")
set(others ${sources})
list(FILTER sources INCLUDE REGEX ${busy})
list(FILTER others EXCLUDE REGEX ${busy})
sapwood_add_unit(sapwood_commands busy "" ${sources})
sapwood_add_folders(sapwood_commands -Og ${others})

add_executable(sapwood_cli src/main.cpp)
set_target_properties(sapwood_cli PROPERTIES OUTPUT_NAME sapwood RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(sapwood_cli PRIVATE sapwood_commands)
