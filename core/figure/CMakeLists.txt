add_library(undula_figure STATIC accelerations.cpp builder.cpp surface.cpp)
target_link_libraries(undula_figure PUBLIC undula_headers PRIVATE fmt::fmt)
# The hot code is in the headers, which the backends compile.
target_compile_options(undula_figure PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O1>)
