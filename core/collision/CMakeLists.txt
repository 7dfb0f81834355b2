add_library(undula_collision STATIC checks.cpp collider.cpp collider_arrays.cpp)
target_link_libraries(undula_collision PUBLIC undula_headers PRIVATE undula_batch fmt::fmt)
