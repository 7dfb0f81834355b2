find_package(Threads REQUIRED)

add_library(undula_cpu STATIC backend.cpp machine.cpp morton_order.cpp radix_tree.cpp thread_pool.cpp)
target_sources(undula_cpu PRIVATE aabb4.cpp collider.cpp mesh_lbvh.cpp pair_search.cpp tank.cpp)
target_link_libraries(undula_cpu PUBLIC undula_headers PRIVATE Threads::Threads)

target_sources(undula_cpu PRIVATE modal_stepper.cpp)
set_source_files_properties(modal_stepper.cpp PROPERTIES COMPILE_OPTIONS -fno-math-errno)

target_sources(undula_cpu PRIVATE meter.cpp)
set_source_files_properties(meter.cpp PROPERTIES COMPILE_OPTIONS "-ffp-contract=fast;-O2")

# Sample sets must be the GPU's, bit for bit.
target_sources(undula_cpu PRIVATE sampler.cpp)
set_source_files_properties(sampler.cpp PROPERTIES COMPILE_OPTIONS "-ffp-contract=off;-fno-math-errno")

# See core/access/passes.hpp.
target_sources(undula_cpu PRIVATE access.cpp)
set_source_files_properties(access.cpp PROPERTIES
  COMPILE_OPTIONS "-ffp-contract=off;-fno-math-errno;$<$<NOT:$<CONFIG:Debug>>:-O2>")

target_sources(undula_cpu PRIVATE tank_access.cpp)
set_source_files_properties(tank_access.cpp PROPERTIES COMPILE_DEFINITIONS UNDULA_ISA=any_isa
  COMPILE_OPTIONS "-ffp-contract=off;-fno-math-errno;$<$<NOT:$<CONFIG:Debug>>:-O2>")

# The kernels are compiled once for each instruction set, and the backend chooses at run time.
function(undula_add_cpu_kernels isa)
  add_library(undula_cpu_${isa} OBJECT kernels.cpp)
  target_link_libraries(undula_cpu_${isa} PRIVATE undula_headers)
  target_compile_definitions(undula_cpu_${isa} PRIVATE UNDULA_ISA=${isa} UNDULA_ISA_NAME="${isa}")
  # The lanes are explicit. Packing 3-vectors into registers as well only lengthens the chains.
  target_compile_options(undula_cpu_${isa} PRIVATE -fno-math-errno -ffp-contract=fast
                                                   -fno-tree-vectorize ${ARGN})
  target_sources(undula_cpu PRIVATE $<TARGET_OBJECTS:undula_cpu_${isa}>)
endfunction()

# These leave the vectors to the compiler, and fuse nothing: see core/tank/gang.hpp.
function(undula_add_tank_kernels isa)
  add_library(undula_cpu_tank_${isa} OBJECT tank_kernels.cpp)
  target_link_libraries(undula_cpu_tank_${isa} PRIVATE undula_headers)
  target_compile_definitions(undula_cpu_tank_${isa} PRIVATE UNDULA_ISA=${isa})
  target_compile_options(undula_cpu_tank_${isa} PRIVATE -fno-math-errno -fno-trapping-math
                                                        -ffp-contract=off ${ARGN})
  # Unrolling the figures' formulas at -O3 would double the compile time and gain nothing.
  target_compile_options(undula_cpu_tank_${isa} PRIVATE
    "$<$<NOT:$<CONFIG:Debug>>:-O2;-ftree-vectorize;$<$<CXX_COMPILER_ID:GNU>:-fvect-cost-model=dynamic>>")
  target_sources(undula_cpu PRIVATE $<TARGET_OBJECTS:undula_cpu_tank_${isa}>)
endfunction()

undula_add_cpu_kernels(baseline)
undula_add_tank_kernels(baseline)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  undula_add_cpu_kernels(avx2 -mavx2 -mfma)
  undula_add_tank_kernels(avx2 -mavx2 -mfma)
  target_compile_definitions(undula_cpu PRIVATE UNDULA_HAVE_AVX2)
  # Under the sanitizers, one more copy of the same source would only add minutes.
  if(NOT UNDULA_SANITIZE)
    undula_add_cpu_kernels(avx512 -mavx512vl -mavx512dq -mavx512bw -mfma -mbmi -mbmi2)
    target_compile_definitions(undula_cpu PRIVATE UNDULA_HAVE_AVX512)
  endif()
endif()

# What the sampling array is measured against. Only tests and benchmarks link it.
find_package(Eigen3 3.4 REQUIRED NO_MODULE)
add_library(undula_baselines STATIC EXCLUDE_FROM_ALL dense_coupling.cpp sequential_fill.cpp)
target_link_libraries(undula_baselines PUBLIC undula_sampling PRIVATE Eigen3::Eigen)
target_compile_definitions(undula_baselines PRIVATE EIGEN_MPL2_ONLY EIGEN_DONT_PARALLELIZE)
