find_package(benchmark REQUIRED)

add_executable(undula_bench main.cpp stages.cpp)
target_link_libraries(undula_bench PRIVATE undula_internal benchmark::benchmark)
target_sources(undula_bench PRIVATE sampling.cpp ../tests/sampling/figure.cpp)
target_link_libraries(undula_bench PRIVATE undula_baselines)

add_executable(undula_step_loop EXCLUDE_FROM_ALL step_loop.cpp)
target_link_libraries(undula_step_loop PRIVATE undula::undula)

find_path(EMBREE_INCLUDE_DIR embree3/rtcore.h)
find_library(EMBREE_LIBRARY embree3)
if(EMBREE_INCLUDE_DIR AND EMBREE_LIBRARY)
  add_executable(undula_compare_collision compare_collision.cpp embree_peer.cpp)
  target_include_directories(undula_compare_collision SYSTEM PRIVATE ${EMBREE_INCLUDE_DIR})
  target_link_libraries(undula_compare_collision PRIVATE undula_internal undula_bumpy_spheres
                                                         ${EMBREE_LIBRARY})
endif()

find_package(Bullet QUIET)
if(BULLET_FOUND AND EXISTS ${BULLET_INCLUDE_DIR}/BulletSoftBody/BulletReducedDeformableBody)
  add_executable(undula_bullet_peer EXCLUDE_FROM_ALL bullet_peer.cpp)
  target_include_directories(undula_bullet_peer SYSTEM PRIVATE ${BULLET_INCLUDE_DIRS})
  target_link_libraries(undula_bullet_peer PRIVATE undula_headers ${BULLET_SOFTBODY_LIBRARY}
                                                   ${BULLET_LIBRARIES})
endif()

if(UNDULA_BUILD_TESTS)
  find_package(fmt REQUIRED)
  add_executable(undula_compare_coupling compare_coupling.cpp)
  target_link_libraries(undula_compare_coupling PRIVATE undula_test_coupling fmt::fmt)
  target_compile_options(undula_compare_coupling PRIVATE -O1)

  add_test(NAME Bench.EveryCpuBenchmarkRuns
           COMMAND undula_bench --smoke --benchmark_filter=-cuda)
  set_tests_properties(Bench.EveryCpuBenchmarkRuns PROPERTIES
    ENVIRONMENT "UNDULA_CACHE_DIR=${PROJECT_BINARY_DIR}/test-cache"
    FAIL_REGULAR_EXPRESSION "Failed to match")
endif()
