find_package(nlohmann_json 3 REQUIRED)

find_path(UNDULA_THREE_DIR examples/js/controls/OrbitControls.js PATHS /usr/share/javascript/three
          DOC "three.js, with build/ and examples/js/, for view.html")
find_file(UNDULA_THREE_LICENCE NAMES LICENSE copyright NO_DEFAULT_PATH
          PATHS ${UNDULA_THREE_DIR} /usr/share/doc/libjs-three)
if(EXISTS ${UNDULA_THREE_DIR}/build/three.min.js AND EXISTS ${UNDULA_THREE_LICENCE})
  set(three -DTHREE=${UNDULA_THREE_DIR} -DLICENCE=${UNDULA_THREE_LICENCE})
  set(three_file ${UNDULA_THREE_DIR}/build/three.min.js)
  message(STATUS "Player: three.js from ${UNDULA_THREE_DIR}")
else()
  message(STATUS "Player: none, so runs leave no view.html (it needs libjs-three)")
endif()

file(GLOB player_sources CONFIGURE_DEPENDS player/*)
add_custom_command(
  OUTPUT player.cpp
  COMMAND ${CMAKE_COMMAND} -DPLAYER=${CMAKE_CURRENT_SOURCE_DIR}/player -DOUTPUT=player.cpp ${three}
          -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake
  DEPENDS embed.cmake ${player_sources} ${three_file}
  VERBATIM)

add_library(undula_view STATIC
  camera.cpp
  coarsen.cpp
  encoding.cpp
  faces.cpp
  film.cpp
  flow_reel.cpp
  gltf.cpp
  page.cpp
  pictures.cpp
  reel.cpp
  replay.cpp
  run_page.cpp
  stage.cpp
  summary_sample.cpp
  vtk.cpp
  ${CMAKE_CURRENT_BINARY_DIR}/player.cpp)
target_link_libraries(undula_view PUBLIC undula_headers
                      PRIVATE undula_run undula_batch undula_scene undula_io fmt::fmt
                              nlohmann_json::nlohmann_json)
# Little here is hot, and it compiles in half the time.
target_compile_options(undula_view PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O1>)
# A run films its first worlds.
target_link_libraries(undula_run PRIVATE undula_view)
