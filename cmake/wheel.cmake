# What goes into a wheel: the module, the command, and copies of the shared libraries that they were linked with.

# sapwood_install_in_wheel(TARGET DESTINATION LIBRARIES RPATH): RPATH leads from DESTINATION to the folder LIBRARIES,
# once pip has installed both.
function(sapwood_install_in_wheel target destination libraries rpath)
  if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux" OR SAPWOOD_LIBRARIES STREQUAL "pinned")
    install(TARGETS ${target} DESTINATION ${destination})
    return()
  endif()
  set_target_properties(${target} PROPERTIES INSTALL_RPATH $ORIGIN/${rpath})
  install(TARGETS ${target} RUNTIME_DEPENDENCY_SET ${target} DESTINATION ${destination})
  # The others, such as the C and C++ libraries and zlib, are those that manylinux expects of every system.
  install(RUNTIME_DEPENDENCY_SET ${target} DESTINATION ${libraries}
          PRE_INCLUDE_REGEXES "^lib(fmt|uv|utf8proc|iconv|CLI11)\\." PRE_EXCLUDE_REGEXES ".")
endfunction()

sapwood_install_in_wheel(sapwood_python sapwood sapwood/libs libs)
if(TARGET sapwood_cli)
  # The way from the scripts to the package differs among installations, so the command has its own copies.
  sapwood_install_in_wheel(sapwood_cli ${SKBUILD_SCRIPTS_DIR} ${SKBUILD_DATA_DIR}/lib/sapwood ../lib/sapwood)
endif()
