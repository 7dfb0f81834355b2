find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json 3 REQUIRED)

add_executable(undula_cli
  bench_command.cpp
  bench_plot.cpp
  collide_command.cpp
  device_commands.cpp
  inspect_command.cpp
  inspect_model.cpp
  interrupt.cpp
  main.cpp
  modes_command.cpp
  run_command.cpp
  run_report.cpp
  terminal.cpp
  view_command.cpp)
set_target_properties(undula_cli PROPERTIES OUTPUT_NAME undula)
target_link_libraries(undula_cli PRIVATE undula::undula undula_headers CLI11::CLI11 fmt::fmt
                                         nlohmann_json::nlohmann_json)
# Nothing here is hot, and the two header libraries take far longer to compile at -O3.
target_compile_options(undula_cli PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O1>)
if(TARGET undula_mpi)
  add_dependencies(undula_cli undula_mpi)
endif()
