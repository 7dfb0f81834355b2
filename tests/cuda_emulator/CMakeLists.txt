# The CUDA emulator, the two plug-ins made with it, and its own tests. See docs/emulator.md.

add_library(undula_emulator_headers INTERFACE)
target_include_directories(undula_emulator_headers SYSTEM INTERFACE ${CUDAToolkit_INCLUDE_DIRS})
target_link_libraries(undula_emulator_headers INTERFACE undula_headers)

# An object library that is optimised in every build type: whole scenes run through it.
function(undula_add_emulator_part name)
  add_library(${name} OBJECT ${ARGN})
  target_link_libraries(${name} PUBLIC undula_emulator_headers)
  target_compile_options(${name} PRIVATE -O2)
  set_target_properties(${name} PROPERTIES CXX_VISIBILITY_PRESET hidden)
endfunction()

undula_add_emulator_part(undula_emulator_runtime
  runtime/block.cpp runtime/device.cpp runtime/fiber.cpp runtime/grid.cpp runtime/kernels.cpp
  runtime/memory.cpp runtime/module.cpp runtime/shared_memory.cpp runtime/signals.cpp
  runtime/streams.cpp
  doubles/cublas.cpp doubles/cuda_device.cpp doubles/cuda_memory.cpp doubles/cuda_streams.cpp
  doubles/cusolver.cpp doubles/cusparse.cpp doubles/dense.cpp doubles/eigen_libraries.cpp
  doubles/host_calls.cpp doubles/sort.cpp doubles/thrust.cpp)
find_package(Eigen3 3.4 REQUIRED NO_MODULE)
target_link_libraries(undula_emulator_runtime PRIVATE Eigen3::Eigen)
undula_add_emulator_part(undula_emulator_plain checks/none.cpp)
undula_add_emulator_part(undula_emulator_checked
  checks/accesses.cpp checks/history.cpp checks/instrumentation.cpp checks/ordering.cpp
  counts/call_paths.cpp counts/counter.cpp counts/warp_trace.cpp)
# For counts/call_paths.hpp, also in the kernels.
target_compile_options(undula_emulator_checked PUBLIC -fno-omit-frame-pointer)
target_link_options(undula_emulator_checked INTERFACE
                    LINKER:--wrap=memcpy,--wrap=memmove,--wrap=memset)

# undula_add_emulated_module(NAME plain|checked SOURCES...) builds CUDA sources, unchanged, with
# the C++ compiler into a plug-in that needs no NVIDIA library.
function(undula_add_emulated_module name variant)
  add_library(${name} MODULE ${ARGN})
  set_source_files_properties(${ARGN} PROPERTIES LANGUAGE CXX)
  undula_make_plugin(${name})
  target_link_libraries(${name} PRIVATE undula_emulator_runtime undula_emulator_${variant})
  # Its signal handlers must outlive a dlclose.
  target_link_options(${name} PRIVATE LINKER:-z,nodelete)
  set(include ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/include)
  target_include_directories(${name} PRIVATE ${include})
  # Kernels carve shared memory into arrays of any type, hence no strict aliasing.
  target_compile_options(${name} PRIVATE "SHELL:-include ${include}/device_code.hpp"
                         -Wno-unknown-pragmas -ffp-contract=off -fno-math-errno
                         -fno-strict-aliasing)
  if(variant STREQUAL "plain")
    target_compile_options(${name} PRIVATE -O2)
    return()
  endif()
  # Above -O1 the compiler adds and moves loads, which would show as races that the source lacks.
  target_compile_options(${name} PRIVATE -O1 -g1 -fno-inline -U_FORTIFY_SOURCE
    -fno-builtin-memcpy -fno-builtin-memmove -fno-builtin-memset
    -fsanitize=thread,alignment,bounds,shift-exponent,signed-integer-overflow,integer-divide-by-zero
    --param=tsan-distinguish-volatile=1 --param=tsan-instrument-func-entry-exit=0)
  target_compile_definitions(${name} PRIVATE UNDULA_EMULATOR_CHECKED)
  set_target_properties(${name} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
endfunction()

get_target_property(backend_sources undula_cuda SOURCES)
list(REMOVE_ITEM backend_sources eigen_libraries.cpp sort.cu)  # They have doubles.
list(TRANSFORM backend_sources PREPEND ${PROJECT_SOURCE_DIR}/cuda/ REGEX "^[^/]")
undula_add_emulated_module(undula_cuda_emulated plain ${backend_sources})
undula_add_emulated_module(undula_cuda_checked checked ${backend_sources})

set(cases cases/entry.cpp cases/grids.cu cases/host.cu cases/libraries.cpp cases/memory.cu
          cases/races.cu cases/solvers.cpp cases/threads.cu)
undula_add_emulated_module(emulator_cases_plain plain ${cases})
undula_add_emulated_module(emulator_cases_checked checked ${cases} cases/patterns.cu)

undula_add_test(emulator_test SOURCES counts_test.cpp emulator_test.cpp LIBRARIES ${CMAKE_DL_LIBS})
add_dependencies(emulator_test emulator_cases_plain emulator_cases_checked)
target_compile_definitions(emulator_test PRIVATE
  UNDULA_PLAIN_CASES="$<TARGET_FILE:emulator_cases_plain>"
  UNDULA_CHECKED_CASES="$<TARGET_FILE:emulator_cases_checked>")
