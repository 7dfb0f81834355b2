find_package(tomlplusplus REQUIRED)

add_library(undula_scene STATIC
  check.cpp
  copies.cpp
  document.cpp
  draft.cpp
  edit.cpp
  figure_tables.cpp
  keys.cpp
  names.cpp
  overrides.cpp
  params.cpp
  params_header.cpp
  params_rows.cpp
  plain_toml.cpp
  saved_modes.cpp
  scene_file.cpp
  sheet.cpp
  sheet_number.cpp
  suggest.cpp
  tank_grid.cpp
  target.cpp
  value_rows.cpp
  varied_values.cpp
  variation.cpp
  world_sampler.cpp)
target_link_libraries(undula_scene PUBLIC undula_headers
                      PRIVATE undula_io fmt::fmt tomlplusplus::tomlplusplus)
