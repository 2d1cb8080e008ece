include(../support/python_tests.cmake)
find_package(cmocka REQUIRED)

foreach(name answers bad_input images run stages verify undefined)
  add_python_test(interp/${name} test_${name}.py)
endforeach()

add_executable(test_interp_chains test_chains.c)
target_include_directories(test_interp_chains PRIVATE ${PROJECT_SOURCE_DIR}/src ${CMOCKA_INCLUDE_DIR})
target_link_libraries(test_interp_chains PRIVATE burin_static ${CMOCKA_LIBRARIES})
add_test(NAME interp/chains COMMAND test_interp_chains)
