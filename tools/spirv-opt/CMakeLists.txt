add_library(burin_plan OBJECT plan.c execute.c literals.c)
target_include_directories(burin_plan PUBLIC ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src
  ${PROJECT_BINARY_DIR}/src)
add_dependencies(burin_plan burin_generated)
set_target_properties(burin_plan PROPERTIES POSITION_INDEPENDENT_CODE ON)

if(BURIN_OPTIMIZER)
  # It needs more than libburin.so exports, so it holds its own copy of the parts that it uses.
  add_library(burin_optimizer SHARED optimizer.c binary.c)
  target_link_libraries(burin_optimizer PRIVATE burin_plan burin_static)
  target_include_directories(burin_optimizer INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  set_target_properties(burin_optimizer PROPERTIES
    OUTPUT_NAME burin-spirv-opt EXPORT_NAME optimizer LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
  burin_keep_library_private(burin_optimizer)
  add_library(burin::optimizer ALIAS burin_optimizer)
endif()

if(BURIN_COMMAND)
  add_executable(burin-spirv-opt command.c)
  target_link_libraries(burin-spirv-opt PRIVATE burin_plan burin_cli)
  set_target_properties(burin-spirv-opt PROPERTIES
    EXPORT_NAME spirv-opt RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  add_executable(burin::spirv-opt ALIAS burin-spirv-opt)
endif()
