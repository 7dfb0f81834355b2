find_package(fmt REQUIRED)

# undula_add_fuzz_target(NAME LIBRARY...) builds fuzz_NAME from NAME.cpp; see target.hpp. It is a
# libFuzzer program with UNDULA_FUZZ, and otherwise a test that replays the seeds.
add_library(undula_fuzz_driver OBJECT $<IF:$<BOOL:${UNDULA_FUZZ}>,libfuzzer.cpp,replay.cpp>)
target_link_libraries(undula_fuzz_driver PUBLIC undula_headers)
# Compiled in either case, so that it is linted.
add_library(undula_fuzz_entry OBJECT libfuzzer.cpp)
target_link_libraries(undula_fuzz_entry PRIVATE undula_headers)

function(undula_add_fuzz_target name)
  add_executable(fuzz_${name} ${name}.cpp)
  target_link_libraries(fuzz_${name} PRIVATE undula_fuzz_driver ${ARGN})
  set_target_properties(fuzz_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/fuzz)
  target_compile_options(fuzz_${name} PRIVATE -O0)
  if(UNDULA_FUZZ)
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  else()
    add_test(NAME FuzzSeeds.${name} COMMAND fuzz_${name})
  endif()
endfunction()

undula_add_fuzz_target(abaqus undula_volume_samples)
undula_add_fuzz_target(gmsh undula_io)
undula_add_fuzz_target(medit undula_volume_samples)
undula_add_fuzz_target(tetgen undula_volume_samples)
undula_add_fuzz_target(vega undula_volume_samples)
undula_add_fuzz_target(vtk undula_volume_samples)
undula_add_fuzz_target(vtu undula_volume_samples)

undula_add_fuzz_target(obj undula_io)
undula_add_fuzz_target(off undula_io fmt::fmt)
undula_add_fuzz_target(ply undula_io fmt::fmt)
undula_add_fuzz_target(stl undula_io fmt::fmt)

undula_add_fuzz_target(mjcf undula_articulation)
undula_add_fuzz_target(urdf undula_articulation)

find_package(ZLIB REQUIRED)
undula_add_fuzz_target(modes_file undula_io ZLIB::ZLIB)
target_compile_definitions(fuzz_modes_file PRIVATE UNDULA_FIXTURES="${PROJECT_SOURCE_DIR}/tests/fem")
undula_add_fuzz_target(region undula_geometry)

undula_add_fuzz_target(overrides undula_scene)
undula_add_fuzz_target(params undula_scene)
undula_add_fuzz_target(scene undula_scene)

undula_add_fuzz_target(snapshot undula_internal ZLIB::ZLIB)
target_compile_definitions(fuzz_snapshot PRIVATE UNDULA_FIXTURES="${PROJECT_SOURCE_DIR}/tests/snapshot")
if(TEST FuzzSeeds.snapshot)
  set_tests_properties(FuzzSeeds.snapshot PROPERTIES
                       ENVIRONMENT "UNDULA_CACHE_DIR=${PROJECT_BINARY_DIR}/test-cache")
endif()
