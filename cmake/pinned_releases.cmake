# The releases that the build downloads in place of libraries that are not installed. sapwood_build_NAME() defines the
# target that the installed library would have given. Their licences are in THIRD_PARTY_LICENSES.
include(FetchContent)
if(POLICY CMP0135)
  cmake_policy(SET CMP0135 NEW)
endif()
set(SAPWOOD_ARCHIVES ${FETCHCONTENT_BASE_DIR}/archives CACHE PATH
    "Where downloads are kept, as NAME-VERSION.tar.gz. One that is there already is not downloaded")

# Sets `source` to the unpacked release. Its own CMakeLists.txt is not read: SOURCE_SUBDIR names no folder.
function(sapwood_fetch name version url sha256)
  FetchContent_Declare(${name} URL ${url} URL_HASH SHA256=${sha256} SOURCE_SUBDIR none
                       DOWNLOAD_DIR ${SAPWOOD_ARCHIVES} DOWNLOAD_NAME ${name}-${version}.tar.gz)
  FetchContent_MakeAvailable(${name})
  set(source ${${name}_SOURCE_DIR} PARENT_SCOPE)
endfunction()

function(sapwood_pinned_headers target directory)
  add_library(${target} INTERFACE IMPORTED)
  target_include_directories(${target} INTERFACE ${directory})
endfunction()

# Gives the static library `built` the name `target`, and keeps the project's warnings and unity build away from it.
function(sapwood_pinned_library target built directory)
  target_include_directories(${built} SYSTEM PUBLIC ${directory})
  target_compile_options(${built} PRIVATE -w)
  set_target_properties(${built} PROPERTIES UNITY_BUILD OFF C_VISIBILITY_PRESET hidden)
  add_library(${target} ALIAS ${built})
endfunction()

function(sapwood_build_xsimd)
  sapwood_fetch(xsimd 13.2.0 https://github.com/xtensor-stack/xsimd/archive/13.2.0.tar.gz
                edd8cd3d548c185adc70321c53c36df41abe64c1fe2c67bc6d93c3ecda82447a)
  set(SAPWOOD_XSIMD_DIR ${source}/include PARENT_SCOPE)
endfunction()

function(sapwood_build_json)
  sapwood_fetch(json 3.11.3 https://github.com/nlohmann/json/archive/v3.11.3.tar.gz
                0d8ef5af7f9794e3263480193c491549b2ba6cc74bb018906202ada498a79406)
  sapwood_pinned_headers(nlohmann_json::nlohmann_json ${source}/include)
endfunction()

function(sapwood_build_fast_float)
  sapwood_fetch(fast_float 8.1.0 https://github.com/fastfloat/fast_float/archive/v8.1.0.tar.gz
                4bfabb5979716995090ce68dce83f88f99629bc17ae280eae79311c5340143e1)
  sapwood_pinned_headers(sapwood::fast_float ${source}/include)
endfunction()

function(sapwood_build_cli11)
  sapwood_fetch(cli11 2.6.1 https://github.com/CLIUtils/CLI11/archive/refs/tags/v2.6.1.tar.gz
                377691f3fac2b340f12a2f79f523c780564578ba3d6eaf5238e9f35895d5ba95)
  sapwood_pinned_headers(CLI11::CLI11 ${source}/include)
endfunction()

function(sapwood_build_mustache)
  sapwood_fetch(mustache 4.1 https://github.com/kainjow/Mustache/archive/v4.1.tar.gz
                acd66359feb4318b421f9574cfc5a511133a77d916d0b13c7caa3783c0bfe167)
  configure_file(${source}/mustache.hpp mustache/kainjow/mustache.hpp COPYONLY)
  sapwood_pinned_headers(sapwood::mustache ${CMAKE_CURRENT_BINARY_DIR}/mustache)
endfunction()

function(sapwood_build_fmt)
  sapwood_fetch(fmt 11.1.1 https://github.com/fmtlib/fmt/archive/refs/tags/11.1.1.tar.gz
                482eed9efbc98388dbaee5cb5f368be5eca4893456bb358c18b7ff71f835ae43)
  add_library(sapwood_fmt STATIC ${source}/src/format.cc)
  target_compile_features(sapwood_fmt PRIVATE cxx_std_20)
  # This release calls malloc without including its header, which libc++ no longer includes by chance.
  target_compile_options(sapwood_fmt PUBLIC "$<$<CXX_COMPILER_ID:Clang,AppleClang>:SHELL:-include stdlib.h>")
  sapwood_pinned_library(fmt::fmt sapwood_fmt ${source}/include)
endfunction()

function(sapwood_build_utf8proc)
  sapwood_fetch(utf8proc 2.11.3 https://github.com/JuliaStrings/utf8proc/archive/v2.11.3.tar.gz
                abfed50b6d4da51345713661370290f4f4747263ee73dc90356299dfc7990c78)
  add_library(sapwood_utf8proc STATIC ${source}/utf8proc.c)
  target_compile_definitions(sapwood_utf8proc PUBLIC UTF8PROC_STATIC)
  sapwood_pinned_library(sapwood::utf8proc sapwood_utf8proc ${source})
endfunction()

function(sapwood_build_zlib)
  sapwood_fetch(zlib 1.3.1 https://github.com/madler/zlib/releases/download/v1.3.1/zlib-1.3.1.tar.gz
                9a93b2b7dfdac77ceba5a558a580e74667dd6fede4585b91eefb60f03b72df23)
  file(GLOB sources ${source}/*.c)
  add_library(sapwood_zlib STATIC ${sources})
  target_compile_definitions(sapwood_zlib PRIVATE HAVE_UNISTD_H)
  sapwood_pinned_library(ZLIB::ZLIB sapwood_zlib ${source})
endfunction()

# Its sources depend on the system, so this one is built by its own CMakeLists.txt.
function(sapwood_build_uv)
  sapwood_fetch(uv 1.50.0 https://github.com/libuv/libuv/archive/v1.50.0.tar.gz
                b1ec56444ee3f1e10c8bd3eed16ba47016ed0b94fe42137435aaf2e0bd574579)
  add_subdirectory(${source} uv EXCLUDE_FROM_ALL)
  sapwood_pinned_library(sapwood::uv uv_a ${source}/include)
endfunction()
