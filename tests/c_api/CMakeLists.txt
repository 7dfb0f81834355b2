include(${PROJECT_SOURCE_DIR}/cmake/hosts.cmake)

if(UNDULA_HAVE_CUDA)
  set(cuda_cases PLUGIN undula_cuda_emulated)
else()
  set(cuda_cases EXCLUDE "*/cuda")
endif()
undula_add_test(c_api_test
  SOURCES batch_test.cpp errors_test.cpp resources_test.cpp scenes_test.cpp services_test.cpp
  LIBRARIES undula::undula ${CMAKE_DL_LIBS}
  ${cuda_cases})
