add_executable(fastest_gait fastest_gait.cpp)
target_link_libraries(fastest_gait PRIVATE undula::undula)
