include(${PROJECT_SOURCE_DIR}/cmake/hosts.cmake)

undula_add_test(c_api_test
  SOURCES batch_test.cpp errors_test.cpp host_memory.cpp resources_test.cpp scenes_test.cpp
          services_test.cpp
  LIBRARIES undula::undula ${CMAKE_DL_LIBS}
  BOTH_BACKENDS)

# The examples of a page, as one program that takes the backend's name.
function(undula_test_page language suite)
  set(page ${PROJECT_SOURCE_DIR}/docs/${language}-api.md)
  set(script ${CMAKE_CURRENT_SOURCE_DIR}/extract_examples.cmake)
  set(name ${language}_api_examples)
  add_custom_command(OUTPUT ${name}.${language} DEPENDS ${page} ${script}
    COMMAND ${CMAKE_COMMAND} -DPAGE=${page} -DLANGUAGE=${language} -DOUTPUT=${name}.${language}
            -P ${script})
  add_executable(${name} ${name}.${language})
  target_link_libraries(${name} PRIVATE undula::undula m)
  target_compile_options(${name} PRIVATE -O0)
  set_target_properties(${name} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  if(UNDULA_HAVE_CUDA)
    target_compile_definitions(${name} PRIVATE UNDULA_WITH_CUDA_HEADERS)
    target_link_libraries(${name} PRIVATE CUDA::cudart_static)
  endif()
  undula_test_on_backends(${suite}.ExamplesRun ${name})
endfunction()

undula_test_page(c CApiPage)
undula_test_page(cpp CppApiPage)
undula_strict_c99(c_api_examples)
