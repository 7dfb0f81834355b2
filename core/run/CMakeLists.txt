find_package(nlohmann_json 3 REQUIRED)

add_library(undula_run STATIC
  array_requests.cpp
  copy_draws.cpp
  frame_array.cpp
  npy.cpp
  output_file.cpp
  recorder.cpp
  result_folder.cpp
  run.cpp
  run_json.cpp
  schedule.cpp
  summary.cpp
  version.cpp)
target_link_libraries(undula_run PUBLIC undula_headers
                      PRIVATE undula_batch undula_scene fmt::fmt nlohmann_json::nlohmann_json)
set_source_files_properties(version.cpp PROPERTIES
                            COMPILE_DEFINITIONS UNDULA_VERSION="${PROJECT_VERSION}")
