undula_add_test(undula_tank_conformance BOTH_BACKENDS CHECKED *Stages.*/cuda_*
  SOURCES ../conformance/fixture.cpp ../conformance/scenes.cpp accelerations_test.cpp
          collisions_test.cpp contact_test.cpp control_test.cpp coupling_test.cpp drives_test.cpp
          elastic_test.cpp figures.cpp hits_test.cpp motion_test.cpp overlaps_test.cpp
          worlds_test.cpp
  LIBRARIES undula_internal ${CMAKE_DL_LIBS})

# Driven by compare_mujoco.py, which scripts/test --full runs.
add_executable(undula_accelerations accelerations_main.cpp)
target_link_libraries(undula_accelerations PRIVATE undula_articulation undula_figure)
target_compile_options(undula_accelerations PRIVATE -O1)

# The test program is carried to other machines, so it holds the model's text.
file(READ every_joint.xml model)
file(CONFIGURE OUTPUT every_joint.inc CONTENT "R\"xml(@model@)xml\"\n" @ONLY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS every_joint.xml)
target_include_directories(undula_tank_conformance PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
