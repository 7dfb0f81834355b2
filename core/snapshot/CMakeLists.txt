find_package(ZLIB REQUIRED)

# Part of the batch library: Batch::snapshot() and Batch::restore().
add_library(undula_snapshot OBJECT container.cpp elastic.cpp live_contacts.cpp model_facts.cpp
                                   signature.cpp snapshot.cpp tank.cpp)
target_link_libraries(undula_snapshot PRIVATE undula_headers fmt::fmt ZLIB::ZLIB)
target_compile_options(undula_snapshot PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O1>)
target_sources(undula_batch PRIVATE $<TARGET_OBJECTS:undula_snapshot>)
target_link_libraries(undula_batch PRIVATE ZLIB::ZLIB)
