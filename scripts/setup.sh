# shellcheck shell=bash
# What the scripts share. Sourcing this moves to the project's root; the functions install only what is missing.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
root=$PWD

export CMAKE_GENERATOR=${CMAKE_GENERATOR:-Ninja}
export CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}
export CTEST_PARALLEL_LEVEL=${CTEST_PARALLEL_LEVEL:-$CMAKE_BUILD_PARALLEL_LEVEL}
export SAPWOOD=$PWD/build/host/sapwood

build_packages=(g++ cmake ninja-build libxsimd-dev libfmt-dev nlohmann-json3-dev libcli11-dev libfast-float-dev
  libutf8proc-dev libuv1-dev zlib1g-dev libkainjow-mustache-dev)
cortex_m_packages=(gcc-arm-none-eabi libnewlib-arm-none-eabi qemu-system-arm)
rv32_packages=(gcc-riscv64-unknown-elf picolibc-riscv64-unknown-elf qemu-system-misc)
avr_packages=(gcc-avr avr-libc simavr libsimavr-dev libelf-dev arduino-builder arduino-core-avr)
fuzz_packages=(clang libclang-rt-dev llvm)
test_packages=("${build_packages[@]}" "${cortex_m_packages[@]}" "${rv32_packages[@]}" "${avr_packages[@]}"
  libstdc++-arm-none-eabi-dev
  libstdc++-arm-none-eabi-newlib g++-arm-linux-gnueabihf qemu-user clang doctest-dev python3-dev
  python3-venv time)
if [[ $(uname -m) == x86_64 ]]; then
  test_packages+=(g++-aarch64-linux-gnu bochs bochsbios bochs-term vgabios)
else
  test_packages+=(gcc-x86-64-linux-gnu libc6-dev-amd64-cross)
fi
# The report is tested in a browser. Ubuntu has Chromium only as a snap, so there those tests are skipped, which fails CI.
if grep -qsx ID=debian /etc/os-release; then test_packages+=(chromium fonts-dejavu-core); fi

# lock NAME: waits until no other stage holds the name, and then holds it until the calling subshell ends.
lock() {
  mkdir -p "$root/build"
  exec {held}>"$root/build/$1.lock"
  flock "$held"
}

install_packages() {
  if ! command -v apt-get >/dev/null; then
    echo "There is no apt-get here, so install your system's equivalents of: $*" >&2
    return
  fi
  local package missing=() as_root=()
  for package; do
    [[ $(dpkg-query --show --showformat='${db:Status-Status} ' "$package" 2>/dev/null) =~ (^| )installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  ((EUID == 0)) || as_root=(sudo)
  echo "Installing ${missing[*]}"
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# install_python DIRECTORY REQUIREMENTS: a virtual environment that holds those requirements.
install_python() (
  lock pip
  if [[ ! -x $1/bin/pip ]]; then
    install_packages python3 python3-venv
    python3 -m venv "$1"
  fi
  "$1/bin/pip" install --quiet --disable-pip-version-check --no-compile --requirement "$2"
)

# configure ARGUMENT...
configure() {
  cmake --log-level=WARNING -DSAPWOOD_WERROR="${SAPWOOD_WERROR:-OFF}" "$@" >/dev/null
}

# Much quicker than compiling each file alone, which `.ci/run alone` does.
unity=-DCMAKE_UNITY_BUILD=ON

# build_host TARGETS [CMAKE ARGUMENT...]: builds in build/host, which several stages share.
build_host() (
  lock host
  configure --preset host "$unity" "${@:2}"
  # shellcheck disable=SC2086
  cmake --build build/host --target $1
)

# configure_sanitized DIRECTORY FLAGS [CMAKE ARGUMENT...]. GCC's flow analysis gives false warnings on instrumented code.
configure_sanitized() {
  configure -B "$1" "$unity" -DCMAKE_BUILD_TYPE=Sanitize -DCMAKE_CXX_FLAGS_SANITIZE="-Og -g1 -Wno-maybe-uninitialized $2" "${@:3}"
}

# Builds the command, $SAPWOOD.
build_command() {
  install_packages "${build_packages[@]}"
  build_host sapwood_cli
}

# What CMake needs to build the Python package too, for the interpreter in .venv.
with_python=(-DSAPWOOD_PYTHON=ON -DPython_EXECUTABLE="$PWD/.venv/bin/python")

source scripts/stages.sh
