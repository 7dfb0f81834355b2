# The CUDA backend, a plug-in. tests/cuda_emulator builds the same list a second and third time.
add_library(undula_cuda MODULE
  access.cu
  backend.cpp
  chores.cu
  collider.cu
  crowds.cu
  eigen_context.cpp
  eigen_factor.cu
  eigen_libraries.cpp
  eigen_space.cpp
  eigen_sparse.cpp
  eigen_sweeps.cu
  intersections.cu
  kernels.cu
  lbvh.cu
  meter.cu
  modal_stepper.cu
  pair_search.cu
  sampler.cpp
  sampling.cu
  scan.cu
  sort.cu
  tank.cu
  tank_access.cu
  tank_batch.cpp
  vertices.cu
)
# See core/access/passes.hpp.
set_source_files_properties(access.cu chores.cu PROPERTIES COMPILE_OPTIONS --fmad=false)
# Without fused multiply-adds, the same poses give the same faces as on the CPU.
set_source_files_properties(sampling.cu tank.cu tank_access.cu
                            PROPERTIES COMPILE_OPTIONS --fmad=false)

# Makes `target` a self-contained plug-in that exports only its visible `undula_*` C functions.
function(undula_make_plugin target)
  set(exports ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/exports.map)
  set_target_properties(${target} PROPERTIES CXX_VISIBILITY_PRESET hidden
                        CUDA_VISIBILITY_PRESET hidden LINK_DEPENDS ${exports})
  target_link_options(${target} PRIVATE LINKER:--version-script=${exports} LINKER:-z,defs)
  target_link_libraries(${target} PRIVATE undula_headers)
endfunction()

undula_make_plugin(undula_cuda)
target_link_libraries(undula_cuda PRIVATE CUDA::cublas ${CMAKE_DL_LIBS})
set_target_properties(undula_cuda PROPERTIES CUDA_RUNTIME_LIBRARY Static)
target_compile_options(undula_cuda PRIVATE
  "$<$<COMPILE_LANGUAGE:CUDA>:--expt-relaxed-constexpr;-lineinfo;-Xcompiler=-Wall,-Wextra>")
if(UNDULA_WERROR)
  target_compile_options(undula_cuda PRIVATE
    "$<$<COMPILE_LANGUAGE:CUDA>:--Werror=all-warnings;-Xcompiler=-Werror>")
endif()
