include(../support/python_tests.cmake)
find_library(CMOCKA cmocka REQUIRED)
find_package(Vulkan REQUIRED)

add_library(numeric_cases STATIC shader.c floats.c integers.c ../fold/host.c)
target_include_directories(numeric_cases PUBLIC ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(numeric_cases PUBLIC burin_static ${CMOCKA} m)

foreach(check exact precision)
  string(REPLACE exact_ "" prefix ${check}_)
  add_executable(${check}_interpreter ${check}.c interpreter.c)
  target_link_libraries(${check}_interpreter PRIVATE numeric_cases)
  add_test(NAME numeric/${prefix}interpreter COMMAND ${check}_interpreter)

  # The driver leaks, and the library does the same as above.
  if(NOT BURIN_SANITIZE)
    add_executable(${check}_lavapipe ${check}.c lavapipe.c ../run/device.c)
    target_link_libraries(${check}_lavapipe PRIVATE numeric_cases Vulkan::Vulkan)
    add_test(NAME numeric/${prefix}lavapipe COMMAND ${check}_lavapipe)
    set_tests_properties(numeric/${prefix}lavapipe PROPERTIES ENVIRONMENT MESA_SHADER_CACHE_DISABLE=true)
  endif()
endforeach()

add_python_test(numeric/minimal test_minimal.py)
add_python_test(numeric/portable test_portable.py)
add_python_test(numeric/moved_bits test_moved_bits.py)
add_python_test(numeric/spec_ops test_spec_ops.py)
add_python_test(numeric/payloads test_payloads.py)
