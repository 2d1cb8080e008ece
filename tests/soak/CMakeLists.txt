include(../support/python_tests.cmake)

add_library(shader_generator OBJECT arithmetic.c places.c shader.c statements.c values.c)
add_executable(burin-soak pipelines.c soak.c $<TARGET_OBJECTS:shader_generator>)
add_executable(burin-divergence divergence.c $<TARGET_OBJECTS:shader_generator>)
add_executable(burin-mutants mutants.c)
target_compile_definitions(burin-soak PRIVATE SOAK_FOLDER="${PROJECT_BINARY_DIR}/soak")
foreach(program shader_generator burin-soak burin-divergence burin-mutants)
  target_include_directories(${program} PRIVATE ${PROJECT_SOURCE_DIR}/src ${PROJECT_BINARY_DIR}/src)
  target_link_libraries(${program} PRIVATE burin_static)
  set_target_properties(${program} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endforeach()

add_test(NAME soak/passes COMMAND burin-soak --seeds 0:2000)
add_test(NAME soak/divergence COMMAND burin-divergence)
add_python_test(soak/outside test_outside.py)
set_property(TEST soak/outside APPEND PROPERTY ENVIRONMENT
  BURIN_SOAK=$<TARGET_FILE:burin-soak> BURIN_MUTANTS=$<TARGET_FILE:burin-mutants>)
