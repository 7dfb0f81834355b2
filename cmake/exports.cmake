# cmake -DNM=... -DHEADERS=... -DARCHIVES=... -DC_VERSION=... -DCXX_VERSION=... -DFOLDER=...
#       -P exports.cmake
#
# Writes the version script FOLDER/undula.map, and the options that make the linker take each of its
# symbols from the archives. A symbol is public if the headers declare its name and define all of
# Undula's types in its signature. This relies on clang-format, which indents nothing in a
# namespace. tests/package/check_exports.py compares the result with a compiler's view.
cmake_minimum_required(VERSION 3.22)

set(text "")
foreach(header IN LISTS HEADERS)
  file(READ ${header} contents)
  string(APPEND text "\n${contents}")
endforeach()
string(REGEX REPLACE "//[^\n]*|/\\*([^*]|\\*+[^*/])*\\*+/" "" text "${text}")
string(REPLACE ";" "," text "${text}")

# Sets `result` to the first group of each match of `pattern` in the headers.
function(find_names result pattern)
  string(REGEX MATCHALL "${pattern}" matches "${text}")
  list(TRANSFORM matches REPLACE "${pattern}" "\\1")
  list(REMOVE_DUPLICATES matches)
  set(${result} ${matches} PARENT_SCOPE)
endfunction()

set(name "[A-Za-z_][A-Za-z0-9_]*")
string(REGEX REPLACE "\\[\\[[^]\n]*\\]\\] ?" "" text "${text}")
string(REGEX REPLACE "(enum class|enum|class|struct|union) (${name})( final)? [:{]" "@type \\2 "
       text "${text}")
string(REGEX REPLACE "\n([A-Za-z_][^\n(]*[ *&])?(${name}|operator[^\n(]+)\\(" "\n@function \\2 "
       text "${text}")
find_names(types "\n@type (${name})")
find_names(nested_types "\n +@type (${name})")
find_names(functions "\n@function ([^ ]+)")
find_names(variables "\nextern [^\n(\"]* (${name}),")

# Sets `result` to whether every type of Undula's that `signature` names is public.
function(names_only_public_types result signature)
  set(${result} FALSE PARENT_SCOPE)
  string(REGEX MATCHALL "undula(::${name})+" paths "${signature}")
  foreach(path IN LISTS paths)
    string(REPLACE "::" ";" path ${path})
    list(POP_FRONT path namespace outer)
    list(REMOVE_ITEM path ${nested_types})
    if(NOT outer IN_LIST types OR path)
      return()
    endif()
  endforeach()
  set(${result} TRUE PARENT_SCOPE)
endfunction()

# The two listings are in one order. Inline functions and templates, which are weak, stay inside.
execute_process(COMMAND ${NM} --no-sort --defined-only --extern-only ${ARCHIVES}
                OUTPUT_VARIABLE mangled COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND ${NM} --no-sort --defined-only --extern-only --demangle ${ARCHIVES}
                OUTPUT_VARIABLE readable COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "[0-9a-f] [TRDBV] [^\n]+" mangled "${mangled}")
string(REGEX MATCHALL "[0-9a-f] [TRDBV] [^\n]+" readable "${readable}")

set(c_symbols "")
set(cxx_symbols "")
foreach(symbol signature IN ZIP_LISTS mangled readable)
  if(NOT symbol MATCHES "^. ([TRDB] (undula_|_ZNK?[RO]?6undula)|. _ZTVN6undula)")
    continue()
  endif()
  string(SUBSTRING "${symbol}" 4 -1 symbol)
  string(SUBSTRING "${signature}" 4 -1 signature)
  string(REGEX REPLACE "\\[abi:[a-z0-9]+\\]" "" signature "${signature}")
  if(symbol MATCHES "^undula_")
    if(symbol IN_LIST functions)
      list(APPEND c_symbols ${symbol})
    endif()
  elseif(symbol MATCHES "^_ZTV(.*)")
    # A host must see a class such as Error as the same type that the library does.
    set(class ${CMAKE_MATCH_1})
    names_only_public_types(public "${signature}")
    if(public)
      list(APPEND cxx_symbols _ZTV${class} _ZTI${class} _ZTS${class})
    endif()
  elseif(signature MATCHES "^undula::((${name}::)*)([^(]+)(.*)")
    set(scope "${CMAKE_MATCH_1}")
    set(own_name "${CMAKE_MATCH_3}")
    set(parameters "${CMAKE_MATCH_4}")
    if(scope OR own_name IN_LIST functions OR own_name IN_LIST variables)
      names_only_public_types(public "undula::${scope} ${parameters}")
      if(public)
        list(APPEND cxx_symbols ${symbol})
      endif()
    endif()
  endif()
endforeach()
list(REMOVE_DUPLICATES cxx_symbols)

set(map "")
set(wanted "")
foreach(language IN ITEMS C CXX)
  string(TOLOWER ${language}_symbols symbols)
  string(APPEND map "${${language}_VERSION} {\n")
  if(${symbols})
    string(APPEND map "  global:\n")
  endif()
  foreach(symbol IN LISTS ${symbols})
    string(APPEND map "    ${symbol};\n")
    string(APPEND wanted "--undefined=${symbol}\n")
  endforeach()
  if(language STREQUAL "C")
    string(APPEND map "  local: *;\n")
  endif()
  string(APPEND map "};\n")
endforeach()
file(WRITE ${FOLDER}/undula.map "${map}")
file(WRITE ${FOLDER}/wanted.txt "${wanted}")
