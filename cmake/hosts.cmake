# For the programs that show how a host uses the library.

function(undula_strict_c99 target)
  set_target_properties(${target} PROPERTIES C_STANDARD 99 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF)
  target_compile_options(${target} PRIVATE -pedantic -Wall -Wextra -Wshadow -Wcast-qual
                                           $<$<BOOL:${UNDULA_WERROR}>:-Werror>)
endfunction()

# Adds the tests NAME/cpu and NAME/cuda, which give the program that word. CUDA is emulated.
function(undula_test_on_backends name target)
  set(environment UNDULA_CACHE_DIR=${PROJECT_BINARY_DIR}/test-cache)
  set(backends cpu)
  if(UNDULA_HAVE_CUDA)
    add_dependencies(${target} undula_cuda_emulated)
    list(APPEND environment UNDULA_CUDA_PLUGIN=$<TARGET_FILE:undula_cuda_emulated>)
    list(APPEND backends cuda)
  endif()
  foreach(backend ${backends})
    add_test(NAME ${name}/${backend} COMMAND ${target} ${backend})
    set_tests_properties(${name}/${backend} PROPERTIES ENVIRONMENT "${environment}")
  endforeach()
endfunction()
