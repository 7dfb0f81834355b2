# undula.h, as a thin layer over the C++ API.
add_library(undula_c STATIC arguments.cpp batch.cpp devices.cpp guard.cpp reports.cpp scene.cpp)
target_link_libraries(undula_c PUBLIC undula_headers PRIVATE fmt::fmt)
target_compile_options(undula_c PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O1>)
target_link_libraries(undula_c PRIVATE undula_run undula_batch undula_scene undula_io)

# The three services.
target_sources(undula_c PRIVATE collider.cpp modal_stepper.cpp modes.cpp sampler.cpp)
target_link_libraries(undula_c PRIVATE undula_collision undula_modal undula_sampling)
