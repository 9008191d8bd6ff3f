# shellcheck shell=bash
# What the scripts share. Sourcing this moves to the project's root; the functions install only what is missing.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

export CMAKE_GENERATOR=${CMAKE_GENERATOR:-Ninja}
export CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}
export CTEST_PARALLEL_LEVEL=${CTEST_PARALLEL_LEVEL:-$CMAKE_BUILD_PARALLEL_LEVEL}
export SAPWOOD=$PWD/build/host/sapwood

build_packages=(g++ cmake ninja-build libxsimd-dev libfmt-dev nlohmann-json3-dev libcli11-dev libfast-float-dev
  libcsv-dev libutf8proc-dev libuv1-dev zlib1g-dev)
cortex_m_packages=(gcc-arm-none-eabi libnewlib-arm-none-eabi qemu-system-arm)
test_packages=("${build_packages[@]}" "${cortex_m_packages[@]}" libstdc++-arm-none-eabi-dev
  libstdc++-arm-none-eabi-newlib g++-arm-linux-gnueabihf qemu-user clang doctest-dev libsimde-dev)
if [[ $(uname -m) == x86_64 ]]; then
  test_packages+=(g++-aarch64-linux-gnu)
else
  test_packages+=(gcc-x86-64-linux-gnu libc6-dev-amd64-cross)
fi
# The report is tested in a browser. Ubuntu has Chromium only as a snap, so there those tests are skipped.
if grep -qsx ID=debian /etc/os-release; then test_packages+=(chromium fonts-dejavu-core); fi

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
install_python() {
  if [[ ! -x $1/bin/pip ]]; then
    install_packages python3 python3-venv
    python3 -m venv "$1"
  fi
  "$1/bin/pip" install --quiet --disable-pip-version-check --no-compile --requirement "$2"
}

# configure ARGUMENT...
configure() {
  cmake --log-level=WARNING -DSAPWOOD_WERROR="${SAPWOOD_WERROR:-OFF}" "$@" >/dev/null
}

# Builds the command, $SAPWOOD.
build_command() {
  install_packages "${build_packages[@]}"
  configure --preset host
  cmake --build build/host --target sapwood_cli
}

# configure_python ARGUMENT...: sets build/host up to build the Python package too, for the interpreter in .venv.
configure_python() {
  install_packages python3-dev
  install_python .venv tests/requirements.txt
  configure --preset host -DSAPWOOD_PYTHON=ON -DPython_EXECUTABLE="$PWD/.venv/bin/python" "$@"
}

# Runs each named stage_NAME function, or all of $stages if none is named, and prints how long each took.
run_stages() {
  local name start times=()
  (($# > 0)) || set -- "${stages[@]}"
  for name; do
    if [[ " ${stages[*]} " != *" $name "* ]]; then
      echo "usage: $0 [STAGE...], with stages from: ${stages[*]}" >&2
      exit 2
    fi
  done
  for name; do
    echo "==> $name"
    start=$SECONDS
    "stage_$name"
    times+=("$name" $((SECONDS - start)))
    echo "<== $name passed in $((SECONDS - start)) s"
  done
  printf '%-12s %4d s\n' "${times[@]}"
}
