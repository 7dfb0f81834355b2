#!/usr/bin/env bash
# Packs the build folder given as the argument, and tries the bundle where nothing else is.
set -euxo pipefail
root=$(dirname "$(readlink -f "$0")")/../..

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
"$root/scripts/gpu-check" pack --from "$1" --to "$work/packed"
mkdir "$work/bare"
cd "$work/bare"
tar -xzf "$work/packed/undula-gpu-check.tar.gz"
rm -r "$work/packed"
bundle=$PWD/undula-gpu-check
# An empty CUDA_VISIBLE_DEVICES hides any GPU that this machine has.
bare=(env -i PATH=/usr/bin:/bin "HOME=$work" CUDA_VISIBLE_DEVICES=)

# With its own C library, the bundle takes nothing from the system but NVIDIA's libraries.
for binary in "$bundle"/bin/* "$bundle/lib/libundula_cuda.so"; do
  "$bundle/lib/glibc/ld.so" --library-path "$bundle/lib/glibc:$bundle/lib" --list "$binary" >list
  if grep '=>' list | grep -vF "=> $bundle/" | grep -vE '^\s*lib(cu|nv)'; then
    exit 1
  fi
done

# The programs work, first with the system's C library and then with the bundle's.
for version in "$(getconf GNU_LIBC_VERSION)" 'glibc 2.999'; do
  echo "$version" >"$bundle/lib/glibc/version"
  "${bare[@]}" "$bundle/launch" undula run "$bundle/examples/demo.toml" --worlds 2 --out results \
    --overwrite
  "${bare[@]}" "$bundle/launch" undula_conformance '--gtest_filter=*Stages*cuda*' \
    --gtest_list_tests >list
  grep -q cuda_single list
  grep -q EigenStages list
  "${bare[@]}" "$bundle/shards" '*Stages*cpu*' undula_tank_conformance:2
  "${bare[@]}" "$bundle/launch" undula bench --check --filter modal_update
  "${bare[@]}" "$bundle/launch" undula_bench --benchmark_list_tests >list
  [[ -s list ]]
done

if "${bare[@]}" "$bundle/run"; then
  exit 1
fi
grep -E '^devices +FAIL +[0-9]+ s +no GPU$' gpu-check-report.txt
