add_library(undula_batch STATIC backends.cpp batch.cpp compile.cpp fixture_model.cpp prepare.cpp shape_model.cpp
                                saved_basis.cpp start.cpp status.cpp surface_model.cpp validate.cpp
                                walls_model.cpp worlds.cpp)
target_link_libraries(
  undula_batch
  PUBLIC undula_headers undula_scene undula_embedding undula_fem undula_io undula_geometry
  PRIVATE undula_cpu fmt::fmt ${CMAKE_DL_LIBS})

# Apart from the batch, because modal analysis loads the plug-in too.
add_library(undula_plugin STATIC library_folder.cpp plugin.cpp)
target_link_libraries(undula_plugin PRIVATE undula_headers fmt::fmt ${CMAKE_DL_LIBS})
target_link_libraries(undula_batch PRIVATE undula_plugin)
