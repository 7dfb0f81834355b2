# Language level, output folders, warnings and sanitizers for every target of the project.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
else()
  # A host that names no build type has not asked for a slow library.
  add_compile_options("$<$<CONFIG:>:-O3;-DNDEBUG>")
endif()

# These settings of a host's would hide the API from the version script, and mix the code for
# different instruction sets.
if(CMAKE_CXX_VISIBILITY_PRESET)
  set(CMAKE_CXX_VISIBILITY_PRESET default)
endif()
set(CMAKE_INTERPROCEDURAL_OPTIMIZATION OFF)
set(CMAKE_UNITY_BUILD OFF)

add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wshadow;-fno-semantic-interposition>")
if(UNDULA_WERROR)
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-Werror>)
endif()
if(UNDULA_SANITIZE)
  add_compile_options(-fsanitize=${UNDULA_SANITIZE} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${UNDULA_SANITIZE})
  # A whole step in one instrumented function would take minutes to compile.
  add_compile_options($<$<CXX_COMPILER_ID:GNU>:-fno-inline-functions-called-once>)
endif()
if(UNDULA_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()

# Public headers are included as <undula/x.hpp>, private ones by their path from the root.
add_library(undula_headers INTERFACE)
target_include_directories(undula_headers INTERFACE ${PROJECT_SOURCE_DIR}/core/include
                                                    ${PROJECT_SOURCE_DIR})
