# Finds what the host library needs, and names all that is missing in one message.
find_package(Threads REQUIRED)
find_package(fmt QUIET)
find_package(nlohmann_json QUIET)
find_path(SAPWOOD_XSIMD_DIR xsimd/xsimd.hpp NO_CMAKE_FIND_ROOT_PATH)
if(SAPWOOD_PYTHON)
  find_package(Python 3.10 QUIET COMPONENTS Interpreter Development.Module)
endif()

set(missing_debian "")
set(missing_conda "")
macro(sapwood_require found debian conda)
  if(NOT ${found})
    string(APPEND missing_debian " ${debian}")
    string(APPEND missing_conda " ${conda}")
  endif()
endmacro()
sapwood_require(SAPWOOD_XSIMD_DIR libxsimd-dev xsimd)
sapwood_require(fmt_FOUND libfmt-dev fmt)
sapwood_require(nlohmann_json_FOUND nlohmann-json3-dev nlohmann_json)
if(SAPWOOD_PYTHON)
  sapwood_require(Python_FOUND python3-dev python)
endif()
if(missing_debian)
  message(FATAL_ERROR "sapwood needs libraries that are not installed.\n"
    "  On Debian or Ubuntu:  sudo apt-get install${missing_debian}\n"
    "  With conda:           conda install -c conda-forge${missing_conda}\n"
    "If they are in an unusual place, name it in CMAKE_PREFIX_PATH.")
endif()
