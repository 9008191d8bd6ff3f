# shellcheck shell=bash
# The stage that builds wheels to publish, and tries them in bare Debian roots. It needs micromamba, and root for chroot.

# build_manylinux PYTHON_VERSION: with conda-forge's GCC for an old glibc, which sees none of this machine's libraries.
build_manylinux() {
  local tools=$root/build/manylinux python=$root/build/python$1
  conda_once "$tools" gxx_impl_linux-64=14 sysroot_linux-64=2.17
  conda_once "$python" "python=$1" pip
  CC=$tools/bin/x86_64-conda-linux-gnu-gcc CXX=$tools/bin/x86_64-conda-linux-gnu-g++ CMAKE_ARGS="${pinned[*]}" \
    LDFLAGS='-static-libstdc++ -static-libgcc' "$python/bin/python" -m pip wheel --quiet --no-deps \
    --config-settings build-dir=build/manylinux --config-settings cmake.args=--fresh --wheel-dir "built$1" ./source
  PATH=$PWD/tools/bin:$PATH auditwheel repair --plat manylinux_2_17_x86_64 --wheel-dir manylinux "built$1"/*.whl
}

conda_once() { [[ -d $1 ]] || micromamba create --yes --quiet --prefix "$1" --override-channels --channel conda-forge "${@:2}"; }

# make_bare_root SUITE: only Debian's essential packages, and Python with an empty virtual environment.
make_bare_root() {
  debootstrap --variant=minbase --include=python3-venv "$1" "$PWD/$1" "$(debian_mirror)" >/dev/null
  chroot "$1" python3 -m venv /venv
}

# try_bare_root SUITE WHEEL
try_bare_root() {
  local bare=$PWD/$1 version
  version=$(chroot "$bare" python3 -c 'import sys; print("%d.%d" % sys.version_info[:2])')
  tools/bin/pip download --quiet --python-version "$version" --only-binary :all: --dest "$bare/wheels" \
    --platform manylinux2014_x86_64 --platform manylinux_2_28_x86_64 "$2"
  cp satellite.csv "$bare"
  chroot "$bare" /usr/bin/env -i PATH=/venv/bin:/usr/bin sh -e <<'END'
pip install --quiet --no-index --no-compile --find-links /wheels sapwood
head -c 4 /venv/bin/sapwood | grep -q ELF
sapwood train satellite.csv --target soil --n-estimators 10 --max-depth 6 -o soil.sapwood
sapwood generate soil.sapwood -o soil.h
sapwood report soil.sapwood satellite.csv -o soil.html
grep -q soil_predict soil.h
grep -q '<html' soil.html
python -c '
import pathlib, sapwood
sapwood.load("soil.sapwood").generate("again.h", name="soil")
assert pathlib.Path("again.h").read_bytes() == pathlib.Path("soil.h").read_bytes()
assert sapwood.DecisionTreeClassifier().fit([[0], [1]], [3, 4]).predict([[1]]) == [4]'
END
}

stage_manylinux() {
  install_packages debootstrap
  install_python tools <(printf '%s\n' auditwheel patchelf abi3audit cibuildwheel)
  use_pinned
  build_manylinux 3.12
  build_manylinux 3.11
  tools/bin/abi3audit --strict manylinux/*-abi3-*.whl
  make_bare_root trixie
  try_bare_root trixie manylinux/*-cp312-abi3-*.whl
  make_bare_root bookworm
  try_bare_root bookworm manylinux/*-cp311-cp311-*.whl
  cp --recursive --no-target-directory manylinux "$root/build/wheels"
  local system
  for system in linux macos windows; do tools/bin/cibuildwheel --platform $system --print-build-identifiers source; done
}
