# shellcheck shell=bash
# The stages that build for Windows and macOS, from the pinned releases.

# cross_build FOLDER CMAKE_ARGUMENT...: builds the command and the Python module in source/build/FOLDER.
cross_build() {
  install_python "$root/.venv" "$root/tests/requirements.txt"
  configure -S source -B "source/build/$1" "$unity" "${pinned[@]}" -DSAPWOOD_HOST=ON "${with_python[@]}" "${@:2}"
  cmake --build "source/build/$1" -- -k 0 >"$1.log" || { grep -v '^\[' "$1.log" && false; }
}

build_for_windows() {
  local tools=x86_64-w64-mingw32
  use_pinned
  copy_python_headers
  # Python's library for Windows is not to be had here. A stand-in names the functions that the headers declare.
  { echo EXPORTS && grep -rhoE '\b_?Py[A-Za-z0-9_]+' "$copies/python/Include" | sort -u; } >python311.def
  $tools-dlltool --input-def python311.def --dllname python311.dll --output-lib libpython311.dll.a
  cross_build windows -DCMAKE_SYSTEM_NAME=Windows -DCMAKE_SYSTEM_PROCESSOR=AMD64 \
    -DCMAKE_C_COMPILER=$tools-gcc-posix -DCMAKE_CXX_COMPILER=$tools-g++-posix -DCMAKE_RC_COMPILER=$tools-windres \
    -DPython_INCLUDE_DIR="$copies/python/Include" -DPython_LIBRARY="$PWD/libpython311.dll.a"
}

# Compares sapwood.exe under Wine with the checkout's own command.
stage_windows() {
  install_packages g++-mingw-w64-x86-64-posix wine wine64
  build_for_windows
  # A launcher would change every compiler line of the checkout's build, which would then start from nothing.
  (cd "$root" && unset CMAKE_C_COMPILER_LAUNCHER CMAKE_CXX_COMPILER_LAUNCHER && build_command)
  SAPWOOD_EXE=$PWD/source/build/windows/sapwood.exe "$root/.venv/bin/pytest" --quiet source/tests/installs/under_wine.py
}

# Zig brings clang, libc++ and the headers of macOS. Nothing here can run the result, so it is not optimised.
stage_macos() {
  use_pinned
  install_python "$root/build/zig" <(echo ziglang)
  local tool zig target='-target aarch64-macos.14.0'
  zig=$(echo "$root"/build/zig/lib/*/site-packages/ziglang/zig)
  # With this, libc++ refuses what Apple's copy of it lacks in that release of macOS.
  local as_apples='-U_LIBCPP_HAS_VENDOR_AVAILABILITY_ANNOTATIONS -D_LIBCPP_HAS_VENDOR_AVAILABILITY_ANNOTATIONS=1'
  for tool in "cc $target" "c++ $target" ar ranlib; do
    # Zig's linker makes no bundle and reads no list of Python's symbols, so the module becomes a library with loose ends.
    cat >"zig-${tool%% *}" <<END
#!/bin/bash
set -- "\${@/#-bundle/-shared}"
exec "$zig" $tool "\${@/#-Wl,@*/-Wl,-undefined,dynamic_lookup}"
END
    chmod +x "zig-${tool%% *}"
  done
  # This machine's Python has the same sizes of types. Debian keeps the header that says so in a folder of its own.
  local headers config
  headers=$(python3 -c 'import sysconfig; print(sysconfig.get_path("include"))')
  cp --recursive --no-target-directory "$headers" macos_python
  config=${headers%/*}/$(gcc -dumpmachine)/${headers##*/}/pyconfig.h
  [[ ! -e $config ]] || cp "$config" macos_python
  # Zig has the header of macOS's iconv, but no stand-in for the library.
  echo 'int iconv_open, iconv, iconv_close;' | ./zig-cc -shared -x c - -o libiconv.dylib
  export CCACHE_COMPILERCHECK=content # those scripts are always new
  cross_build macos -DCMAKE_SYSTEM_NAME=Darwin -DCMAKE_SYSTEM_PROCESSOR=arm64 -DCMAKE_C_COMPILER="$PWD/zig-cc" \
    -DCMAKE_CXX_COMPILER="$PWD/zig-c++" -DCMAKE_AR="$PWD/zig-ar" -DCMAKE_RANLIB="$PWD/zig-ranlib" \
    -DCMAKE_INSTALL_NAME_TOOL=unused -DCMAKE_BUILD_TYPE=Debug -DCMAKE_C_FLAGS_DEBUG="-O0 -g0 -fno-sanitize=all" \
    -DCMAKE_CXX_FLAGS_DEBUG="-O0 -g0 -fno-sanitize=all $as_apples" \
    -DPython_INCLUDE_DIR="$PWD/macos_python" -DIconv_LIBRARY="$PWD/libiconv.dylib"
  file source/build/macos/sapwood source/build/macos/python/sapwood/_core.* | tee kinds
  (($(grep -c 'Mach-O 64-bit arm64' kinds) == 2))
}
