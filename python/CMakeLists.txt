execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE RESULT_VARIABLE failed ERROR_QUIET)
if(failed)
  message(FATAL_ERROR "The Python package needs nanobind: ${Python_EXECUTABLE} -m pip install nanobind")
endif()
find_package(nanobind CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS src/*.cpp)
nanobind_add_module(sapwood_python NB_SUPPRESS_WARNINGS NOMINSIZE ${sources})
target_link_libraries(sapwood_python PRIVATE sapwood::host sapwood::recordings sapwood::report)
# The project's warnings are not for nanobind's own sources.
target_compile_options(nanobind-static PRIVATE -w)
set_target_properties(nanobind-static PROPERTIES UNITY_BUILD OFF)
# The link path finds a fmt outside the system's folders, such as conda's.
set_target_properties(sapwood_python PROPERTIES
  OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY sapwood INSTALL_RPATH_USE_LINK_PATH ON)

if(SKBUILD)
  install(TARGETS sapwood_python LIBRARY DESTINATION sapwood)
  return()
endif()
# With this folder of the build tree on PYTHONPATH, the package runs from its sources.
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/sapwood)
file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} sapwood/*.py sapwood/_convert)
foreach(module IN LISTS modules)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${module} ${CMAKE_CURRENT_BINARY_DIR}/${module} SYMBOLIC)
endforeach()
