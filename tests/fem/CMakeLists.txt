undula_add_test(fem_tests
  SOURCES accuracy_test.cpp cache_test.cpp eigen_solve_test.cpp modes_test.cpp
          front_tree_test.cpp strain_probes_test.cpp
  LIBRARIES undula_fem undula_io)

find_package(ZLIB REQUIRED)
target_sources(fem_tests PRIVATE fixed_region_test.cpp modes_file_test.cpp)
target_link_libraries(fem_tests PRIVATE ZLIB::ZLIB)
set_source_files_properties(modes_file_test.cpp PROPERTIES
  COMPILE_DEFINITIONS UNDULA_FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}")
