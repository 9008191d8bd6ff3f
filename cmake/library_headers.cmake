# Sets RESULT to an include directory that holds the header-only library found at DIRECTORY/NAME.
# Such a library is the same for every CPU, but the C library's headers beside it are the build machine's,
# so a cross build gets a directory that holds nothing else.
function(sapwood_library_headers result directory name)
  if(CMAKE_CROSSCOMPILING)
    set(alone ${CMAKE_CURRENT_BINARY_DIR}/${name}_headers)
    file(MAKE_DIRECTORY ${alone})
    file(CREATE_LINK ${directory}/${name} ${alone}/${name} SYMBOLIC)
    set(directory ${alone})
  endif()
  set(${result} ${directory} PARENT_SCOPE)
endfunction()
