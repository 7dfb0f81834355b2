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
