undula_add_test(articulation_test
  SOURCES files_test.cpp mjcf_test.cpp urdf_test.cpp
  LIBRARIES undula_articulation)
