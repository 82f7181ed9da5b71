# Sourced by the other scripts. It leaves them in the project's folder.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

# Lets checkouts in different folders share one compiler cache.
export CCACHE_BASEDIR=$PWD CCACHE_NOHASHDIR=true

# Installs the Debian packages that are missing.
install_packages() {
  local package missing=() as_root=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || as_root=(sudo)
  echo "Installing ${missing[*]}"
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

packages_in() { grep -hv '^#' "$@"; }

# Installs Python packages into build/venv, and puts that first on the PATH.
use_python_packages() {
  [[ -x build/venv/bin/pip ]] || /usr/bin/python3 -m venv build/venv
  build/venv/bin/pip install --quiet --disable-pip-version-check "$@"
  export PATH=$PWD/build/venv/bin:$PATH
}

# Each compiler takes up to a gigabyte, so there are no more of them than CPUs.
build_preset() {
  cmake --preset "$1" --log-level=WARNING >/dev/null
  cmake --build --preset "$1" --parallel "$(nproc)" "${@:2}"
}

# Builds the program, the Python package, the tests and the benchmarks. Arguments go to pip.
build_for_development() {
  install_packages $(packages_in scripts/debian-packages.txt scripts/debian-test-packages.txt)
  use_python_packages -r tests/requirements.txt "$@"
  cmake --preset dev --log-level=WARNING -DMOTIFIND_BUILD_PYTHON=ON \
    -DPython_EXECUTABLE="$PWD/build/venv/bin/python" >/dev/null
  build_preset dev
}
