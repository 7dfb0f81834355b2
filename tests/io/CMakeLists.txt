# Writers of the volume formats, which also make the fuzzers' seeds.
find_package(ZLIB REQUIRED)
add_library(undula_volume_samples STATIC volume_samples.cpp vtk_samples.cpp)
target_link_libraries(undula_volume_samples PUBLIC undula_headers undula_io PRIVATE ZLIB::ZLIB)
target_compile_options(undula_volume_samples PRIVATE -O0)

undula_add_test(io_tests
  SOURCES bad_mesh_test.cpp bad_volume_test.cpp gmsh_test.cpp tet_repair_test.cpp
          volume_features_test.cpp volume_formats_test.cpp
  LIBRARIES undula_volume_samples)
if(UNDULA_SANITIZE)
  set_source_files_properties(bad_volume_test.cpp PROPERTIES COMPILE_DEFINITIONS UNDULA_SANITIZED)
endif()

find_package(fmt REQUIRED)
undula_add_test(surface_tests
  SOURCES bad_surface_test.cpp surface_formats_test.cpp surface_repair_test.cpp
  LIBRARIES undula_io fmt::fmt)
