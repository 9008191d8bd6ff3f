# `cmake --install`: the runtime, the command, the toolchain files, and the package that find_package(sapwood) loads.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/sapwood)

set_target_properties(sapwood_runtime PROPERTIES EXPORT_NAME runtime)
install(TARGETS sapwood_runtime EXPORT sapwood INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY runtime/include/ TYPE INCLUDE)
if(TARGET sapwood_cli)
  set_target_properties(sapwood_cli PROPERTIES EXPORT_NAME cli)
  install(TARGETS sapwood_cli EXPORT sapwood)
endif()
install(DIRECTORY toolchains DESTINATION ${CMAKE_INSTALL_DATADIR}/sapwood)
install(FILES LICENSE THIRD_PARTY_LICENSES TYPE DOC)

install(EXPORT sapwood NAMESPACE sapwood:: FILE sapwood-targets.cmake DESTINATION ${package_dir})
set(toolchains_dir ${CMAKE_INSTALL_DATADIR}/sapwood/toolchains)
configure_package_config_file(cmake/sapwood-config.cmake.in sapwood-config.cmake
  INSTALL_DESTINATION ${package_dir} PATH_VARS toolchains_dir CMAKE_INSTALL_BINDIR)
# A 32-bit cross build has to find the package too, for sapwood_generate().
write_basic_package_version_file(sapwood-config-version.cmake COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)
install(FILES ${PROJECT_BINARY_DIR}/sapwood-config.cmake ${PROJECT_BINARY_DIR}/sapwood-config-version.cmake
  cmake/sapwood-generate.cmake DESTINATION ${package_dir})

# `cpack` puts the same files in a Debian package.
if(TARGET sapwood_cli)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "The sapwood project")
  set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Trains decision trees and compiles them to standalone C and C++")
  set(CPACK_PACKAGE_DESCRIPTION "The sapwood command, the runtime library, and CMake files for Arm and x86 targets.")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "gcc, libc6-dev")
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS "cmake, gcc-arm-none-eabi, libnewlib-arm-none-eabi, qemu-system-arm, qemu-user, gcc-avr, avr-libc, libsimavr-dev")
  include(CPack)
endif()
