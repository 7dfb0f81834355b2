#!/usr/bin/env bash
# Usage: exports_test.sh BEHAVIOUR CLANG LIBRARY
set -euo pipefail
here=$(dirname "$(readlink -f "$0")")
include=$here/../../core/include
clang=$2 library=$3

if [[ ! -x $clang ]]; then
  echo "This needs Clang, which reads the headers."
  exit 77
fi

are_exactly_the_public_api() {
  python3 "$here/check_exports.py" "$clang" "$include" "$library"
  [[ $(readelf --dynamic "$library") == *"soname: [libundula.so.0]"* ]]
}

# The same library against headers that lack one of its functions, and have two more.
check_finds_both_kinds_of_fault() {
  work=$(mktemp -d)
  trap 'rm -rf "$work"' EXIT
  mkdir "$work/undula"
  cat >"$work/undula/api.hpp" <<'END'
#include <undula/error.hpp>
extern "C" void undula_absent();
namespace undula { int version(int overload); }
END
  cp "$include/undula/error.hpp" "$work/undula"
  if python3 "$here/check_exports.py" "$clang" "$work" "$library" >"$work/faults"; then
    exit 1
  fi
  grep -xF 'not exported: undula_absent' "$work/faults"
  grep -xF 'not exported: undula::version(int)' "$work/faults"
  grep -xF 'not public: undula::version()' "$work/faults"
}

"$1"
