execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE RESULT_VARIABLE failed ERROR_QUIET)
if(failed)
  message(FATAL_ERROR "The Python package needs nanobind: ${Python_EXECUTABLE} -m pip install nanobind")
endif()
find_package(nanobind CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS src/*.cpp)
# A wheel that is built with Python 3.12 or later is for the stable ABI, and so suits all of those.
nanobind_add_module(sapwood_python STABLE_ABI NB_SUPPRESS_WARNINGS NOMINSIZE ${sources})
target_link_libraries(sapwood_python PRIVATE sapwood::host sapwood::recordings sapwood::report)
# The project's warnings are not for nanobind's own sources.
get_target_property(nanobind_library sapwood_python LINK_LIBRARIES)
list(FILTER nanobind_library INCLUDE REGEX ^nanobind)
target_compile_options(${nanobind_library} PRIVATE -w)
set_target_properties(${nanobind_library} PROPERTIES UNITY_BUILD OFF)
set_target_properties(sapwood_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY sapwood)

if(SKBUILD)
  return()
endif()
# With this folder of the build tree on PYTHONPATH, the package runs from its sources.
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/sapwood)
file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} sapwood/*.py sapwood/_convert)
foreach(module IN LISTS modules)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${module} ${CMAKE_CURRENT_BINARY_DIR}/${module} SYMBOLIC)
endforeach()
# pip makes this program, which `sapwood convert` looks for beside itself.
file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/sapwood-convert CONTENT "#!${Python_EXECUTABLE}
import sys
sys.path.insert(0, r'${CMAKE_CURRENT_BINARY_DIR}')
from sapwood._convert.command import main
sys.exit(main())
" FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
