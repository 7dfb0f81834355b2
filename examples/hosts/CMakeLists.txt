include(${PROJECT_SOURCE_DIR}/cmake/hosts.cmake)

add_executable(step_and_read step_and_read.c)
target_link_libraries(step_and_read PRIVATE undula::undula m)
undula_strict_c99(step_and_read)
if(UNDULA_BUILD_TESTS)
  undula_test_on_backends(Hosts.CubesInCFallAndComeToRest step_and_read)
endif()

add_executable(own_integrator own_integrator.cpp)
target_link_libraries(own_integrator PRIVATE undula::undula)
if(UNDULA_BUILD_TESTS)
  undula_test_on_backends(Hosts.AnIntegratorOfItsOwnSinksBallsAsStokesSays own_integrator)
endif()
