# find_package(undula) gives the targets undula::undula and undula::c.
include("${CMAKE_CURRENT_LIST_DIR}/undula-targets.cmake")
