undula_add_test(fem_tests
  SOURCES accuracy_test.cpp cache_test.cpp eigen_solve_test.cpp modes_test.cpp
          front_tree_test.cpp strain_probes_test.cpp
  LIBRARIES undula_fem undula_io)
