# Fails if the linker could give portable code a function that was compiled for AVX2 or AVX-512.
# It keeps any one copy of an inline function or a template, so each function that such an object exports must be the
# kernel's own: named after the instruction set, and defined by no object of another set.
#   cmake -DNM=nm -DLIBRARY=libsapwood_runtime.a -P kernel_symbols.cmake
execute_process(COMMAND ${NM} --print-file-name --portability --defined-only --extern-only ${LIBRARY}
  OUTPUT_VARIABLE listing COMMAND_ERROR_IS_FATAL ANY)
string(REGEX REPLACE "[^\n]*\\[([^\n]*)\\]: " "\\1 " listing "${listing}")
string(REGEX MATCHALL "[^ \n]+ [^ \n]+ [TWi] " functions "${listing}")

foreach(instruction_set avx2 avx512)
  set(own ${functions})
  set(others ${functions})
  list(FILTER own INCLUDE REGEX "^${instruction_set}\\.")
  list(FILTER others EXCLUDE REGEX "^${instruction_set}\\.")
  list(TRANSFORM own REPLACE "^[^ ]+ ([^ ]+) . $" "\\1")
  list(TRANSFORM others REPLACE "^[^ ]+ ([^ ]+) . $" "\\1")
  if(NOT listing MATCHES "(^|\n)${instruction_set}\\.")
    message(SEND_ERROR "${LIBRARY} has no ${instruction_set} kernel")
  endif()
  foreach(symbol IN LISTS own)
    list(FIND others ${symbol} elsewhere)
    if(NOT symbol MATCHES "[Aa]vx" OR elsewhere GREATER -1)
      message(SEND_ERROR "${instruction_set}.cpp exports ${symbol}, which other code may share")
    endif()
  endforeach()
endforeach()
