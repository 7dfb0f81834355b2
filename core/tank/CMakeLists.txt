# Part of the batch library: undula::Batch hands scenes with figures or a fluid to it.
add_library(undula_tank OBJECT ../fluid/model.cpp add_fluid.cpp compile.cpp fixtures.cpp
                               meshes.cpp prepare.cpp start_check.cpp validate.cpp worlds.cpp)
target_link_libraries(undula_tank PRIVATE undula_headers fmt::fmt)
# The hot code is in the headers, which the backends compile.
target_compile_options(undula_tank PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O1>)
target_sources(undula_batch PRIVATE $<TARGET_OBJECTS:undula_tank>)
target_link_libraries(undula_batch PUBLIC undula_articulation undula_figure)
