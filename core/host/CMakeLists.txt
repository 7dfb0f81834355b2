# Part of the batch library: a host's arrays, and what it does with a batch.
add_library(undula_host OBJECT arrays.cpp batch_arrays.cpp buffer.cpp episodes.cpp fields.cpp
                               live_worlds.cpp)
target_link_libraries(undula_host PRIVATE undula_headers fmt::fmt)
target_compile_options(undula_host PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O1>)
target_sources(undula_batch PRIVATE $<TARGET_OBJECTS:undula_host>)
