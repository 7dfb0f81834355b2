# Apart, because the comparison with Embree uses the same meshes.
add_library(undula_bumpy_spheres STATIC bumpy_spheres.cpp)
target_link_libraries(undula_bumpy_spheres PUBLIC undula_headers)

add_library(undula_benchmark STATIC benchmark.cpp ceilings.cpp collision_jobs.cpp jobs.cpp
            modal_jobs.cpp sampling_jobs.cpp scene_jobs.cpp scenes.cpp timing.cpp)
target_link_libraries(undula_benchmark PUBLIC undula_headers
  PRIVATE undula_batch undula_bumpy_spheres undula_collision undula_cpu undula_modal undula_plugin
          undula_run undula_sampling fmt::fmt)
# What is timed is compiled elsewhere.
target_compile_options(undula_benchmark PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O1>)
