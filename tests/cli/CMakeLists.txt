find_package(nlohmann_json 3 REQUIRED)

undula_add_test(cli_test
  SOURCES bad_input_test.cpp bench_test.cpp collide_test.cpp commands_test.cpp modes_test.cpp
  LIBRARIES undula::undula nlohmann_json::nlohmann_json)
add_dependencies(cli_test undula_cli)
target_compile_definitions(cli_test PRIVATE UNDULA_PROGRAM="$<TARGET_FILE:undula_cli>"
                                            UNDULA_EXAMPLES="${PROJECT_SOURCE_DIR}/examples")

set(plugin "")
if(UNDULA_HAVE_CUDA)
  add_dependencies(cli_test undula_cuda_emulated)
  set(plugin $<TARGET_FILE:undula_cuda_emulated>)
endif()
target_compile_definitions(cli_test PRIVATE UNDULA_EMULATED_PLUGIN="${plugin}")
