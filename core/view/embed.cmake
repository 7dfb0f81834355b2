# Joins the player's sources and three.js into one page, and writes that as a C++ source.
# Run with -P. PLAYER is the folder of the sources and OUTPUT the file to write. THREE is the folder
# of three.js and LICENCE its licence; without them the page is empty.
set(head "")
set(tail "")
if(THREE)
  file(READ ${LICENCE} notice)
  # Debian's file covers the whole source package: take the entry and the terms of the library.
  if(notice MATCHES "\nFiles: \\*\n(Copyright:[^\n]*)\n")
    set(holders "${CMAKE_MATCH_1}")
    if(notice MATCHES "\nLicense: (Expat|MIT)\n(( [^\n]*\n)+)")
      string(REPLACE "\n .\n" "\n\n" notice "${holders}\n\n${CMAKE_MATCH_2}")
    endif()
  endif()
  file(READ ${THREE}/build/three.min.js three)
  file(READ ${THREE}/examples/js/controls/OrbitControls.js controls)
  file(READ ${PLAYER}/style.css style)
  set(script "")
  foreach(name IN ITEMS data colours surface parts flow scene plots scatter main)
    file(READ ${PLAYER}/${name}.js text)
    string(APPEND script "${text}\n")
  endforeach()

  file(READ ${PLAYER}/page.html page)
  string(REPLACE "/*@style*/" "${style}" page "${page}")
  string(REPLACE "/*@script*/" "${script}" page "${page}")
  string(REPLACE "/*@three*/" "/* three.js\n${notice}*/\n${three}\n${controls}" page "${page}")
  string(FIND "${page}" "@data@" split)
  string(SUBSTRING "${page}" 0 ${split} head)
  math(EXPR split "${split} + 6")
  string(SUBSTRING "${page}" ${split} -1 tail)
endif()
file(WRITE ${OUTPUT} "// Made by core/view/embed.cmake.
#include <string_view>
namespace undula::view {
using namespace std::string_view_literals;
extern const std::string_view page_head = R\"undula_page(${head})undula_page\"sv;
extern const std::string_view page_tail = R\"undula_page(${tail})undula_page\"sv;
}
")
