find_package(ZLIB REQUIRED)
if(UNDULA_HAVE_CUDA)
  set(cuda_cases PLUGIN undula_cuda_emulated)
else()
  set(cuda_cases EXCLUDE "*/cuda_*")
endif()
undula_add_test(undula_snapshot_conformance
  SOURCES ../conformance/fixture.cpp refusal_test.cpp replay_test.cpp
  LIBRARIES undula::undula ZLIB::ZLIB ${CMAKE_DL_LIBS}
  ${cuda_cases})
target_compile_definitions(undula_snapshot_conformance
                           PRIVATE UNDULA_FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}")
