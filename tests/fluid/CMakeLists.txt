find_package(fmt REQUIRED)

add_library(undula_test_flows STATIC flows.cpp)
target_link_libraries(undula_test_flows PUBLIC undula_internal PRIVATE fmt::fmt)
target_compile_options(undula_test_flows PRIVATE -O1)

target_sources(undula_tank_conformance PRIVATE bodies_test.cpp elastic_test.cpp episodes_test.cpp
                                               flow_test.cpp obstacles_test.cpp swimming_test.cpp
                                               worlds_test.cpp)
target_link_libraries(undula_tank_conformance PRIVATE undula_test_flows fmt::fmt)

# Prints the table and the curves of docs/fluid-validation.md; see scripts/fluid-validation.
add_executable(undula_fluid_validation validation_main.cpp)
target_link_libraries(undula_fluid_validation PRIVATE undula_test_flows fmt::fmt)
target_compile_options(undula_fluid_validation PRIVATE -O1)

# One substep's stages under each coupling, for the tests below and for scripts/bench --coupling.
add_library(undula_test_coupling STATIC coupled_world.cpp posed_figure.cpp sampling_errors.cpp)
target_link_libraries(undula_test_coupling PUBLIC undula_internal PRIVATE undula_baselines)
target_include_directories(undula_test_coupling PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_compile_options(undula_test_coupling PRIVATE -O1)
# It is timed, and shares template instances with the backend's baseline kernels.
get_target_property(kernel_options undula_cpu_tank_baseline COMPILE_OPTIONS)
set_source_files_properties(coupled_world.cpp PROPERTIES COMPILE_OPTIONS "${kernel_options}")
foreach(path capsule_human.xml ../../examples/models/human.xml)
  get_filename_component(name ${path} NAME_WE)
  file(READ ${path} model)
  file(CONFIGURE OUTPUT ${name}.inc CONTENT "R\"xml(@model@)xml\"\n" @ONLY)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
endforeach()

undula_add_test(undula_coupling_test SOURCES faces_test.cpp sampled_coupling_test.cpp
                LIBRARIES undula_test_coupling)
