# The Python package. pip builds it through pyproject.toml, with the package as install prefix. In
# any other build, build/python is a folder for PYTHONPATH.

if(NOT SKBUILD)
  set(Python_EXECUTABLE ${UNDULA_PYTHON})
endif()
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(undula_python NB_STATIC NB_DOMAIN undula NB_SUPPRESS_WARNINGS NOMINSIZE
                    native/module.cpp native/scenes.cpp native/solvers.cpp)
target_link_libraries(undula_python PRIVATE undula::undula)
target_include_directories(undula_python PRIVATE ${PROJECT_SOURCE_DIR})
# Nothing here is hot, and nanobind's own sources are not ours to keep free of warnings.
target_compile_options(undula_python PRIVATE -O1)
target_compile_options(nanobind-static PRIVATE -O1 -w)

set(package ${CMAKE_CURRENT_BINARY_DIR}/undula)
set(swimmer ${PROJECT_SOURCE_DIR}/examples/models/swimmer.xml)
set_target_properties(undula_python PROPERTIES OUTPUT_NAME _native
                      LIBRARY_OUTPUT_DIRECTORY ${package} INSTALL_RPATH $ORIGIN/lib)

if(SKBUILD)
  install(TARGETS undula_python LIBRARY DESTINATION .)
  install(FILES ${swimmer} DESTINATION .)
else()
  file(GLOB sources CONFIGURE_DEPENDS undula/*.*)
  file(MAKE_DIRECTORY ${package})
  foreach(source IN LISTS sources swimmer CMAKE_RUNTIME_OUTPUT_DIRECTORY)
    cmake_path(GET source FILENAME name)
    file(CREATE_LINK ${source} ${package}/${name} SYMBOLIC)
  endforeach()
endif()
