find_package(GTest REQUIRED)
include(GoogleTest)

# undula_add_test(NAME SOURCES ... LIBRARIES ...) builds a GoogleTest program and registers its
# tests. Suites whose name starts with `Slow` get the label `slow` and run only in the full tier.
# PLUGIN names a target for UNDULA_CUDA_PLUGIN, and EXCLUDE a pattern of tests to leave out.
function(undula_add_test name)
  cmake_parse_arguments(ARG "" "PLUGIN;EXCLUDE" "SOURCES;LIBRARIES" ${ARGN})
  add_executable(${name} ${ARG_SOURCES})
  target_link_libraries(${name} PRIVATE undula_headers GTest::gmock GTest::gtest_main
                                        ${ARG_LIBRARIES})
  # Tests compile faster and lose nothing at a low optimisation level.
  set(level -O1)
  if(UNDULA_SANITIZE)
    set(level -Og)
  endif()
  target_compile_options(${name} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:${level}>)
  set(properties ENVIRONMENT "UNDULA_CACHE_DIR=${PROJECT_BINARY_DIR}/test-cache")
  if(ARG_PLUGIN)
    add_dependencies(${name} ${ARG_PLUGIN})
    list(APPEND properties
         ENVIRONMENT_MODIFICATION "UNDULA_CUDA_PLUGIN=set:$<TARGET_FILE:${ARG_PLUGIN}>")
  endif()
  gtest_discover_tests(${name} TEST_FILTER "-Slow*:*/Slow*:${ARG_EXCLUDE}" DISCOVERY_MODE PRE_TEST
                       NO_PRETTY_VALUES PROPERTIES ${properties})
  gtest_discover_tests(${name} TEST_FILTER "Slow*:*/Slow*-${ARG_EXCLUDE}" DISCOVERY_MODE PRE_TEST
                       NO_PRETTY_VALUES PROPERTIES ${properties} LABELS slow)
endfunction()

add_subdirectory(geometry)
add_subdirectory(io)
add_subdirectory(fuzz)
add_subdirectory(articulation)
add_subdirectory(fem)
add_subdirectory(embedding)
add_subdirectory(collision)
add_subdirectory(sampling)
add_subdirectory(scene)
add_subdirectory(math)
add_subdirectory(dynamics)
add_subdirectory(conformance)
add_subdirectory(batch)
add_subdirectory(tank)
add_subdirectory(fluid)
add_subdirectory(cpu_reference)
add_subdirectory(run)
add_subdirectory(cli)
add_subdirectory(scripts)
if(UNDULA_HAVE_CUDA)
  add_subdirectory(cuda_emulator)
  add_subdirectory(cuda)
endif()
