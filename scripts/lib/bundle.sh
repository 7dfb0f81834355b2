# shellcheck shell=bash
# Packs the bundle of scripts/gpu-check.

bundled_binaries=(bin/undula bin/undula_conformance bin/undula_sampling_test
  bin/undula_tank_conformance bin/undula_snapshot_conformance bin/c_api_test bin/undula_bench
  lib/libundula_cuda.so)
bundle_limit_bytes=50000000

# copy_libraries BUNDLE BINARY...: everything that they load, but for NVIDIA's libraries.
copy_libraries() {
  local bundle=$1 listing name path
  shift
  listing=$(ldd "$@")
  while read -r name path; do
    case $name in
      libcuda.* | libcudart.* | libcublas* | libcusolver* | libcusparse* | libnv*) ;;
      libc.so.* | libm.so.* | libmvec.so.* | libdl.so.* | libpthread.so.* | librt.so.*) ;;
      *)
        [[ -f $path ]] || fail "cannot find $name, which the programs need"
        cp -L "$path" "$bundle/lib/$name"
        ;;
    esac
  done < <(awk '$2 == "=>" { print $1, $3 }' <<<"$listing" | sort -u)

  # The C library is kept apart, for machines whose own is too old. Its parts and its loader work
  # only as a set, and NVIDIA's libraries ask for parts that the programs do not.
  local folder
  folder=$(dirname "$(awk '$1 == "libc.so.6" { print $3; exit }' <<<"$listing")")
  for name in libc.so.6 libm.so.6 libmvec.so.1 libdl.so.2 libpthread.so.0 librt.so.1; do
    [[ ! -f $folder/$name ]] || cp -L "$folder/$name" "$bundle/lib/glibc/"
  done
  cp -L "$(awk '$1 ~ /\/ld-linux/ { print $1; exit }' <<<"$listing")" "$bundle/lib/glibc/ld.so"
  getconf GNU_LIBC_VERSION >"$bundle/lib/glibc/version"
}

# pack_bundle BUILD_FOLDER DESTINATION
pack_bundle() {
  local build=$1 destination=$2 binary
  local bundle=$destination/undula-gpu-check
  for binary in "${bundled_binaries[@]}"; do
    [[ -f $build/$binary ]] || fail "$build/$binary is not built"
  done

  rm -rf "$bundle" "$bundle.tar.gz"
  mkdir -p "$bundle/bin" "$bundle/lib/glibc"
  for binary in "${bundled_binaries[@]}"; do
    # The symbol table stays, for compute-sanitizer's stack traces.
    strip --strip-debug -o "$bundle/$binary" "$build/$binary"
  done
  copy_libraries "$bundle" "${bundled_binaries[@]/#/$build/}"
  cp -r "${root:?}/examples" "$root/LICENSE" "$root"/scripts/bundle/* "$bundle/"
  git -C "$root" describe --always --dirty >"$bundle/revision" 2>/dev/null ||
    echo unknown >"$bundle/revision"

  tar --create --gzip --owner=0 --group=0 --file "$bundle.tar.gz" -C "$destination" undula-gpu-check
  local bytes
  bytes=$(stat --format %s "$bundle.tar.gz")
  ((bytes < bundle_limit_bytes)) ||
    fail "$bundle.tar.gz has $bytes bytes, over the limit of $bundle_limit_bytes"
  say "Packed $bundle.tar.gz, $((bytes / 1000000 + 1)) MB. On the machine with the GPU:"
  say "tar -xzf undula-gpu-check.tar.gz && undula-gpu-check/run"
}
