add_library(undula_modal STATIC arrays.cpp checks.cpp modal_stepper.cpp)
target_link_libraries(undula_modal PUBLIC undula_headers
                      PRIVATE undula_batch undula_cpu undula_plugin fmt::fmt)
target_compile_options(undula_modal PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O1>)
