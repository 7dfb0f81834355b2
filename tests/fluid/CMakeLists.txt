find_package(fmt REQUIRED)

add_library(undula_test_flows STATIC flows.cpp)
target_link_libraries(undula_test_flows PUBLIC undula::undula PRIVATE fmt::fmt)
target_compile_options(undula_test_flows PRIVATE -O1)

target_sources(undula_tank_conformance PRIVATE bodies_test.cpp flow_test.cpp swimming_test.cpp
                                               worlds_test.cpp)
target_link_libraries(undula_tank_conformance PRIVATE undula_test_flows)

# Prints the table and the curves of docs/fluid-validation.md; see scripts/fluid-validation.
add_executable(undula_fluid_validation validation_main.cpp)
target_link_libraries(undula_fluid_validation PRIVATE undula_test_flows fmt::fmt)
target_compile_options(undula_fluid_validation PRIVATE -O1)
