undula_add_test(undula_sampling_test
  SOURCES brute_force.cpp figure.cpp rules_test.cpp sampler_test.cpp transfer_test.cpp
          ../conformance/fixture.cpp
  LIBRARIES undula_baselines undula_internal
  BOTH_BACKENDS
  CHECKED SamplingStages.*/cuda_*)
# Some tests compare bits with the library's.
target_compile_options(undula_sampling_test PRIVATE -ffp-contract=off)
