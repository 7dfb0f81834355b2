add_library(undula_io STATIC
  contents.cpp
  gmsh.cpp
  gmsh_cells.cpp
  raw_mesh.cpp
  read_mesh.cpp
  scanner.cpp)
target_link_libraries(undula_io PUBLIC undula_geometry PRIVATE fmt::fmt)

# The formats that hold only a surface.
target_sources(undula_io PRIVATE
  obj.cpp
  off.cpp
  ply.cpp
  ply_header.cpp
  raw_surface.cpp
  read_surface.cpp
  solid_surface.cpp
  stl.cpp)
