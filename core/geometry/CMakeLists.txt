add_library(undula_geometry STATIC caps.cpp enclosure.cpp lattice_shapes.cpp mass_properties.cpp
                                   mesh_checks.cpp polygon.cpp region.cpp sphere.cpp tet_element.cpp
                                   tet_topology.cpp)
target_link_libraries(undula_geometry PUBLIC undula_headers PRIVATE fmt::fmt)

# Surfaces as users' files hold them.
target_sources(undula_geometry PRIVATE
  duplicate_faces.cpp
  shell_nesting.cpp
  surface_cleaning.cpp
  surface_edges.cpp
  surface_measures.cpp
  surface_orientation.cpp
  weld.cpp)
