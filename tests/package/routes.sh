# shellcheck shell=bash
# The ways of adopting Undula that scripts/check-packages tries. Each `route_` function starts in an
# empty folder under `work`, and may install from the finished build in `build`.

base_libraries='/(ld-linux[^/]*|lib(c|m|mvec|dl|rt|pthread|gcc_s|stdc\+\+))\.so[^/]*$'

# run_demo COMMAND... SCENE: the main job, on fewer worlds.
run_demo() {
  "${@:1:$#-1}" run "${!#}" --worlds 16 --backend cpu --out results --overwrite --json >run.json
  grep -q '"complete": *true' run.json
  grep -q '"failed_worlds": *0' run.json
  [[ -s results/position.npy ]]
}

# traced COMMAND...: runs it with no cached modes, and lists in `loaded` each library that it loads.
traced() {
  rm -rf trace.* fresh-cache
  UNDULA_CACHE_DIR=$PWD/fresh-cache LD_DEBUG=libs LD_DEBUG_OUTPUT=$PWD/trace "$@"
  sed -n 's/.*calling init: //p' trace.* | grep '\.so' | sort -u >loaded
}

# only_own FOLDER: fails unless each path on standard input is in FOLDER or is the base system's.
only_own() {
  if grep -vF "$1/" | grep -vE "$base_libraries"; then
    fail "$1 needs the libraries above"
  fi
}

# check_self_contained FOLDER, an unpacked archive or an installed wheel.
check_self_contained() {
  local folder=$1 library
  # The plug-ins are left out: NVIDIA's libraries and MPI are the machine's own.
  find "$folder" -type f \( -name '*.so*' -o -path "$folder/bin/*" \) \
    ! -name libundula_cuda.so ! -name libundula_mpi.so -exec ldd {} + >needed
  awk '$2 == "=>" { print $3 == "not" ? $1 : $3 }' needed | only_own "$folder"
  run_demo traced "$folder/bin/undula" "$folder/share/undula/examples/demo.toml"
  only_own "$folder" <loaded
  if grep -q '^UNDULA_MUMPS:FILEPATH=/' "${build:?}/CMakeCache.txt"; then
    grep -q /libundula-dmumps.so loaded
  fi
  for library in README.md libeigen3-dev.txt libmetis5.txt; do
    [[ -s $folder/share/doc/undula/third-party/$library ]]
  done
  [[ -z $(find "$folder" -name '*emulat*' -o -name '*_checked*') ]]
}

# install_to PREFIX. It is installed elsewhere and moved, so that no absolute path can work.
install_to() {
  local component
  if [[ -n ${components:-} ]]; then
    for component in $components; do
      cmake --install "$build" --prefix "$PWD/first place" --component "$component"
    done
  else
    cmake --install "$build" --prefix "$PWD/first place"
  fi
  mv "first place" "$1"
}

# build_host FOLDER LANGUAGES ROUTE [CMAKE_OPTION...]
build_host() {
  cmake -S "${work:?}/host" -B "$1" -G Ninja "-DHOST_LANGUAGES=$2" "-DHOST_ROUTE=$3" "${@:4}"
  cmake --build "$1" --parallel "$(job_count)"
}

# check_found_package PREFIX
check_found_package() {
  local scene=$1/share/undula/examples/demo.toml
  build_host c C find_package "-DCMAKE_PREFIX_PATH=$1"
  c/c_host "$scene"
  build_host both 'C;CXX' find_package "-DCMAKE_PREFIX_PATH=$1"
  both/cpp_host "$scene"
  both/old_host "$scene"
}

route_install() {
  install_to prefix
  run_demo prefix/bin/undula prefix/share/undula/examples/demo.toml
  ldd prefix/bin/undula >needed
  grep -q "libundula.so.0 => $PWD/prefix/" needed
  [[ -z $(find prefix -name '*emulat*' -o -name '*_checked*' -o -name '*.a') ]]
  if grep -rlF -e "$build" -e "${root:?}/core" prefix/lib*/{cmake,pkgconfig}; then
    fail "the files above name the checkout"
  fi
  check_found_package "$PWD/prefix"

  [[ -f $build/lib/libundula_cuda_emulated.so ]] || return 0
  local libraries name cublas
  libraries=$(dirname "$(find "$PWD/prefix" -name libundula.so)")
  if [[ -z ${components:-} ]]; then
    # The Toolkit's cuBLAS serves, unless NVIDIA's pip package is where a wheel would have it.
    ldd "$libraries/libundula_cuda.so" >needed
    read -r name _ cublas _ < <(grep 'libcublas\.so' needed)
    mkdir -p nvidia/cublas/lib
    ln -s "$(realpath -e "$cublas")" "nvidia/cublas/lib/$name"
    ldd "$libraries/libundula_cuda.so" >needed
    grep -q "=> .*/nvidia/cublas/lib/$name" needed
  fi
  # A host in another folder finds the plug-in beside the library. The emulator stands in for that
  # plug-in, and an empty library for the driver.
  cp --remove-destination "$build/lib/libundula_cuda_emulated.so" "$libraries/libundula_cuda.so"
  mkdir driver
  cc -shared -o driver/libcuda.so.1 -x c /dev/null
  LD_LIBRARY_PATH=$PWD/driver both/cpp_host prefix/share/undula/examples/demo.toml >devices
  grep 'Device: .*emulated' devices
}

