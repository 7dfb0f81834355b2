undula_add_test(cpu_backend_test
  SOURCES allocations.cpp backend_test.cpp
  LIBRARIES undula_test_scenes undula_cpu)
target_link_options(cpu_backend_test PRIVATE LINKER:--wrap=calloc)

if(TARGET undula_cpu_avx2)
  add_test(NAME CpuBackend.Avx2CodeStaysBehindItsOwnNames
           COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM} "-DOBJECTS=$<TARGET_OBJECTS:undula_cpu_avx2>"
                   -P ${CMAKE_CURRENT_SOURCE_DIR}/check_symbols.cmake)
  add_test(NAME CpuBackend.Avx2TankCodeStaysBehindItsOwnNames
           COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM}
                   "-DOBJECTS=$<TARGET_OBJECTS:undula_cpu_tank_avx2>"
                   -P ${CMAKE_CURRENT_SOURCE_DIR}/check_symbols.cmake)
endif()
