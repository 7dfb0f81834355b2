find_package(nlohmann_json 3 REQUIRED)
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)

add_library(undula_run STATIC
  array_requests.cpp
  chunk_runner.cpp
  chunk_sizer.cpp
  coordinator.cpp
  copy_draws.cpp
  inputs.cpp
  journal.cpp
  launcher.cpp
  layout.cpp
  npy.cpp
  output_file.cpp
  params_files.cpp
  piece_queue.cpp
  plan.cpp
  remote_exchange.cpp
  result_folder.cpp
  result_writer.cpp
  run.cpp
  run_json.cpp
  saved_run.cpp
  scene_json.cpp
  schedule.cpp
  shared_modes.cpp
  summary.cpp
  track_file.cpp
  version.cpp
  wire.cpp)
target_link_libraries(undula_run PUBLIC undula_headers
                      PRIVATE undula_batch undula_scene undula_articulation ZLIB::ZLIB
                              undula_plugin fmt::fmt nlohmann_json::nlohmann_json Threads::Threads
                              ${CMAKE_DL_LIBS})
set_source_files_properties(version.cpp PROPERTIES
                            COMPILE_DEFINITIONS UNDULA_VERSION="${PROJECT_VERSION}")
# Nothing in these is hot, and the JSON library takes far longer to compile at -O3.
set_source_files_properties(run_json.cpp saved_run.cpp scene_json.cpp PROPERTIES
                            COMPILE_OPTIONS $<$<NOT:$<CONFIG:Debug>>:-O1>)
