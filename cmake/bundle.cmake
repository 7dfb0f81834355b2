# Run at install time: copies the libraries that Undula loads into lib/undula, with their notices.
# Each copy gets a name of its own, so that it neither answers for a host's library of the original
# name, such as a threaded OpenBLAS, nor is replaced by it.
cmake_policy(VERSION 3.22)

# Every Linux system has these.
set(undula_base_libraries "^(ld-linux.*|lib(c|m|mvec|dl|rt|pthread|gcc_s|stdc\\+\\+))\\.so")
# Those whose licence allows shipping them: see third-party.md. Nothing else is ever copied.
string(JOIN "|" undula_shippable fmt metis pugixml tomlplusplus z bz2 lzma openblas gfortran quadmath
       dmumps_seq mumps_common_seq mpiseq_seq pord_seq esmumps scotch scotcherr)
# OpenBLAS holds both, and stands in for them.
set(undula_blas_names "^lib(blas|lapack)\\.so")

function(undula_run result)
  execute_process(COMMAND ${ARGN} OUTPUT_VARIABLE output OUTPUT_STRIP_TRAILING_WHITESPACE
                  COMMAND_ERROR_IS_FATAL ANY)
  string(REPLACE "\n" ";" output "${output}")
  set(${result} "${output}" PARENT_SCOPE)
endfunction()

# Sets `allowed` and `refused` to the files that the given libraries load, however indirectly.
function(undula_dependencies allowed refused)
  file(GET_RUNTIME_DEPENDENCIES LIBRARIES ${ARGN} RESOLVED_DEPENDENCIES_VAR good
       UNRESOLVED_DEPENDENCIES_VAR missing CONFLICTING_DEPENDENCIES_PREFIX twice
       PRE_EXCLUDE_REGEXES ${undula_base_libraries} ${undula_blas_names} "^libopenblas")
  foreach(name IN LISTS twice_FILENAMES)
    list(GET twice_${name} 0 file)
    list(APPEND good ${file})
  endforeach()
  set(bad ${good})
  list(FILTER good INCLUDE REGEX "/lib(${undula_shippable})[-.][^/]*$")
  list(FILTER bad EXCLUDE REGEX "/lib(${undula_shippable})[-.][^/]*$")
  set(${allowed} ${good} PARENT_SCOPE)
  set(${refused} ${bad} ${missing} PARENT_SCOPE)
endfunction()

# The copy's name for a library's name or path, such as libundula-fmt.so.9 for libfmt.so.9. Those
# of MUMPS and OpenBLAS are fixed, for core/fem/native_libraries.cpp.
function(undula_copy_name result library)
  cmake_path(GET library FILENAME name)
  if(name MATCHES "${undula_blas_names}|^libopenblas")
    set(name libopenblas.so)
  elseif(name MATCHES "^libdmumps")
    set(name libdmumps.so)
  endif()
  string(REGEX REPLACE "^lib(.*)" "libundula-\\1" name ${name})
  set(${result} ${name} PARENT_SCOPE)
endfunction()

# Makes `file` load the copies in `folder`, which is `search` as it sees it.
function(undula_use_copies file folder search)
  undula_run(needed ${UNDULA_PATCHELF} --print-needed ${file})
  foreach(name IN LISTS needed)
    undula_copy_name(copy ${name})
    if(EXISTS ${folder}/${copy})
      undula_run(ignored ${UNDULA_PATCHELF} --replace-needed ${name} ${copy} ${file})
    endif()
  endforeach()
  undula_run(ignored ${UNDULA_PATCHELF} --set-rpath ${search} ${file})
endfunction()

# Copies into `folder` the notices of the Debian packages that hold the given files, and of those
# that are compiled in, and lists their sources.
function(undula_copy_notices folder)
  file(MAKE_DIRECTORY ${folder})
  file(COPY_FILE ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/third-party.md ${folder}/README.md)
  list(TRANSFORM ARGN REPLACE ".*(/[^/]+/[^/]+)$" "*\\1" OUTPUT_VARIABLE patterns)
  execute_process(COMMAND dpkg-query --search ${patterns} OUTPUT_VARIABLE owners
                  RESULT_VARIABLE status ERROR_QUIET)
  if(NOT status EQUAL 0)
    message(WARNING "Some bundled libraries are not Debian packages. Before passing this on, add "
                    "their licence texts to ${folder}.")
  endif()
  string(REGEX MATCHALL "\n[^:\n ]+:" packages "\n${owners}")
  list(TRANSFORM packages REPLACE "[\n:]" "")
  list(APPEND packages libcli11-dev libeigen3-dev libjs-three nlohmann-json3-dev)
  list(REMOVE_DUPLICATES packages)
  foreach(package IN LISTS packages)
    if(EXISTS /usr/share/doc/${package}/copyright)
      file(READ /usr/share/doc/${package}/copyright text)
      file(WRITE ${folder}/${package}.txt "${text}")
      string(REGEX MATCHALL "/usr/share/common-licenses/[-A-Za-z]+([0-9](\\.[0-9])?)?" cited
             "${text}")
      foreach(licence IN LISTS cited)
        if(EXISTS ${licence})
          file(COPY ${licence} DESTINATION ${folder}/common-licenses FOLLOW_SYMLINK_CHAIN)
        endif()
      endforeach()
    endif()
  endforeach()
  set(format "\${Package}: \${source:Package} \${source:Version}\n")
  execute_process(COMMAND dpkg-query --show --showformat ${format} ${packages}
                  OUTPUT_FILE ${folder}/sources.txt ERROR_QUIET)
