# Bare-metal programs for qemu's Cortex-M boards. Needs one of the cortex-m*.cmake toolchain files.
enable_language(C)

# sapwood_add_firmware(NAME [BOARD board] SOURCE...)
# The program has board.h and its start-up code, and `add_test(NAME ... COMMAND NAME)` runs it under qemu.
function(sapwood_add_firmware name)
  cmake_parse_arguments(PARSE_ARGV 1 firmware "" BOARD "")
  if(NOT firmware_BOARD)
    list(GET sapwood_${SAPWOOD_CPU}_BOARDS 0 firmware_BOARD)
  endif()
  set(here ${CMAKE_CURRENT_FUNCTION_LIST_DIR})

  add_executable(${name} ${firmware_UNPARSED_ARGUMENTS} ${here}/startup.c ${here}/board.c)
  target_include_directories(${name} PRIVATE ${here})
  target_link_options(${name} PRIVATE ${sapwood_board_link_options} LINKER:--gc-sections -L${here}
                                      -T${firmware_BOARD}.ld)
  set_target_properties(${name} PROPERTIES
    SUFFIX .elf
    LINK_DEPENDS "${here}/${firmware_BOARD}.ld;${here}/sections.ld"
    CROSSCOMPILING_EMULATOR "${sapwood_${SAPWOOD_CPU}_EMULATOR};-M;${firmware_BOARD};${sapwood_board_options};-kernel")
endfunction()
