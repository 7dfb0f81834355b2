find_package(pugixml REQUIRED)

add_library(undula_articulation STATIC
  element.cpp
  mass.cpp
  mjcf.cpp
  mjcf_settings.cpp
  model_builder.cpp
  notes.cpp
  primitive.cpp
  read_articulation.cpp
  urdf.cpp
  xml_file.cpp)
target_link_libraries(undula_articulation PUBLIC undula_headers
                      PRIVATE undula_io fmt::fmt pugixml::pugixml)
# Nothing here is hot, and it compiles in half the time.
target_compile_options(undula_articulation PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O1>)
