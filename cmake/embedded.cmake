# Inside a project that has no build type, the compiler would not optimise, and the library would
# validate the IR after each pass. Nobody asked for that, so burin's own folders get the flags of a
# release. Variables that are set here do not reach the project's folders.

set(burin_optimises_itself OFF)
get_property(is_multi_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
if(CMAKE_BUILD_TYPE OR is_multi_config OR BURIN_SANITIZE)
  return()
endif()

get_directory_property(inherited COMPILE_OPTIONS)
# An option inside a generator expression is for some build type, or some language.
string(REGEX REPLACE "\\$<\\$<COMPILE_LANGUAGE:C(,[^>]*)?>:" ";" inherited "${inherited}")
string(GENEX_STRIP "${inherited}" inherited)
if(";${CMAKE_C_FLAGS};${inherited}" MATCHES "[; :][-/]O[0-9a-z]*([; >]|$)")
  add_compile_definitions(NDEBUG)
else()
  string(APPEND CMAKE_C_FLAGS " ${CMAKE_C_FLAGS_RELEASE}")
  set(burin_optimises_itself ON)
endif()
