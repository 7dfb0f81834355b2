if(UNDULA_HAVE_CUDA)
  set(cuda_cases PLUGIN undula_cuda_emulated)
else()
  set(cuda_cases EXCLUDE "*/cuda_*")
endif()
undula_add_test(undula_tank_conformance
  SOURCES ../conformance/fixture.cpp accelerations_test.cpp contact_test.cpp control_test.cpp
          coupling_test.cpp drives_test.cpp figures.cpp motion_test.cpp worlds_test.cpp
  LIBRARIES undula_internal ${CMAKE_DL_LIBS}
  ${cuda_cases})

if(UNDULA_HAVE_CUDA)
  add_dependencies(undula_tank_conformance undula_cuda_checked)
  gtest_discover_tests(undula_tank_conformance TEST_PREFIX "Checked"
    TEST_FILTER "*Stages.*/cuda_*" DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES
    PROPERTIES ENVIRONMENT_MODIFICATION "UNDULA_CUDA_PLUGIN=set:$<TARGET_FILE:undula_cuda_checked>")
endif()

# Driven by compare_mujoco.py, which scripts/test --full runs.
add_executable(undula_accelerations accelerations_main.cpp)
target_link_libraries(undula_accelerations PRIVATE undula_articulation undula_figure)
target_compile_options(undula_accelerations PRIVATE -O1)

# The test program is carried to other machines, so it holds the model's text.
file(READ every_joint.xml model)
file(CONFIGURE OUTPUT every_joint.inc CONTENT "R\"xml(@model@)xml\"\n" @ONLY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS every_joint.xml)
target_include_directories(undula_tank_conformance PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
