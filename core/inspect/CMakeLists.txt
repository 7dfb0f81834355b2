add_library(undula_inspect STATIC inspect.cpp)
target_link_libraries(undula_inspect PUBLIC undula_headers
                      PRIVATE undula_embedding undula_fem undula_io undula_geometry)
