if(UNDULA_HAVE_CUDA)
  set(cuda_cases PLUGIN undula_cuda_emulated)
else()
  set(cuda_cases EXCLUDE "*/cuda_*")
endif()
undula_add_test(undula_sampling_test
  SOURCES brute_force.cpp figure.cpp rules_test.cpp sampler_test.cpp transfer_test.cpp
          ../conformance/fixture.cpp
  LIBRARIES undula_baselines undula_internal
  ${cuda_cases})
# Some tests compare bits with the library's.
target_compile_options(undula_sampling_test PRIVATE -ffp-contract=off)

if(UNDULA_HAVE_CUDA)
  add_dependencies(undula_sampling_test undula_cuda_checked)
  gtest_discover_tests(undula_sampling_test TEST_PREFIX "Checked"
    TEST_FILTER "SamplingStages.*/cuda_*" DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES
    PROPERTIES ENVIRONMENT_MODIFICATION "UNDULA_CUDA_PLUGIN=set:$<TARGET_FILE:undula_cuda_checked>")
endif()
