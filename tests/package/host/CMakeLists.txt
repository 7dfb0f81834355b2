# A host's own project, which scripts/check-packages builds outside the checkout.
cmake_minimum_required(VERSION 3.22)
project(host LANGUAGES ${HOST_LANGUAGES})

set(watched CMAKE_BUILD_TYPE CMAKE_C_FLAGS CMAKE_CXX_STANDARD CMAKE_EXPORT_COMPILE_COMMANDS
            CMAKE_POSITION_INDEPENDENT_CODE CMAKE_RUNTIME_OUTPUT_DIRECTORY CPACK_GENERATOR)
foreach(name IN LISTS watched)
  set(before_${name} "${${name}}")
endforeach()

if(HOST_ROUTE STREQUAL "find_package")
  find_package(undula 99 QUIET)
  if(undula_FOUND)
    message(FATAL_ERROR "The package claims to be version 99")
  endif()
  find_package(undula 0.1 REQUIRED)
elseif(HOST_ROUTE STREQUAL "FetchContent")
  include(FetchContent)
  FetchContent_Declare(undula GIT_REPOSITORY ${HOST_REPOSITORY} GIT_TAG ${HOST_TAG})
  FetchContent_MakeAvailable(undula)
else()
  # In FetchContent's folders, so that the two routes compile the library once between them.
  add_subdirectory(${PROJECT_BINARY_DIR}/_deps/undula-src _deps/undula-build)
endif()

foreach(name IN LISTS watched)
  if(NOT "${${name}}" STREQUAL "${before_${name}}")
    message(FATAL_ERROR "Undula changed the host's ${name}")
  endif()
endforeach()
get_directory_property(options COMPILE_OPTIONS)
if(options OR UNDULA_WERROR OR TARGET undula_conformance OR TARGET undula_bench)
  message(FATAL_ERROR "Undula gave the host its options, tests or benchmarks")
endif()

add_executable(c_host host.c)
set_target_properties(c_host PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
target_link_libraries(c_host PRIVATE undula::undula)

if(CXX IN_LIST HOST_LANGUAGES)
  add_executable(cpp_host host.cpp)
  target_link_libraries(cpp_host PRIVATE undula::undula)

  # The C host again, in an older C++.
  file(CONFIGURE OUTPUT old_host.cpp CONTENT "static_assert(__cplusplus == 201402L, \"\");
#include \"${PROJECT_SOURCE_DIR}/host.c\"\n")
  add_executable(old_host ${PROJECT_BINARY_DIR}/old_host.cpp)
  set_target_properties(old_host PROPERTIES CXX_STANDARD 14)
  target_link_libraries(old_host PRIVATE undula::c)
endif()
