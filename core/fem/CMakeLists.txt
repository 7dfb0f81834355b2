option(UNDULA_USE_MUMPS "Solve for modes with MUMPS and a serial OpenBLAS, where both are found" ON)

find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(Threads REQUIRED)
find_path(UNDULA_METIS_INCLUDE metis.h REQUIRED)
find_library(UNDULA_METIS metis REQUIRED)

add_library(undula_fem STATIC
  assembly.cpp basis_cache.cpp canonical_modes.cpp dense.cpp discretisation.cpp eigen_solve.cpp
  ldlt_factorisation.cpp modal_basis.cpp modes.cpp mumps_factorisation.cpp native_libraries.cpp
  node_matrices.cpp ordering.cpp orthonormalise.cpp probe_cover.cpp rigid_modes.cpp
  strain_probes.cpp)
target_sources(undula_fem PRIVATE front_tree.cpp host_space.cpp resources.cpp)
target_include_directories(undula_fem SYSTEM PRIVATE ${UNDULA_METIS_INCLUDE})
target_compile_definitions(undula_fem PRIVATE EIGEN_MPL2_ONLY EIGEN_DONT_PARALLELIZE)
target_link_libraries(undula_fem PUBLIC undula_geometry
  PRIVATE undula_plugin Eigen3::Eigen fmt::fmt Threads::Threads ${UNDULA_METIS} ${CMAKE_DL_LIBS})

if(UNDULA_USE_MUMPS)
  find_path(UNDULA_MUMPS_INCLUDE dmumps_c.h PATH_SUFFIXES MUMPS)
  find_library(UNDULA_MUMPS dmumps_seq)
  # Only Debian's serial build is looked for: the system's default BLAS may start threads.
  find_library(UNDULA_SERIAL_OPENBLAS openblas NO_DEFAULT_PATH
               PATHS /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/openblas-serial)
endif()
if(UNDULA_USE_MUMPS AND UNDULA_MUMPS_INCLUDE AND UNDULA_MUMPS AND UNDULA_SERIAL_OPENBLAS)
  # They are loaded on first use, by the versioned names that match the header.
  file(REAL_PATH ${UNDULA_MUMPS} mumps_file)
  file(REAL_PATH ${UNDULA_SERIAL_OPENBLAS} openblas_file)
  set_source_files_properties(mumps_factorisation.cpp native_libraries.cpp PROPERTIES
    COMPILE_DEFINITIONS "UNDULA_MUMPS_FILE=\"${mumps_file}\";UNDULA_BLAS_FILE=\"${openblas_file}\"")
  target_include_directories(undula_fem SYSTEM PRIVATE ${UNDULA_MUMPS_INCLUDE})
  # For cmake/install.cmake.
  set_target_properties(undula_fem PROPERTIES UNDULA_MUMPS_FILE ${mumps_file}
                                              UNDULA_BLAS_FILE ${openblas_file})
  message(STATUS "Modal solver: MUMPS with serial OpenBLAS")
else()
  message(STATUS "Modal solver: Eigen LDLT (MUMPS with serial OpenBLAS is faster)")
endif()

# Fixed regions, and mode shapes for ParaView.
target_sources(undula_fem PRIVATE fixed_region.cpp mode_shapes.cpp)
target_link_libraries(undula_fem PRIVATE undula_io)
