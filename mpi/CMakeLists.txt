# A plug-in, so that the program needs MPI only under a launcher.
set(UNDULA_MPI AUTO CACHE STRING "Build the MPI plug-in: AUTO (where MPI is found), ON or OFF")
# A wheel would tie its users to the MPI of the machine that built it.
if(NOT UNDULA_MPI OR (SKBUILD AND UNDULA_MPI STREQUAL AUTO))
  return()
endif()

set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI QUIET COMPONENTS CXX)
if(NOT MPI_CXX_FOUND)
  if(NOT UNDULA_MPI STREQUAL AUTO)
    message(FATAL_ERROR "UNDULA_MPI is ${UNDULA_MPI}, but MPI was not found")
  endif()
  message(STATUS "MPI: not found, so a run cannot be shared among processes")
  return()
endif()
message(STATUS "MPI: version ${MPI_CXX_VERSION} of the standard")

add_library(undula_mpi MODULE ranks.cpp)
target_link_libraries(undula_mpi PRIVATE undula_headers MPI::MPI_CXX)
