#!/usr/bin/env bash
# Tests the digest with which .ci/run ends. The argument names the test.
set -euo pipefail
# shellcheck source=scripts/lib/failures.sh
source "$(dirname "$(readlink -f "$0")")/../../scripts/lib/failures.sh"

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

names_a_failed_test_with_its_output() {
  cat >"$work/CTestTestfile.cmake" <<'END'
add_test(Wrong sh -c "seq 1000; echo the cause; false")
add_test(Sound true)
add_test(Crashed sh -c "echo last words; kill -ABRT $$")
END
  ctest --test-dir "$work" --output-on-failure >"$work/log" 2>&1 || true
  failures_in "$work/log" | tee "$work/digest"
  local pattern
  for pattern in '^the cause$' '^last words$' '1 - Wrong \(Failed\)' '3 - Crashed'; do
    grep -qE "$pattern" "$work/digest" || { echo "no '$pattern'" && exit 1; }
  done
  ! grep -E 'Sound|^900$' "$work/digest"
}

ends_like_a_log_without_tests() {
  seq 1000 >"$work/log"
  [[ $(failures_in "$work/log") == "$(seq 961 1000)" ]]
}

"$1"
