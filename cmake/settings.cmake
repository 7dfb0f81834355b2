# Language level, output folders, warnings and sanitizers for every target of the project.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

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
