file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)

find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)
set(gen ${PROJECT_SOURCE_DIR}/gen)
add_custom_command(OUTPUT meanings_generated.c
  COMMAND Python3::Interpreter -B ${gen}/arithmetic_to_c.py
          ${gen}/arithmetic.txt ${CMAKE_CURRENT_SOURCE_DIR}/ir meanings_generated.c
  DEPENDS ${gen}/arithmetic.txt ${gen}/arithmetic_definitions.py ${gen}/arithmetic_to_c.py
          ir/ops.def ir/ops.c
  VERBATIM)

add_library(burin_objects OBJECT ${sources} ${CMAKE_CURRENT_BINARY_DIR}/meanings_generated.c)
set_target_properties(burin_objects PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(burin_objects PUBLIC ${PROJECT_SOURCE_DIR}/include ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(burin_objects PRIVATE BURIN_VERSION="${PROJECT_VERSION}")

add_library(burin_static STATIC $<TARGET_OBJECTS:burin_objects>)
add_library(burin_shared SHARED $<TARGET_OBJECTS:burin_objects>)
foreach(library burin_static burin_shared)
  target_include_directories(${library} PUBLIC ${PROJECT_SOURCE_DIR}/include)
  target_link_libraries(${library} PRIVATE m)
  set_target_properties(${library} PROPERTIES
    OUTPUT_NAME burin
    ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endforeach()