endfunction()

# BUILT is libundula.so in the build folder. LIBRARIES, PROGRAM and DOCUMENTS are places in the
# prefix. MUMPS and BLAS are files, or false. NOTICES lists more of those as NAME=FILE.
function(undula_bundle)
  cmake_parse_arguments(ARG "" "BUILT;LIBRARIES;PROGRAM;DOCUMENTS;MUMPS;BLAS" NOTICES ${ARGN})
  find_program(UNDULA_PATCHELF patchelf)
  if(NOT UNDULA_PATCHELF)
    message(FATAL_ERROR "Bundling libraries needs patchelf; install it with apt-get or pip.")
  endif()
  foreach(place IN ITEMS ARG_LIBRARIES ARG_PROGRAM ARG_DOCUMENTS)
    cmake_path(ABSOLUTE_PATH ${place} BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX})
    set(${place} $ENV{DESTDIR}${${place}})
  endforeach()
  cmake_path(GET ARG_BUILT FILENAME library)
  if(NOT EXISTS ${ARG_LIBRARIES}/${library})
    message(FATAL_ERROR "${ARG_LIBRARIES}/${library} is missing; install the other components first.")
  endif()

  undula_dependencies(files refused ${ARG_BUILT})
  if(refused)
    message(WARNING "Not bundled, so a machine must have them itself: ${refused}")
  endif()
  if(ARG_MUMPS)
    undula_dependencies(solver_files refused ${ARG_MUMPS} ${ARG_BLAS})
    if(refused)
      message(WARNING "MUMPS is not bundled, because it needs ${refused}. Eigen does its work on a "
                      "machine without it.")
    else()
      list(APPEND files ${ARG_MUMPS} ${ARG_BLAS} ${solver_files})
    endif()
  endif()

  set(folder ${ARG_LIBRARIES}/undula)
  file(MAKE_DIRECTORY ${folder})
  set(copies "")
  set(originals "")
  foreach(file IN LISTS files)
    undula_copy_name(copy ${file})
    if(NOT copy IN_LIST copies)
      message(STATUS "Bundling: ${folder}/${copy}")
      file(REAL_PATH ${file} original)
      file(COPY_FILE ${original} ${folder}/${copy})
      undula_run(ignored ${UNDULA_PATCHELF} --set-soname ${copy} ${folder}/${copy})
      list(APPEND copies ${copy})
      list(APPEND originals ${original})
    endif()
  endforeach()
  foreach(copy IN LISTS copies)
    undula_use_copies(${folder}/${copy} ${folder} $ORIGIN)
  endforeach()
  undula_use_copies(${ARG_LIBRARIES}/${library} ${folder} $ORIGIN/undula)
  if(EXISTS ${ARG_LIBRARIES}/libundula_mpi.so)
    undula_run(search ${UNDULA_PATCHELF} --print-rpath ${ARG_LIBRARIES}/libundula_mpi.so)
    string(JOIN ":" search $ORIGIN/undula ${search})
    undula_use_copies(${ARG_LIBRARIES}/libundula_mpi.so ${folder} ${search})
  endif()
  if(EXISTS ${ARG_PROGRAM})
    cmake_path(GET ARG_PROGRAM PARENT_PATH programs)
    file(RELATIVE_PATH up ${programs} ${ARG_LIBRARIES})
    undula_use_copies(${ARG_PROGRAM} ${folder} $ORIGIN/${up}:$ORIGIN/${up}/undula)
  endif()

  undula_copy_notices(${ARG_DOCUMENTS}/third-party ${originals})
  foreach(notice IN LISTS ARG_NOTICES)
    if(notice MATCHES "^([^=]+)=(.*)")
      if(EXISTS ${CMAKE_MATCH_2})
        file(COPY_FILE ${CMAKE_MATCH_2} ${ARG_DOCUMENTS}/third-party/${CMAKE_MATCH_1}.txt)
      endif()
    endif()
  endforeach()
endfunction()
