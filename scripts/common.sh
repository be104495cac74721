# shellcheck shell=bash
# Sourced by the other scripts. All output goes to standard error, which keeps --json clean.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# Installs those of the Debian packages that are missing.
install_packages() {
  local package missing=() elevate=()
  command -v dpkg-query >/dev/null || return 0 # On another system, CMake names what it lacks.
  for package in "$@"; do
    if [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) != installed* ]]; then
      missing+=("$package")
    fi
  done
  ((${#missing[@]} > 0)) || return 0
  echo "Installing ${missing[*]}" >&2
  ((EUID == 0)) || elevate=(sudo)
  "${elevate[@]}" apt-get update -qq >&2
  "${elevate[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq -o Dpkg::Use-Pty=0 --no-install-recommends "${missing[@]}" >&2
}

# Installs what the program needs to build, and any further packages named.
install_build_packages() {
  install_packages g++ cmake ninja-build libcxxopts-dev libfmt-dev libhwy-dev \
    libopenmpi-dev libpugixml-dev libtomlplusplus-dev libxxhash-dev libzstd-dev \
    nlohmann-json3-dev openmpi-bin zlib1g-dev "$@"
}

# configure FOLDER [CMAKE_OPTION...]. A folder that plain CMake made keeps its generator.
configure() {
  local folder=$1
  shift
  PATH=$PATH:/usr/local/cuda/bin CMAKE_GENERATOR=Ninja \
    cmake -S "$root" -B "$folder" --log-level=NOTICE "$@" >&2
}

# build FOLDER [TARGET...]
build() {
  local folder=$1
  shift
  cmake --build "$folder" --parallel "$(nproc)" --target "${@:-all}" >&2
}
