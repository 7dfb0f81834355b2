#!/usr/bin/env bash
# Stands in for whichever program it is copied to. It prints what that program prints on a machine
# with a working GPU, but for the fault that FAULT names.
set -eu

case $(basename "$0"):${FAULT:-}:${1:-} in
  nvidia-smi:no_gpu:*) exit 9 ;;
  nvidia-smi:*) printf 'name, memory.total [MiB], driver_version\nMock Card, 1 MiB, 123.45\n' ;;

  undula:*:devices)
    cuda=', {"backend": "cuda", "emulated": false, "name": "Mock Card"}'
    case ${FAULT:-} in
      no_gpu) cuda="" ;;
      emulated) cuda=', {"backend": "cuda", "emulated": true, "name": "emulated GPU"}' ;;
    esac
    echo "{\"devices\": [{\"backend\": \"cpu\", \"emulated\": false, \"name\": \"CPU\"}$cuda]}" |
      sed 's/[,{]/&\n/g'
    ;;
  undula:disagree:validate) echo '{"passed": false}' ;;
  undula:*:validate) echo '{"passed": true}' ;;

  undula:empty:bench) echo '{"results": []}' ;;
  undula:wrong_job:bench) printf '{"status": "ok"},\n{"status": "failed"}\n' ;;
  undula:*:bench) echo '{"status": "ok"}' ;;

  *_conformance:empty:* | *_test:empty:*) echo '[  PASSED  ] 0 tests.' ;;
  undula_conformance:hang:"--gtest_filter=*cuda*"*) echo '[ RUN      ] Stuck' && sleep 600 ;;
  undula_sampling_test:failed_test:"--gtest_filter=*Stages*cuda*")
    printf '[  PASSED  ] 2 tests.\n[  FAILED  ] 1 test, listed below:\n'
    exit 1
    ;;
  *_conformance:* | undula_sampling_test:* | c_api_test:*)
    [[ $UNDULA_REQUIRE_GPU == 1 && $UNDULA_CUDA_PLUGIN -ef $(dirname "$0")/../lib/libundula_cuda.so ]]
    printf '[  PASSED  ] 3 tests.\n[  SKIPPED ] 1 test, listed below:\n'
    ;;

  undula_bench:empty:*) echo 'Failed to match any benchmarks against regex: cuda' ;;
  undula_bench:*) echo 'step/cuda/4096       12.5 us         12.4 us        56000' ;;

  compute-sanitizer:refused:*) echo '========= Error: Device not supported' ;;
  compute-sanitizer:*)
    "${@:5}"
    case $2:${FAULT:-}:${GTEST_SHARD_INDEX:-} in
      memcheck:*) echo '========= ERROR SUMMARY: 0 errors' ;;
      racecheck:race:1) echo '========= RACECHECK SUMMARY: 1 hazard displayed (0 errors, 1 warning)' ;;
      racecheck:*) echo '========= RACECHECK SUMMARY: 0 hazards displayed (0 errors, 0 warnings)' ;;
    esac
    ;;

  ld.so:*) echo "bundled loader" && "${@:3}" ;;
  *) exit 99 ;;
esac
