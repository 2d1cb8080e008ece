include(../support/python_tests.cmake)

add_executable(burin-soak arithmetic.c pipelines.c places.c shader.c soak.c statements.c values.c)
add_executable(burin-mutants mutants.c)
target_compile_definitions(burin-soak PRIVATE SOAK_FOLDER="${PROJECT_BINARY_DIR}/soak")
foreach(program burin-soak burin-mutants)
  target_include_directories(${program} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(${program} PRIVATE burin_static)
  set_target_properties(${program} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endforeach()

add_test(NAME soak/passes COMMAND burin-soak --seeds 0:2000)
add_python_test(soak/outside test_outside.py)
set_property(TEST soak/outside APPEND PROPERTY ENVIRONMENT
  BURIN_SOAK=$<TARGET_FILE:burin-soak> BURIN_MUTANTS=$<TARGET_FILE:burin-mutants>)
