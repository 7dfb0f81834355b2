# cmake -DNM=... -DOBJECTS=... -DISA=... -P check_symbols.cmake
#
# The linker keeps one copy of each weak function. If that is the AVX2 object's copy of a function
# that other code calls too, the program dies on processors without AVX2.
execute_process(COMMAND ${NM} --defined-only ${OBJECTS} OUTPUT_VARIABLE symbols
                COMMAND_ERROR_IS_FATAL ANY)
if(NOT symbols MATCHES "${ISA}[0-9]+(tank_)?kernel_set")
  message(FATAL_ERROR "${OBJECTS} does not hold the ${ISA} kernels")
endif()
string(REGEX MATCHALL " W [^\n]+" shared "${symbols}")
list(FILTER shared EXCLUDE REGEX "${ISA}")
if(shared)
  list(JOIN shared "\n" shared)
  message(FATAL_ERROR "${ISA} code may replace these functions everywhere:\n${shared}")
endif()
