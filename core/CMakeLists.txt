# Each folder builds one library; `undula_internal` joins them, for tests of private code, and
# cmake/library.cmake makes the shared library of that.
find_package(fmt REQUIRED)

add_subdirectory(geometry)
add_subdirectory(io)
add_subdirectory(articulation)
add_subdirectory(fem)
add_subdirectory(embedding)
add_subdirectory(scene)
add_subdirectory(run)
add_subdirectory(view)
add_subdirectory(batch)
add_subdirectory(host)
add_subdirectory(figure)
add_subdirectory(tank)
add_subdirectory(snapshot)
add_subdirectory(collision)
add_subdirectory(sampling)
add_subdirectory(modal)
add_subdirectory(inspect)
add_subdirectory(benchmark)
add_subdirectory(c_api)

# Apart from the solver, so that its tests build without it.
add_library(undula_placement STATIC batch/placement_check.cpp batch/solid.cpp batch/solids.cpp)
target_link_libraries(undula_placement PUBLIC undula_headers undula_scene undula_geometry
                      PRIVATE fmt::fmt)
target_link_libraries(undula_batch PRIVATE undula_placement)

add_library(undula_internal INTERFACE)
target_link_libraries(undula_internal INTERFACE
  undula_c
  undula_run
  undula_view
  undula_batch
  undula_scene
  undula_fem
  undula_io
  undula_embedding
  undula_geometry
  undula_collision
  undula_articulation
  undula_sampling
  undula_modal
  undula_inspect
  undula_benchmark
)
