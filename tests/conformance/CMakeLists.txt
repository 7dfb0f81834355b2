add_library(undula_test_scenes STATIC crowds.cpp gauge.cpp scenes.cpp)
target_link_libraries(undula_test_scenes PUBLIC undula_internal)

undula_add_test(undula_conformance
  SOURCES bounce_test.cpp detection_test.cpp fixed_test.cpp
          fixture.cpp flight_test.cpp friction_test.cpp
          modes_test.cpp stability_test.cpp stages_test.cpp walls_test.cpp worlds_test.cpp
          surface_bodies_test.cpp episodes_test.cpp host_loads_test.cpp
          service_arrays_test.cpp stepper_test.cpp
          crowded_worlds_test.cpp fixtures_test.cpp pairs_test.cpp piles_test.cpp eigen_test.cpp
          ../collision/collider_test.cpp ../collision/soups.cpp ../collision/trees_test.cpp
  LIBRARIES undula_test_scenes ${CMAKE_DL_LIBS}
  BOTH_BACKENDS
  CHECKED Stages.*/cuda_* AccessStages.*/cuda_* EigenStages.* Trees.*/cuda_* ListedPairs.*/cuda_*
          ArrayStages.*/cuda_* StepperStages.*/cuda_*)

if(UNDULA_HAVE_CUDA)
  set(cache "UNDULA_CACHE_DIR=${PROJECT_BINARY_DIR}/test-cache")
  add_test(NAME Conformance.RequiringAGpuRejectsTheEmulator
           COMMAND undula_conformance --gtest_filter=Flight.FreeFall*/cuda_single)
  set_tests_properties(Conformance.RequiringAGpuRejectsTheEmulator PROPERTIES
    ENVIRONMENT "${cache};UNDULA_REQUIRE_GPU=1;UNDULA_CUDA_PLUGIN=$<TARGET_FILE:undula_cuda_emulated>"
    PASS_REGULAR_EXPRESSION "the device is the emulator.*1 FAILED TEST")
endif()
