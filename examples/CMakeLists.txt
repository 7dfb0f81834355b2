add_executable(fastest_gait fastest_gait.cpp)
target_link_libraries(fastest_gait PRIVATE undula::undula)

if(UNDULA_BUILD_TESTS)
  # On a coarse grid. The widest stroke must win.
  add_test(NAME Examples.TheGaitSweepNamesItsFastestGait
           COMMAND fastest_gait ${CMAKE_CURRENT_SOURCE_DIR}/swimmer.toml fluid.cell=0.05
                   simulation.duration=1)
  set_tests_properties(Examples.TheGaitSweepNamesItsFastestGait PROPERTIES
    PASS_REGULAR_EXPRESSION "The fastest gait:\nworld +[0-9]+ +0\\.[0-9]+ m/s.*stroke.amplitude = 0.7")
endif()

add_subdirectory(hosts)
