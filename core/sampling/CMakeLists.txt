add_library(undula_sampling STATIC checks.cpp sampler.cpp sampler_arrays.cpp)
target_link_libraries(undula_sampling PUBLIC undula_headers PRIVATE undula_batch fmt::fmt)
target_compile_options(undula_sampling PRIVATE -ffp-contract=off)
