find_package(nlohmann_json 3 REQUIRED)

undula_add_test(run_test
  SOURCES figure_results_test.cpp files_test.cpp run_test.cpp schedule_test.cpp
  LIBRARIES undula_internal nlohmann_json::nlohmann_json)

# A locale with a decimal comma, which few machines have installed.
find_package(fmt REQUIRED)
find_program(UNDULA_LOCALEDEF localedef)
set(locales "")
set(german "")
if(UNDULA_LOCALEDEF AND EXISTS /usr/share/i18n/locales/de_DE)
  set(locales ${CMAKE_CURRENT_BINARY_DIR})
  set(german ${locales}/de_DE.UTF-8/LC_NUMERIC)
  add_custom_command(OUTPUT ${german}
                     COMMAND ${UNDULA_LOCALEDEF} -i de_DE -f UTF-8 ${locales}/de_DE.UTF-8)
endif()
undula_add_test(user_files_test SOURCES user_files_test.cpp ${german} LIBRARIES undula::undula fmt::fmt)
target_compile_definitions(user_files_test PRIVATE UNDULA_TEST_LOCALES="${locales}")

set(plugin_file "")
if(UNDULA_HAVE_CUDA)
  set(plugin_file $<TARGET_FILE:undula_cuda_emulated>)
endif()
# The tests pass Open MPI's options.
find_program(UNDULA_MPIRUN NAMES mpirun.openmpi orterun)
set(mpirun "")
if(TARGET undula_mpi AND UNDULA_MPIRUN)
  set(mpirun ${UNDULA_MPIRUN})
endif()
undula_add_test(sweep_test SOURCES survival_test.cpp sweep_test.cpp LIBRARIES undula::undula
                BOTH_BACKENDS)
add_library(undula_kill_at_call MODULE kill_at_call.cpp)
target_link_libraries(undula_kill_at_call PRIVATE ${CMAKE_DL_LIBS})
add_dependencies(sweep_test undula_cli undula_kill_at_call)
target_compile_definitions(sweep_test PRIVATE
  UNDULA_PROGRAM="$<TARGET_FILE:undula_cli>"
  UNDULA_EMULATED_PLUGIN="${plugin_file}"
  UNDULA_KILL_AT_CALL="$<TARGET_FILE:undula_kill_at_call>"
  UNDULA_MPIRUN="${mpirun}"
  UNDULA_RELEASED_RESULTS="${CMAKE_CURRENT_SOURCE_DIR}/released")
