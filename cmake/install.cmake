# What `cmake --install`, the CPack archive and the wheel hold: see docs/embedding.md.

set(libraries ${CMAKE_INSTALL_LIBDIR})
set(documents ${CMAKE_INSTALL_DATAROOTDIR}/doc/undula)

# Gives `target` a run path, to which CMake adds the folders of libraries outside the system's. The
# build folder gets the same one: CMake would otherwise pad it with empty entries, which the loader
# takes for the working directory.
function(undula_set_run_path target)
  list(REMOVE_DUPLICATES ARGN)
  set_target_properties(${target} PROPERTIES INSTALL_RPATH "${ARGN}" INSTALL_RPATH_USE_LINK_PATH ON)
  get_property(folder_for_each_type GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  if(NOT folder_for_each_type)
    set_target_properties(${target} PROPERTIES BUILD_WITH_INSTALL_RPATH ON)
  endif()
endfunction()

undula_set_run_path(undula)
# A host's installed program needs these, so a subproject installs them too.
if(UNDULA_INSTALL AND NOT SKBUILD)
  set(link NAMELINK_COMPONENT development)
else()
  set(link NAMELINK_SKIP)
endif()
install(TARGETS undula undula_c_interface EXPORT undula
        LIBRARY DESTINATION ${libraries} COMPONENT runtime ${link})
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION ${documents} COMPONENT runtime)

if(TARGET undula_cuda)
  # NVIDIA's pip packages, as seen from site-packages/undula/lib, and then the Toolkit.
  set(folders cu${CUDAToolkit_VERSION_MAJOR} cublas cusolver cusparse)
  list(TRANSFORM folders REPLACE ".+" "$ORIGIN/../../nvidia/\\0/lib")
  undula_set_run_path(undula_cuda ${folders} ${CUDAToolkit_LIBRARY_DIR} /usr/local/cuda/lib64)
  install(TARGETS undula_cuda LIBRARY DESTINATION ${libraries} COMPONENT plugins)
endif()
if(TARGET undula_mpi)
  undula_set_run_path(undula_mpi $ORIGIN)
  install(TARGETS undula_mpi LIBRARY DESTINATION ${libraries} COMPONENT plugins)
endif()

if(NOT UNDULA_INSTALL)
  return()
endif()

file(RELATIVE_PATH to_libraries ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
undula_set_run_path(undula_cli $ORIGIN/${to_libraries} $ORIGIN/../lib)
install(TARGETS undula_cli RUNTIME DESTINATION ${CMAKE_INSTALL_BINDIR} COMPONENT program)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/examples DESTINATION ${CMAKE_INSTALL_DATADIR}/undula
        COMPONENT program PATTERN CMakeLists.txt EXCLUDE PATTERN __pycache__ EXCLUDE)

if(NOT SKBUILD)
  set(package ${libraries}/cmake/undula)
  set(generated ${PROJECT_BINARY_DIR}/package)
  include(CMakePackageConfigHelpers)
  write_basic_package_version_file(${generated}/undula-config-version.cmake
                                   COMPATIBILITY SameMajorVersion)
  file(RELATIVE_PATH to_includes ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
  configure_file(${CMAKE_CURRENT_LIST_DIR}/undula.pc.in ${generated}/undula.pc @ONLY)

  install(DIRECTORY ${PROJECT_SOURCE_DIR}/core/include/undula
          DESTINATION ${CMAKE_INSTALL_INCLUDEDIR} COMPONENT development)
  # The library's dependencies are private, so its targets are the whole package.
  install(EXPORT undula NAMESPACE undula:: FILE undula-targets.cmake DESTINATION ${package}
          COMPONENT development)
  install(FILES ${CMAKE_CURRENT_LIST_DIR}/undula-config.cmake
                ${generated}/undula-config-version.cmake
          DESTINATION ${package} COMPONENT development)
  install(FILES ${generated}/undula.pc DESTINATION ${libraries}/pkgconfig COMPONENT development)
endif()

# Other people's libraries. Only a wheel, an archive and `--component bundled` get them.
get_target_property(mumps_file undula_fem UNDULA_MUMPS_FILE)
get_target_property(blas_file undula_fem UNDULA_BLAS_FILE)
set(notices "")
if(TARGET undula_cuda)
  list(APPEND notices "cuda=${UNDULA_CUDA_ROOT}/EULA.txt")
endif()
if(SKBUILD AND nanobind_DIR)
  file(GLOB_RECURSE found ${nanobind_DIR}/../../nanobind-*.dist-info/LICENSE)
  list(TRANSFORM found PREPEND "nanobind=")
  list(APPEND notices ${found})
endif()
set(only_on_request EXCLUDE_FROM_ALL)
if(SKBUILD)
  set(only_on_request "")
endif()
install(CODE "
  include([[${CMAKE_CURRENT_LIST_DIR}/bundle.cmake]])
  undula_bundle(BUILT [[$<TARGET_FILE:undula>]] LIBRARIES [[${libraries}]]
                PROGRAM [[${CMAKE_INSTALL_BINDIR}/undula]] DOCUMENTS [[${documents}]]
                MUMPS [[${mumps_file}]] BLAS [[${blas_file}]] NOTICES [[${notices}]])"
  COMPONENT bundled ${only_on_request})

if(PROJECT_IS_TOP_LEVEL AND NOT SKBUILD)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_PACKAGE_FILE_NAME undula-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
  set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
  set(CPACK_MONOLITHIC_INSTALL ON)
  set(CPACK_INSTALL_CMAKE_PROJECTS ${PROJECT_BINARY_DIR} undula ALL /
                                   ${PROJECT_BINARY_DIR} undula bundled /)
  set(CPACK_SOURCE_GENERATOR TGZ)
  set(CPACK_SOURCE_IGNORE_FILES "/\\.git(/|$)" "^${PROJECT_SOURCE_DIR}/(build[^/]*|results)/")
  set(CPACK_VERBATIM_VARIABLES ON)
  include(CPack)
endif()
