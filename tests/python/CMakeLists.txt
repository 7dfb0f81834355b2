# A test for each file, against the package in build/python.
set(environment PYTHONPATH=${PROJECT_BINARY_DIR}/python PYTHONDONTWRITEBYTECODE=1
                UNDULA_CACHE_DIR=${PROJECT_BINARY_DIR}/test-cache)
if(UNDULA_HAVE_CUDA)
  list(APPEND environment UNDULA_CUDA_PLUGIN=$<TARGET_FILE:undula_cuda_emulated>)
endif()
file(GLOB files CONFIGURE_DEPENDS test_*.py)
foreach(file IN LISTS files)
  cmake_path(GET file STEM name)
  add_test(NAME Python.${name} COMMAND ${UNDULA_PYTHON} -m pytest -q -p no:cacheprovider ${file})
  set_tests_properties(Python.${name} PROPERTIES ENVIRONMENT "${environment}")
endforeach()