route_pkg-config() {
  local flags scene=prefix/share/undula/examples/demo.toml
  install_to prefix
  PKG_CONFIG_PATH=$(dirname "$(find "$PWD/prefix" -name undula.pc)")
  export PKG_CONFIG_PATH
  prefix/bin/undula --version >version
  grep -qF "$(pkg-config --modversion undula)" version
  read -ra flags < <(pkg-config --cflags --libs undula)
  cc -std=c99 -pedantic -Wall -Wextra -Werror "$work/host/host.c" "${flags[@]}" -o c_host
  ./c_host "$scene"
  c++ -std=c++20 "$work/host/host.cpp" "${flags[@]}" -o cpp_host
  ./cpp_host "$scene"
}

route_archive() {
  cpack --config "$build/CPackConfig.cmake" -B packed
  mkdir unpacked
  tar --extract --file packed/undula-*.tar.gz --directory unpacked --strip-components 1
  du --human-readable packed/undula-*.tar.gz
  rm -r packed
  check_self_contained "$PWD/unpacked"
  check_found_package "$PWD/unpacked"
  traced c/c_host unpacked/share/undula/examples/demo.toml
  only_own "$PWD/unpacked" <loaded

  # Without MUMPS anywhere, Eigen does its work. A file that is no library hides the system's.
  if [[ -f unpacked/lib/undula/libundula-dmumps.so ]]; then
    : >unpacked/lib/undula/libundula-dmumps.so
    run_demo traced unpacked/bin/undula unpacked/share/undula/examples/demo.toml
    [[ $(<loaded) != *dmumps* ]]
  fi
}

# from_source LANGUAGES ROUTE. The two routes share a build folder, configured anew for each.
from_source() {
  local folder=$work/subproject
  rm -f "$folder"/{CMakeCache.txt,c_host,cpp_host}
  build_host "$folder" "$1" "$2" -DCMAKE_BUILD_TYPE=Release --no-warn-unused-cli \
    "-DHOST_REPOSITORY=file://$work/source" -DHOST_TAG=checked
  "$folder/c_host" "$work/source/examples/demo.toml"
}

route_fetch-content() {
  from_source C FetchContent
}

route_subdirectory() {
  local source=$work/subproject/_deps/undula-src
  [[ -d $source ]] || git clone --quiet "$work/source" "$source"
  from_source 'C;CXX' add_subdirectory
  "$work/subproject/cpp_host" "$source/examples/demo.toml"
}

# pip_builds ARGUMENT...: with the build folder inside the source, where ccache can recognise it.
pip_builds() {
  python3 -m venv venv
  venv/bin/pip "$1" --verbose --disable-pip-version-check --config-settings build-dir=build \
    "${@:2}"
}

check_python_package() {
  local package scene=$work/source/examples/demo.toml
  venv/bin/pip install --disable-pip-version-check numpy
  package=$(venv/bin/python -c 'import undula; print(undula.__path__[0])')
  run_demo venv/bin/undula "$scene"
  check_self_contained "$package"
  # Python and NumPy load libraries of their own, but none of these.
  traced venv/bin/python "$work/host/host.py" "$scene"
  grep -E '/lib[^/]*(undula|fmt|metis|pugixml|toml|mumps|scotch)[^/]*$' loaded | only_own "$package"
}

route_wheel() {
  git clone --quiet "$work/source" source
  pip_builds wheel --no-deps --wheel-dir wheels ./source
  rm -rf source
  du --human-readable wheels/undula-*.whl
  venv/bin/pip install --disable-pip-version-check wheels/undula-*.whl
  check_python_package
}

route_pip() {
  pip_builds install "git+file://$work/source"
  check_python_package
}
