undula_add_test(cuda_plugin_test
  SOURCES plugin_test.cpp
  LIBRARIES undula_test_scenes ${CMAKE_DL_LIBS})
add_dependencies(cuda_plugin_test undula_cuda_emulated)
target_compile_definitions(cuda_plugin_test PRIVATE
  UNDULA_EMULATED_PLUGIN="$<TARGET_FILE:undula_cuda_emulated>")

undula_add_test(cuda_eigen_test
  SOURCES eigen_plugin_test.cpp ../../cuda/eigen_libraries.cpp
  LIBRARIES undula_fem undula_emulator_headers ${CMAKE_DL_LIBS})
add_dependencies(cuda_eigen_test undula_cuda undula_cuda_emulated)
set_target_properties(cuda_eigen_test PROPERTIES BUILD_RPATH ${CUDAToolkit_LIBRARY_DIR})
target_compile_definitions(cuda_eigen_test PRIVATE
  UNDULA_PLUGIN="$<TARGET_FILE:undula_cuda>"
  UNDULA_EMULATED_PLUGIN="$<TARGET_FILE:undula_cuda_emulated>")

add_subdirectory(counts)
