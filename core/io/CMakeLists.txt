find_package(pugixml REQUIRED)
find_package(ZLIB REQUIRED)

add_library(undula_io STATIC
  abaqus.cpp
  abaqus_assembly.cpp
  abaqus_keywords.cpp
  contents.cpp
  finish_mesh.cpp
  gmsh.cpp
  gmsh_cells.cpp
  medit.cpp
  mesh_sources.cpp
  raw_mesh.cpp
  read_mesh.cpp
  scanner.cpp
  tet_repairs.cpp
  tetgen.cpp
  vtk.cpp
  vtk_cells.cpp
  vtk_numbers.cpp
  vtu.cpp
  vtu_array.cpp
  vtu_bytes.cpp
  vtu_text.cpp)
target_link_libraries(undula_io PUBLIC undula_geometry PRIVATE fmt::fmt pugixml::pugixml ZLIB::ZLIB)

# Meshes in memory.
target_sources(undula_io PRIVATE mesh_data.cpp)

# The modes file.
target_sources(undula_io PRIVATE modes_check.cpp modes_file.cpp replace_file.cpp)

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
