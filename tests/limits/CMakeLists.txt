# Modules at and past each limit of docs/limits.md, on a small stack and under a cap on memory.
include(../support/python_tests.cmake)
find_package(Threads REQUIRED)

add_executable(confined confined.c)
target_link_libraries(confined PRIVATE burin_shared Threads::Threads)
target_compile_definitions(confined PRIVATE _DEFAULT_SOURCE $<$<BOOL:${BURIN_SANITIZE}>:SANITIZED>)

add_python_test(limits/all test_limits.py)
set_property(TEST limits/all APPEND PROPERTY ENVIRONMENT CONFINED=$<TARGET_FILE:confined>)
add_python_test(limits/growth test_growth.py)
set_property(TEST limits/growth APPEND PROPERTY ENVIRONMENT
  CONFINED=$<TARGET_FILE:confined> DROP_IN=$<TARGET_FILE:burin-spirv-opt>)
