# shellcheck shell=bash
# Local copies of the pinned releases, from Debian's source packages, so that no trial needs the libraries' own hosts.

copies=$root/build/copies
debian_mirror() { apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p; }

# apt_sources apt-get|apt-cache ARGUMENT...: with lists of its own, so that the system's stay as they are.
apt_sources() {
  "$1" -qq -o Dir::Etc::SourceList="$copies/apt/sources.list" -o Dir::Etc::SourceParts=- -o APT::Sandbox::User=root \
    -o Dir::State::Lists="$copies/apt/lists" -o Dir::Cache="$copies/apt" "${@:2}"
}

# debian_release PACKAGE VERSION: prints the name of a file that holds that release, or else the newest that Debian has.
debian_release() (
  local versions version
  versions=$(apt_sources apt-cache showsrc --only-source "$1" | sed -n 's/^Version: //p' | sort --version-sort --reverse)
  version=$(grep -m 1 "\(^\|really\)$2[-+.]" <<<"$versions" || sed -n 1p <<<"$versions")
  cd "$(mktemp -d)"
  apt_sources apt-get source --only-source --download-only --tar-only "$1=$version" >&2
  ls "$PWD"/*.orig.tar.?z
)

unpack() { mkdir -p "$2" && tar --extract --file "$1" --directory "$2" --strip-components 1 "${@:3}"; }

# A file that is the very release goes through the build's check of its hash. One that Debian has repacked is unpacked.
make_copies() {
  [[ ! $copies/done -nt $root/cmake/pinned_releases.cmake ]] || return 0
  rm -rf "$copies"
  mkdir -p "$copies/apt/lists/partial"
  local suite name version file pins=$root/cmake/pinned_releases.cmake
  for suite in bookworm trixie sid; do
    echo "deb-src [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $(debian_mirror) $suite main"
  done >"$copies/apt/sources.list"
  apt_sources apt-get update
  local -A packages=([json]=nlohmann-json3 [fast_float]=fast-float [mustache]=libkainjow-mustache [fmt]=fmtlib [uv]=libuv1)
  while read -r name version; do
    file=$(debian_release "${packages[$name]:-$name}" "$version")
    if grep -q "$(sha256sum <"$file" | cut -c 1-64)" "$pins"; then
      mv "$file" "$copies/$name-$version.tar.gz"
    else
      unpack "$file" "$copies/unpacked/$name"
    fi
  done < <(sed -n 's/^ *sapwood_fetch(\([^ ]*\) \([^ ]*\) .*/\1 \2/p' "$pins")
  touch "$copies/done"
}

# Sets $pinned to CMake's arguments for a build from the pinned releases. With DOWNLOAD=1 it gets them as users do.
use_pinned() {
  pinned=(-DSAPWOOD_LIBRARIES=pinned)
  make_copies
  [[ -z ${DOWNLOAD:-} ]] || return 0
  pinned+=(-DSAPWOOD_ARCHIVES="$copies")
  local folder name
  for folder in "$copies"/unpacked/*; do
    name=${folder##*/}
    pinned+=(-DFETCHCONTENT_SOURCE_DIR_"${name^^}=$folder")
  done
}

# Unpacks the headers of Python 3.11 for Windows into $copies/python. The others are the same on every system.
copy_python_headers() {
  [[ ! -d $copies/python ]] || return 0
  unpack "$(debian_release python3.11 3.11)" "$copies/python" --wildcards '*/Include' '*/PC/pyconfig.h'
  mv "$copies/python/PC/pyconfig.h" "$copies/python/Include"
}
