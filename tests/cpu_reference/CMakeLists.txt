undula_add_test(cpu_backend_test
  SOURCES allocations.cpp backend_test.cpp
  LIBRARIES undula_test_scenes undula_cpu)
target_link_options(cpu_backend_test PRIVATE LINKER:--wrap=calloc)

function(undula_check_symbols name target isa)
  if(TARGET ${target})
    add_test(NAME CpuBackend.${name}CodeStaysBehindItsOwnNames
             COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM} "-DOBJECTS=$<TARGET_OBJECTS:${target}>"
                     -DISA=${isa} -P ${CMAKE_CURRENT_SOURCE_DIR}/check_symbols.cmake)
  endif()
endfunction()

undula_check_symbols(Avx2 undula_cpu_avx2 avx2)
undula_check_symbols(Avx2Tank undula_cpu_tank_avx2 avx2)
undula_check_symbols(Avx512 undula_cpu_avx512 avx512)
