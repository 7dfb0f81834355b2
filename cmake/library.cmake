# libundula.so: the static parts, with only what the public headers declare exported.

# Adds the static libraries that `target` links, however indirectly, to the list `parts`.
function(undula_find_parts target)
  get_target_property(own ${target} LINK_LIBRARIES)
  get_target_property(passed_on ${target} INTERFACE_LINK_LIBRARIES)
  foreach(library IN LISTS own passed_on)
    if(library MATCHES "^undula_" AND TARGET ${library} AND NOT library IN_LIST parts)
      get_target_property(type ${library} TYPE)
      if(type STREQUAL "STATIC_LIBRARY")
        list(APPEND parts ${library})
        undula_find_parts(${library})
      endif()
    endif()
  endforeach()
  set(parts ${parts} PARENT_SCOPE)
endfunction()

set(parts "")
undula_find_parts(undula_internal)
list(TRANSFORM parts REPLACE ".+" "$<TARGET_FILE:\\0>" OUTPUT_VARIABLE archives)

set(public_folder ${PROJECT_SOURCE_DIR}/core/include)
file(GLOB_RECURSE public_headers CONFIGURE_DEPENDS ${public_folder}/*.h ${public_folder}/*.hpp)
set(exports ${PROJECT_BINARY_DIR}/exports)

# CMake wants a source file.
file(CONFIGURE OUTPUT ${exports}/empty.cpp CONTENT "// The code is in the static libraries.\n")
add_library(undula SHARED ${exports}/empty.cpp)
add_library(undula::undula ALIAS undula)
target_link_libraries(undula PRIVATE undula_internal)
add_custom_command(TARGET undula PRE_LINK
  COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM} "-DHEADERS=${public_headers}" "-DARCHIVES=${archives}"
          -DC_VERSION=UNDULA_${PROJECT_VERSION_MAJOR}
          -DCXX_VERSION=UNDULA_CXX_${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
          -DFOLDER=${exports} -P ${CMAKE_CURRENT_LIST_DIR}/exports.cmake
  VERBATIM)
target_link_options(undula PRIVATE LINKER:--version-script=${exports}/undula.map
                    LINKER:@${exports}/wanted.txt LINKER:--as-needed)
if(NOT UNDULA_SANITIZE)  # Clang leaves a sanitizer's symbols to the program.
  target_link_options(undula PRIVATE LINKER:-z,defs)
endif()
set_target_properties(undula PROPERTIES SOVERSION ${PROJECT_VERSION_MAJOR}
                      LINK_DEPENDS "${public_headers};${CMAKE_CURRENT_LIST_DIR}/exports.cmake")
if(NOT SKBUILD)  # A wheel cannot hold links.
  set_target_properties(undula PROPERTIES VERSION ${PROJECT_VERSION})
endif()

set(public_includes $<BUILD_INTERFACE:${public_folder}>
                    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_include_directories(undula INTERFACE ${public_includes})
# A host in C may have no C++ compiler to ask.
target_compile_features(undula INTERFACE $<$<BOOL:$<CXX_COMPILER_ID>>:cxx_std_20>)

# For a C++ host that includes only undula.h, and keeps its own language standard.
add_library(undula_c_interface INTERFACE)
add_library(undula::c ALIAS undula_c_interface)
set_target_properties(undula_c_interface PROPERTIES EXPORT_NAME c)
target_link_libraries(undula_c_interface INTERFACE $<LINK_ONLY:undula::undula>)
target_include_directories(undula_c_interface INTERFACE ${public_includes})
