#!/usr/bin/env bash
# Tests the bundle's runner against mock programs. The argument names the test.
set -euo pipefail
here=$(dirname "$(readlink -f "$0")")

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
bundle="$work/a bundle"
mkdir -p "$bundle/bin" "$bundle/lib/glibc" "$work/path"
cp "$here"/../../scripts/bundle/* "$bundle"
for program in "$bundle"/bin/undula{,{,_tank,_snapshot}_conformance,_sampling_test,_bench} \
  "$bundle/bin/c_api_test" "$bundle/lib/glibc/ld.so" "$work"/path/{nvidia-smi,compute-sanitizer}; do
  install "$here/mock_program.sh" "$program"
done
ln -s /bin/false "$work/path/python3" # Starts faster than the real one.
touch "$bundle/lib/libundula_cuda.so"
getconf GNU_LIBC_VERSION >"$bundle/lib/glibc/version"
echo abc123 >"$bundle/revision"
export PATH=$work/path:$PATH
unset COMPUTE_SANITIZER FAULT

# run_expecting STATUS [OPTION...]
run_expecting() {
  local status=0
  "$bundle/run" --out "$work/out" "${@:2}" || status=$?
  ((status == $1)) || { echo "exit status $status, expected $1" && exit 1; }
}

# expect PATTERN...: the report has a line for each.
expect() {
  local pattern
  for pattern in "$@"; do
    grep -qE "$pattern" "$work/out/gpu-check-report.txt" || { echo "no '$pattern'" && exit 1; }
  done
}

expect_no() {
  ! grep -E "$1" "$work/out/gpu-check-report.txt" || { echo "unexpected '$1'" && exit 1; }
}

passes_and_names_the_card_and_driver() {
  run_expecting 0
  expect '^Result: +PASSED' 'Mock Card, 1 MiB, 123.45' '^Revision: abc123' \
    '^devices +pass .* Mock Card$' '^conformance +pass .* 39 passed, 0 failed, 13 skipped' \
    '^memcheck +pass' '^racecheck +pass' '^cuda-benchmarks +pass .* 1 timed' '^step/cuda/4096' \
    '^cuda-jobs +pass .* 1 sizes' '^cpu-jobs +pass' '^job-memcheck +pass'
}

fails_without_a_gpu() {
  FAULT=no_gpu run_expecting 1
  expect '^Result: +NOT PASSED: no physical GPU' '^devices +FAIL .* no GPU$'
  expect_no '^conformance'
}

fails_on_an_emulated_device() {
  FAULT=emulated run_expecting 1
  expect '^Result: +NOT PASSED: no physical GPU' 'only an emulated device'
  expect_no 'benchmarks'
}

fails_on_a_failed_test_and_runs_every_phase() {
  FAULT=failed_test run_expecting 1
  expect '^Result: +NOT PASSED' '^memcheck +FAIL .* 29 passed, 1 failed' '^conformance +pass'
}

fails_when_no_test_or_benchmark_ran() {
  FAULT=empty run_expecting 1
  expect '^conformance +FAIL .* 0 passed' '^memcheck +FAIL' '^cuda-benchmarks +FAIL .* 0 timed' \
    '^cuda-jobs +FAIL .* 0 sizes'
}

fails_when_validation_disagrees() {
  FAULT=disagree run_expecting 1
  expect '^validate +FAIL'
}

fails_on_a_wrong_job() {
  FAULT=wrong_job run_expecting 1
  expect '^cuda-jobs +FAIL .* 1 failed' '^job-memcheck +FAIL'
}

fails_on_a_race() {
  FAULT=race run_expecting 1
  expect '^memcheck +pass' '^racecheck +FAIL .* 1 hazard'
}

fails_when_the_sanitizer_refuses_the_device() {
  FAULT=refused run_expecting 1
  expect '^memcheck +FAIL .* no summary' 'Device not supported'
}

fails_without_the_sanitizer() {
  COMPUTE_SANITIZER=$work/absent run_expecting 1
  expect '^Result: +NOT PASSED' '^memcheck +MISSING' '^racecheck +MISSING' '^conformance +pass'
}

stops_a_phase_that_hangs() {
  FAULT=hang run_expecting 1 --limit 4
  expect '^Result: +NOT PASSED' '^conformance +TIMEOUT' 'RUN +\] Stuck'
}

keeps_the_output_of_shards_that_are_signalled_twice() {
  # The program gives the first signal, and the `cat` that prints its output gives the second.
  cat >"$bundle/launch" <<'END'
#!/bin/sh
echo Stuck && kill $PPID
END
  cat >"$work/path/cat" <<'END'
#!/bin/sh
kill $PPID $$ && exec /bin/cat "$@"
END
  chmod +x "$work/path/cat"
  local output status=0
  output=$("$bundle/shards" '*' program:1) || status=$?
  [[ $status == 143 && $output == Stuck ]]
}

uses_the_bundled_c_library_only_on_an_older_system() {
  echo 'glibc 2.4' >"$bundle/lib/glibc/version"
  run_expecting 0
  expect_no 'bundled loader'
  echo 'glibc 2.999' >"$bundle/lib/glibc/version"
  run_expecting 0
  expect 'bundled loader'
}

"$1"
