# The example back end, which sees only the public headers, against lavapipe.
include(../support/python_tests.cmake)

set(example ${PROJECT_SOURCE_DIR}/examples/back_end)
add_executable(burin-to-c ${example}/control.c ${example}/lower.c ${example}/main.c ${example}/memory.c ${example}/mesh.c ${example}/values.c)
target_link_libraries(burin-to-c PRIVATE burin_shared)
set_target_properties(burin-to-c PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_library(back_end_host OBJECT ${example}/host.c) # For the compiler's warnings, and the linters.

add_python_test(back_end/lavapipe test_back_end.py)
add_python_test(back_end/passes test_passes.py)
set_property(TEST back_end/lavapipe back_end/passes APPEND PROPERTY ENVIRONMENT
  BURIN_TO_C=$<TARGET_FILE:burin-to-c> BURIN_SOAK=$<TARGET_FILE:burin-soak> CC=${CMAKE_C_COMPILER})
