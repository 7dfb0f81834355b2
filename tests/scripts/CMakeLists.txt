# The scripts hold no compiled code, so a sanitizer has nothing to add here.
if(UNDULA_SANITIZE)
  return()
endif()

foreach(behaviour IN ITEMS
        passes_and_names_the_card_and_driver
        fails_without_a_gpu
        fails_on_an_emulated_device
        fails_on_a_failed_test_and_runs_every_phase
        fails_when_no_test_or_benchmark_ran
        fails_when_validation_disagrees
        fails_on_a_wrong_job
        fails_on_a_race
        fails_when_the_sanitizer_refuses_the_device
        fails_without_the_sanitizer
        stops_a_phase_that_hangs
        keeps_the_output_of_shards_that_are_signalled_twice
        uses_the_bundled_c_library_only_on_an_older_system)
  add_test(NAME GpuCheck.${behaviour}
           COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/gpu_check_test.sh ${behaviour})
endforeach()

foreach(behaviour IN ITEMS names_a_failed_test_with_its_output ends_like_a_log_without_tests)
  add_test(NAME Failures.${behaviour}
           COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/failures_test.sh ${behaviour})
endforeach()

if(UNDULA_HAVE_CUDA AND UNDULA_BUILD_BENCH)
  add_test(NAME SlowGpuCheck.bundle_works_in_a_bare_folder
           COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/bundle_test.sh ${PROJECT_BINARY_DIR})
  set_tests_properties(SlowGpuCheck.bundle_works_in_a_bare_folder PROPERTIES LABELS slow)
endif()
