#!/usr/bin/env bash
# A launcher for nvcc. What ptxas says of each kernel's registers and spills goes into OBJECT.ptxas,
# for scripts/kernel-counts. The object and the compiler's other messages are unchanged.
set -u

previous=
for argument in "$@"; do
  if [[ $previous == -o ]]; then
    report=$argument.ptxas
  fi
  previous=$argument
done

NVCC_APPEND_FLAGS="${NVCC_APPEND_FLAGS:-} -Xptxas=-v" "$@" 2>"${report:?the command has no -o}"
status=$?
grep -Ev '^ptxas info|bytes stack frame' "$report" >&2
exit $status
