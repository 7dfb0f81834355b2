# A sanitizer's library needs its runtime in every host, and adds symbols of its own.
if(UNDULA_SANITIZE OR NOT UNDULA_INSTALL)
  return()
endif()

# scripts/test --full tries every route, and the CUDA plug-in's search for cuBLAS.
foreach(route IN ITEMS install pkg-config)
  add_test(NAME Package.AHostRunsFrom.${route}
           COMMAND ${PROJECT_SOURCE_DIR}/scripts/check-packages --from ${PROJECT_BINARY_DIR}
                   --components "runtime program development" ${route})
  set_tests_properties(Package.AHostRunsFrom.${route} PROPERTIES
    ENVIRONMENT UNDULA_CACHE_DIR=${PROJECT_BINARY_DIR}/test-cache)
endforeach()

# Gives clang-tidy its flags.
add_library(undula_package_host OBJECT EXCLUDE_FROM_ALL host/host.cpp)
target_link_libraries(undula_package_host PRIVATE undula::undula)

find_program(UNDULA_CLANG NAMES clang++-22 clang++)
foreach(behaviour IN ITEMS are_exactly_the_public_api check_finds_both_kinds_of_fault)
  add_test(NAME Package.Exports.${behaviour}
           COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/exports_test.sh ${behaviour} ${UNDULA_CLANG}
                   $<TARGET_FILE:undula>)
  set_tests_properties(Package.Exports.${behaviour} PROPERTIES SKIP_RETURN_CODE 77)
endforeach()
