# shellcheck shell=bash
# Configures, builds and tests the presets of CMakePresets.json.

# build_folder PRESET
build_folder() {
  if [[ $1 == default ]]; then
    echo "${root:?}/build"
  else
    echo "$root/build-$1"
  fi
}

# has_cuda PRESET: whether the configured preset builds the CUDA plug-in.
has_cuda() {
  grep -qx 'UNDULA_HAVE_CUDA:INTERNAL=ON' "$(build_folder "$1")/CMakeCache.txt"
}

# configure PRESET. It always runs, so that a Toolkit installed since the last time is found.
configure() {
  local preset=$1 options=() log
  if [[ -n ${UNDULA_CUDA:-} && $preset == default ]]; then
    options+=("-DUNDULA_CUDA=$UNDULA_CUDA")
  fi
  if [[ $preset == default ]]; then
    local python=$root/build/venv/python/bin/python
    [[ -x $python && -e $root/build/venv/python/installed.txt ]] || python=
    options+=("-DUNDULA_PYTHON=$python")
  fi
  # The code is kept free of GCC 12's warnings. Another compiler's should not stop a user's build.
  if [[ -z ${CI:-} && $("${CXX:-c++}" -dumpversion) != 12 ]]; then
    options+=(-DUNDULA_WERROR=OFF)
  fi
  if ! log=$(cmake -S "$root" --preset "$preset" "${options[@]}" 2>&1); then
    echo "$log" >&2
    fail "could not configure the preset '$preset'"
  fi
}

# compile PRESET [TARGET...]
compile() {
  local preset=$1
  shift
  cmake --build "$(build_folder "$preset")" --parallel "$(job_count)" --target "${@:-all}" >&2
}

explain_missing_cuda() {
  say "The CUDA backend is not built. It needs the CUDA Toolkit 12 or 13, from"
  say "https://developer.nvidia.com/cuda-downloads, in /usr/local/cuda or with nvcc on PATH."
}

# run_tests PRESET [CTEST_OPTION...]
run_tests() {
  local preset=$1 prefix=()
  shift
  # The sanitizers of GCC 12 and 13 crash at start-up where the kernel randomises 32 address bits.
  if [[ $preset == sanitize || $preset == thread ]] && setarch -R true 2>/dev/null; then
    prefix=(setarch -R)
  fi
  (cd "$root" && "${prefix[@]}" ctest --preset "$preset" --parallel "$(job_count)" "$@")
}
