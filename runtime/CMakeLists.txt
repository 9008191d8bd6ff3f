file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)

# A file named after an instruction set is compiled for that set, and only where the target can have it.
set(instruction_sets "")
if(NOT CMAKE_SYSTEM_NAME STREQUAL "Generic")
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
    set(instruction_sets sse2 avx2 avx512)
    set(kernel_macro SAPWOOD_X86_KERNELS)
  elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm)")
    # Not every 32-bit CPU has NEON. It is used only if the compiler's flags already require it.
    include(CheckCXXSymbolExists)
    check_cxx_symbol_exists(__ARM_NEON "" SAPWOOD_HAS_NEON)
    if(SAPWOOD_HAS_NEON)
      set(instruction_sets neon)
      set(kernel_macro SAPWOOD_NEON_KERNEL)
    endif()
  endif()
endif()
set(flags_avx2 -mavx2 -mbmi -mbmi2 -mpopcnt)
if(MINGW AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # On Windows, GCC moves wide vectors to the stack as if it were aligned for them, though it does not align it.
  list(APPEND flags_avx2 -Wa,-muse-unaligned-vector-move)
endif()
set(flags_avx512 ${flags_avx2} -mavx512f -mavx512cd -mavx512dq -mavx512bw -mavx512vl)

set(portable ${sources})
list(FILTER portable EXCLUDE REGEX "/(sse2|avx2|avx512|neon)\\.cpp$")
add_library(sapwood_runtime STATIC ${portable})
add_library(sapwood::runtime ALIAS sapwood_runtime)
set_source_files_properties(${portable} PROPERTIES COMPILE_OPTIONS -fno-exceptions)

# Without exceptions, a C program links the runtime with no C++ library. clang rejects xsimd 8 unless it may parse them.
set(no_exceptions $<IF:$<CXX_COMPILER_ID:GNU>,-fno-exceptions,-fignore-exceptions>)
foreach(instruction_set IN LISTS instruction_sets)
  set(files ${sources})
  list(FILTER files INCLUDE REGEX "/${instruction_set}\\.cpp$")
  target_sources(sapwood_runtime PRIVATE ${files})
  set_source_files_properties(${files} PROPERTIES COMPILE_OPTIONS "${no_exceptions};${flags_${instruction_set}}")
endforeach()
if(instruction_sets)
  find_path(SAPWOOD_XSIMD_DIR xsimd/xsimd.hpp REQUIRED NO_CMAKE_FIND_ROOT_PATH)
  include(../cmake/library_headers.cmake)
  sapwood_library_headers(xsimd_dir ${SAPWOOD_XSIMD_DIR} xsimd)
  target_include_directories(sapwood_runtime SYSTEM PRIVATE ${xsimd_dir})
  target_compile_definitions(sapwood_runtime PRIVATE ${kernel_macro})
endif()

target_compile_features(sapwood_runtime PUBLIC cxx_std_17)
target_include_directories(sapwood_runtime PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> PRIVATE src)
# A fused multiply-add rounds differently, and would give each CPU a model of its own.
target_compile_options(sapwood_runtime PRIVATE -ffp-contract=off -fno-fast-math -fno-rtti -ffunction-sections
                                               -fdata-sections $<$<CXX_COMPILER_ID:GNU>:-fno-single-precision-constant>)
