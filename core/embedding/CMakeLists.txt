add_library(undula_embedding STATIC
  anchors.cpp attachment.cpp choose_grid.cpp embed.cpp grid.cpp inner_walls.cpp moments.cpp
  occupancy.cpp pieces.cpp sample_solid.cpp thickness.cpp winding.cpp)
target_link_libraries(undula_embedding PUBLIC undula_fem undula_geometry PRIVATE fmt::fmt)
