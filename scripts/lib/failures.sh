# shellcheck shell=bash
# Sums up a long log, for readers who are shown only the end of one.

# failures_in LOG: the end of what the first failed tests printed, and then the names of the failed
# tests. If no test failed, it is the end of the log.
failures_in() {
  if ! grep -q '^The following tests FAILED:' "$1"; then
    tail -n 40 "$1" | cut -c -200
    return
  fi
  awk -v tests=3 -v lines=25 '
    function end_output(   i) {
      for (i = count > lines ? count - lines : 0; i < count; ++i) print output[i]
      count = inside = 0
    }
    { $0 = substr($0, 1, 200) }
    /^ +Start +[0-9]+: |Test +#[0-9]+: |^[0-9]+% tests passed/ { end_output() }
    inside { output[count++] = $0 }
    /Test +#[0-9]+: .*(\*\*\*(Failed|Exception|Timeout)|aborted)/ && shown++ < tests { print; inside = 1 }
    /^The following tests FAILED:/ { names = lines }
    names-- > 0
  ' "$1"
}
