find_package(nlohmann_json 3 REQUIRED)
find_package(ZLIB REQUIRED)

add_library(undula_run STATIC
  array_requests.cpp
  copy_draws.cpp
  frame_array.cpp
  inputs.cpp
  npy.cpp
  output_file.cpp
  params_files.cpp
  recorder.cpp
  result_folder.cpp
  run.cpp
  run_json.cpp
  saved_run.cpp
  scene_json.cpp
  schedule.cpp
  summary.cpp
  version.cpp)
target_link_libraries(undula_run PUBLIC undula_headers
                      PRIVATE undula_batch undula_scene undula_articulation ZLIB::ZLIB
                              fmt::fmt nlohmann_json::nlohmann_json)
set_source_files_properties(version.cpp PROPERTIES
                            COMPILE_DEFINITIONS UNDULA_VERSION="${PROJECT_VERSION}")
# Nothing in these is hot, and the JSON library takes far longer to compile at -O3.
set_source_files_properties(run_json.cpp saved_run.cpp scene_json.cpp PROPERTIES
                            COMPILE_OPTIONS $<$<NOT:$<CONFIG:Debug>>:-O1>)
