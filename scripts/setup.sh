# shellcheck shell=bash
# Installing and building, for the scripts beside this file. All that it prints goes to standard error.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=$root/build
build_packages=(g++ cmake ninja-build pkg-config libtbb-dev libzstd-dev libxxhash-dev libfmt-dev libcli11-dev
  libgmp-dev libmagic-dev nlohmann-json3-dev)

# install_missing PACKAGE...: installs those that this Debian or Ubuntu machine lacks.
install_missing() {
  if ! command -v apt-get >/dev/null; then
    echo "This is not Debian or Ubuntu. Assuming that it has the equivalents of: $*"
    return
  fi
  local package missing=() as_root=()
  for package in "$@"; do
    if ! dpkg-query --show --showformat '${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed; then
      missing+=("$package")
    fi
  done
  if ((${#missing[@]} == 0)); then
    return
  fi
  if ((EUID != 0)); then
    as_root=(sudo)
  fi
  echo "Installing with ${as_root[*]:+sudo }apt-get: ${missing[*]}"
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${missing[@]}"
} >&2 </dev/null

# configure [CMAKE_OPTION...]: a build folder that exists keeps its own generator and settings.
configure() {
  if [[ ! -e $build/CMakeCache.txt ]]; then
    set -- -G Ninja -DTILECENSUS_UNITY=ON "$@"
  fi
  cmake -S "$root" -B "$build" --log-level=WARNING "$@"
} >&2

# build_program: leaves an up-to-date $build/tilecensus.
build_program() {
  install_missing "${build_packages[@]}"
  configure -DTILECENSUS_PROGRAM=ON
  cmake --build "$build" --parallel "$(nproc)" --target tilecensus_program
} >&2
