undula_add_test(mesh_tests SOURCES region_test.cpp shapes_test.cpp tet_mesh_test.cpp
  LIBRARIES undula_geometry)
