find_package(ZLIB REQUIRED)
undula_add_test(undula_snapshot_conformance BOTH_BACKENDS
  SOURCES ../conformance/fixture.cpp refusal_test.cpp replay_test.cpp
  LIBRARIES undula::undula ZLIB::ZLIB ${CMAKE_DL_LIBS})
target_compile_definitions(undula_snapshot_conformance
                           PRIVATE UNDULA_FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}")
