include(../support/python_tests.cmake)
find_library(CMOCKA cmocka REQUIRED)

function(rules_program name)
  add_executable(test_rules_${name} test_${name}.c ${ARGN})
  target_include_directories(test_rules_${name} PRIVATE ${PROJECT_SOURCE_DIR}/src ${PROJECT_BINARY_DIR}/src)
  target_link_libraries(test_rules_${name} PRIVATE burin_static ${CMOCKA} m)
endfunction()

foreach(name division ranges targets)
  rules_program(${name} straight_line.c)
  add_test(NAME rules/${name} COMMAND test_rules_${name})
endforeach()

rules_program(firing example.c straight_line.c)
add_python_test(rules/firing test_firing.py)
set_property(TEST rules/firing APPEND PROPERTY ENVIRONMENT FIRING=$<TARGET_FILE:test_rules_firing>)
if(BURIN_SANITIZE)
  set_property(TEST rules/firing APPEND PROPERTY ENVIRONMENT SANITIZED=1)
endif()

add_python_test(rules/command test_command.py)

# These run none of the library's code that the sanitizers have not seen above.
if(NOT BURIN_SANITIZE)
  add_python_test(rules/compiler test_compiler.py)
  add_dependencies(test_rules_firing evaluate_many)
  add_test(NAME rules/proofs COMMAND ${BURIN_PROOFS})
  add_python_test(rules/prover test_prover.py)
  set_property(TEST rules/prover APPEND PROPERTY ENVIRONMENT
    PROVER_PYTHON=${BURIN_PROVER_PYTHON} EVALUATE_MANY=$<TARGET_FILE:evaluate_many>)
endif()
