# These drive the program from outside, with what scripts/test installs: a browser, Assimp and
# Python packages. A sanitizer's build has none of them.
if(UNDULA_SANITIZE OR NOT UNDULA_PYTHON)
  return()
endif()

set(environment UNDULA_PROGRAM=$<TARGET_FILE:undula_cli> PYTHONDONTWRITEBYTECODE=1
                UNDULA_CACHE_DIR=${PROJECT_BINARY_DIR}/test-cache)
if(UNDULA_HAVE_CUDA)
  list(APPEND environment UNDULA_EMULATED_PLUGIN=$<TARGET_FILE:undula_cuda_emulated>)
endif()
foreach(name IN ITEMS export page replay)
  add_test(NAME Pictures.${name} COMMAND ${UNDULA_PYTHON} -m pytest -q -p no:cacheprovider
                                         ${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py)
  set_tests_properties(Pictures.${name} PROPERTIES ENVIRONMENT "${environment}")
endforeach()
