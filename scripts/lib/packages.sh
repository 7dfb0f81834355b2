# shellcheck shell=bash
# Installs what is missing: Debian packages on the system, Python packages under build/.

build_packages=(
  g++ cmake ninja-build
  libeigen3-dev libmetis-dev libmumps-seq-dev libopenblas-serial-dev
  libopenmpi-dev openmpi-bin
  libtomlplusplus-dev nlohmann-json3-dev libfmt-dev libcli11-dev libpugixml-dev zlib1g-dev
  libjs-three
  libgtest-dev libgmock-dev librapidcheck-dev libbenchmark-dev locales
  patchelf pkg-config python3
)

install_build_packages() {
  install_packages "${build_packages[@]}"
}

# The programs that tests/view needs. Ubuntu's `chromium` is only a snap, which is left to the user.
install_picture_packages() {
  install_packages assimp-utils fonts-dejavu-core
  if ! command -v chromium >/dev/null && ! grep -qsx ID=ubuntu /etc/os-release; then
    install_packages chromium
  fi
}

# install_packages NAME...
install_packages() {
  if ! command -v dpkg-query >/dev/null; then
    say "This is not Debian or Ubuntu. Install your system's equivalents of: $*"
    return
  fi
  local installed package missing=()
  # dpkg-query fails if it has never heard of one of the names, and still lists the others.
  installed=$(dpkg-query --show --showformat '${db:Status-Status} ${Package}\n' "$@" \
    2>/dev/null) || true
  for package in "$@"; do
    grep -qxF "installed $package" <<<"$installed" || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0

  local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
  if (($(id -u) != 0)); then
    command -v sudo >/dev/null ||
      fail "packages are missing and there is no sudo. As root: apt-get install ${missing[*]}"
    apt=(sudo "${apt[@]}")
  fi
  say "Installing with apt-get: ${missing[*]}"
  # One unreachable third-party source fails the update, but need not stop the install.
  "${apt[@]}" update >&2 || say "apt-get update failed; trying the package lists at hand"
  "${apt[@]}" install --yes --no-install-recommends "${missing[@]}" >&2 ||
    fail "could not install: ${missing[*]}"
}

# python_environment FOLDER REQUIREMENTS: makes FOLDER a virtual environment with those packages.
python_environment() {
  local folder=$1 requirements=$2
  # The copy is written last, so an interrupted install is repeated. The path is in it because an
  # environment cannot be moved.
  local wanted
  wanted=$(cat "$requirements" && echo "# $folder")
  if [[ -x $folder/bin/python && $(cat "$folder/installed.txt" 2>/dev/null) == "$wanted" ]]; then
    return
  fi
  install_packages python3 python3-venv
  say "Installing with pip, in $folder: $(grep -v '^#' "$requirements" | xargs)"
  python3 -m venv --clear "$folder"
  "$folder/bin/python" -m pip install --quiet --disable-pip-version-check \
    --requirement "$requirements" >&2
  echo "$wanted" >"$folder/installed.txt"
}

# From then on, the default preset builds and tests the Python package too.
install_python_packages() {
  install_packages python3-dev
  python_environment "${root:?}/build/venv/python" "$root/python/requirements.txt"
}
