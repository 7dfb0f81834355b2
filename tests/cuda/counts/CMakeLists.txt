# The counts of docs/kernel-counts.md.

get_property(launcher TARGET undula_cuda PROPERTY CUDA_COMPILER_LAUNCHER)
set_property(TARGET undula_cuda PROPERTY CUDA_COMPILER_LAUNCHER
             bash ${CMAKE_CURRENT_SOURCE_DIR}/keep_ptxas_report.sh ${launcher})

find_package(nlohmann_json 3 REQUIRED)
add_executable(undula_kernel_counts main.cpp services.cpp worlds.cpp)
target_link_libraries(undula_kernel_counts PRIVATE undula_test_scenes nlohmann_json::nlohmann_json
                                                   ${CMAKE_DL_LIBS})
target_compile_options(undula_kernel_counts PRIVATE -O1)
target_compile_definitions(undula_kernel_counts PRIVATE
  UNDULA_CHECKED_PLUGIN="$<TARGET_FILE:undula_cuda_checked>"
  UNDULA_EXAMPLES="${PROJECT_SOURCE_DIR}/examples")
add_dependencies(undula_kernel_counts undula_cuda_checked)

find_package(Python3 3.11 COMPONENTS Interpreter)
if(Python3_FOUND)
  add_test(NAME KernelCounts.KeepToTheirBars
           COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/report.py
                   ${PROJECT_BINARY_DIR} --test)
endif()
