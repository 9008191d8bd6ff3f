# `cmake --install`: the runtime, the command, the toolchain files, and the package that find_package(sapwood) loads.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/sapwood)

set_target_properties(sapwood_runtime PROPERTIES EXPORT_NAME runtime)
install(TARGETS sapwood_runtime EXPORT sapwood INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY runtime/include/ TYPE INCLUDE)
if(SAPWOOD_HOST)
  set_target_properties(sapwood_cli PROPERTIES EXPORT_NAME cli)
  install(TARGETS sapwood_cli EXPORT sapwood)
endif()
install(DIRECTORY toolchains DESTINATION ${CMAKE_INSTALL_DATADIR}/sapwood)
install(FILES LICENSE TYPE DOC)

install(EXPORT sapwood NAMESPACE sapwood:: FILE sapwood-targets.cmake DESTINATION ${package_dir})
set(toolchains_dir ${CMAKE_INSTALL_DATADIR}/sapwood/toolchains)
configure_package_config_file(cmake/sapwood-config.cmake.in sapwood-config.cmake
  INSTALL_DESTINATION ${package_dir} PATH_VARS toolchains_dir)
write_basic_package_version_file(sapwood-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/sapwood-config.cmake ${PROJECT_BINARY_DIR}/sapwood-config-version.cmake
  DESTINATION ${package_dir})
