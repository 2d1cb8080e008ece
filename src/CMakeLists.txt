file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)

find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)
set(gen ${PROJECT_SOURCE_DIR}/gen)
add_custom_command(OUTPUT meanings_generated.c
  COMMAND Python3::Interpreter -B ${gen}/arithmetic_to_c.py
          ${gen}/arithmetic.txt ${CMAKE_CURRENT_SOURCE_DIR}/ir meanings_generated.c
  DEPENDS ${gen}/arithmetic.txt ${gen}/arithmetic_definitions.py ${gen}/arithmetic_to_c.py
          ir/ops.def ir/ops.c
  VERBATIM)

add_custom_command(OUTPUT kernels_generated.c
  COMMAND Python3::Interpreter -B ${gen}/arithmetic_to_kernels.py
          ${gen}/arithmetic.txt ${CMAKE_CURRENT_SOURCE_DIR}/ir kernels_generated.c
  DEPENDS ${gen}/arithmetic.txt ${gen}/arithmetic_definitions.py ${gen}/arithmetic_to_c.py
          ${gen}/arithmetic_to_kernels.py ir/ops.def ir/ops.c
  VERBATIM)

file(GLOB rules CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/rules/*.rules)
file(GLOB rule_compiler CONFIGURE_DEPENDS ${gen}/rules_*.py)
add_custom_command(OUTPUT rules_generated.c rule_names_generated.c
  COMMAND Python3::Interpreter -B ${gen}/rules_to_c.py rules_generated.c ${rules}
  DEPENDS ${rules} ${rule_compiler} ${gen}/arithmetic.txt ${gen}/arithmetic_definitions.py
          ir/ops.def ir/ops.c target/features.def
  VERBATIM)

# Each file of expansions builds on those before it.
set(expansions common idiv halves int64 fp64 math formats soft)
list(TRANSFORM expansions REPLACE ".+" ${PROJECT_SOURCE_DIR}/expansions/\\0.expansions)
add_custom_command(OUTPUT expansions_generated.c
  COMMAND Python3::Interpreter -B ${gen}/expansions_to_c.py expansions_generated.c
          ${CMAKE_CURRENT_SOURCE_DIR}/ir/ops.def ${expansions}
  DEPENDS ${expansions} ${gen}/expansions_to_c.py ir/ops.def
  VERBATIM)

set(generated expansions kernels meanings rule_names rules)
list(TRANSFORM generated REPLACE ".+" ${CMAKE_CURRENT_BINARY_DIR}/\\0_generated.c)
include(passes/passes.cmake)
file(GLOB operation_tables CONFIGURE_DEPENDS ir/*.def)
add_custom_command(OUTPUT builder_generated.h
  COMMAND Python3::Interpreter -B ${gen}/ops_to_builder.py ${CMAKE_CURRENT_SOURCE_DIR}/ir builder_generated.h
  DEPENDS ${operation_tables} ir/ops.c ${gen}/ops_to_builder.py
  VERBATIM)
add_custom_command(OUTPUT public_names_generated.h
  COMMAND Python3::Interpreter -B ${gen}/ops_to_header.py --tables public_names_generated.h
  DEPENDS ${operation_tables} ir/indices.c ${PROJECT_SOURCE_DIR}/include/burin/ir_names.h
          ${gen}/ops_to_header.py ${gen}/ops_to_builder.py
  VERBATIM)
add_custom_command(OUTPUT op_index_generated.h
  COMMAND Python3::Interpreter -B ${gen}/ops_to_index.py ${CMAKE_CURRENT_SOURCE_DIR}/ir op_index_generated.h
  DEPENDS ${operation_tables} ${gen}/ops_to_index.py ${gen}/ops_to_builder.py
  VERBATIM)
add_custom_target(burin_generated
  DEPENDS ${generated} builder_generated.h op_index_generated.h public_names_generated.h)

add_library(burin_objects OBJECT ${sources} ${generated})
add_dependencies(burin_objects burin_generated)
target_include_directories(burin_objects PUBLIC ${PROJECT_SOURCE_DIR}/include ${CMAKE_CURRENT_SOURCE_DIR}
  ${CMAKE_CURRENT_BINARY_DIR})
target_compile_definitions(burin_objects PRIVATE BURIN_VERSION="${PROJECT_VERSION}")

add_library(burin_static STATIC $<TARGET_OBJECTS:burin_objects>)
set_target_properties(burin_static PROPERTIES EXPORT_NAME static)
set(libraries burin_static)

get_property(has_shared_libraries GLOBAL PROPERTY TARGET_SUPPORTS_SHARED_LIBS)
if(has_shared_libraries)
  set_target_properties(burin_objects PROPERTIES POSITION_INDEPENDENT_CODE ON)
  add_library(burin_shared SHARED $<TARGET_OBJECTS:burin_objects>)
  set_target_properties(burin_shared PROPERTIES
    EXPORT_NAME shared VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
  list(APPEND libraries burin_shared)
endif()

foreach(library ${libraries})
  target_include_directories(${library} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  if(UNIX)
    target_link_libraries(${library} PRIVATE m)
  endif()
  set_target_properties(${library} PROPERTIES
    OUTPUT_NAME burin
    ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  get_target_property(name ${library} EXPORT_NAME)
  add_library(burin::${name} ALIAS ${library})
endforeach()

if(BUILD_SHARED_LIBS AND has_shared_libraries)
  add_library(burin::burin ALIAS burin_shared)
else()
  add_library(burin::burin ALIAS burin_static)
endif()
if(NOT PROJECT_IS_TOP_LEVEL AND NOT BURIN_INSTALL)
  set_target_properties(burin_objects ${libraries} PROPERTIES EXCLUDE_FROM_ALL ON)
endif()

# Both libraries hold the same objects, so a DLL gets its exports from a list.
if(WIN32)
  file(GLOB headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/burin/*.h)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${headers})
  set(exports "EXPORTS\n")
  foreach(header ${headers})
    file(READ ${header} text)
    string(REGEX MATCHALL "\nBURIN_API [^(]*" functions "${text}")
    list(TRANSFORM functions REPLACE ".*[ *\n]" "")
    list(JOIN functions "\n" functions)
    string(APPEND exports "${functions}\n")
  endforeach()
  file(CONFIGURE OUTPUT burin.def CONTENT "${exports}")
  target_sources(burin_shared PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/burin.def)
  if(MSVC)
    set_target_properties(burin_static PROPERTIES OUTPUT_NAME burin-static)
  endif()
endif()

# For a shared library that holds a copy of the static one: it exports none of it, and drops what
# it does not use.
function(burin_keep_library_private target)
  if(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
    target_link_options(${target} PRIVATE LINKER:--exclude-libs,ALL,--gc-sections)
  endif()
  if(BURIN_CAN_PACK_RELOCATIONS)
    target_link_options(${target} PRIVATE LINKER:-z,pack-relative-relocs)
  endif()
endfunction()

include(${PROJECT_SOURCE_DIR}/cmake/tuning.cmake)

if(NOT PROJECT_IS_TOP_LEVEL OR CMAKE_CROSSCOMPILING)
  return()
endif()

# `prove` checks the rules. Those that the solver cannot settle run on the library's arithmetic.
set(BURIN_PROVER_PYTHON /usr/bin/python3 CACHE FILEPATH "A Python that has the z3 module")
add_library(evaluate_many MODULE EXCLUDE_FROM_ALL ${gen}/evaluate_many.c)
target_include_directories(evaluate_many PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(evaluate_many PRIVATE burin_static)
set(BURIN_PROOFS ${BURIN_PROVER_PYTHON} -B ${gen}/prove.py --library $<TARGET_FILE:evaluate_many>
  --cache ${PROJECT_BINARY_DIR}/proofs.json ${rules})
add_custom_target(prove COMMAND ${BURIN_PROOFS} DEPENDS evaluate_many USES_TERMINAL VERBATIM)
set(BURIN_PROOFS ${BURIN_PROOFS} PARENT_SCOPE)
