include(../support/python_tests.cmake)
find_library(CMOCKA cmocka REQUIRED)
find_package(Vulkan REQUIRED)

add_library(exact_cases OBJECT exact.c floats.c integers.c ../fold/host.c)
target_include_directories(exact_cases PUBLIC ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(exact_cases PUBLIC burin_static ${CMOCKA} m)

add_executable(exact_interpreter interpreter.c)
target_link_libraries(exact_interpreter PRIVATE exact_cases)
add_test(NAME numeric/interpreter COMMAND exact_interpreter)

# The driver leaks, and the library does the same as above.
if(NOT BURIN_SANITIZE)
  add_executable(exact_lavapipe lavapipe.c ../run/device.c)
  target_link_libraries(exact_lavapipe PRIVATE exact_cases Vulkan::Vulkan)
  add_test(NAME numeric/lavapipe COMMAND exact_lavapipe)
  set_tests_properties(numeric/lavapipe PROPERTIES ENVIRONMENT MESA_SHADER_CACHE_DISABLE=true)
endif()

add_python_test(numeric/portable test_portable.py)
add_python_test(numeric/moved_bits test_moved_bits.py)
add_python_test(numeric/spec_ops test_spec_ops.py)
add_python_test(numeric/payloads test_payloads.py)
