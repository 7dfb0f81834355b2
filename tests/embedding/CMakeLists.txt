undula_add_test(embedding_tests
  SOURCES accuracy_test.cpp solid_test.cpp
  LIBRARIES undula_embedding undula_io)
