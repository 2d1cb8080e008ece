include(../support/python_tests.cmake)
find_package(cmocka REQUIRED)

foreach(name answers bad_input images run stages verify undefined)
  add_python_test(interp/${name} test_${name}.py)
endforeach()

add_executable(test_interp_chains test_chains.c)
target_include_directories(test_interp_chains PRIVATE ${PROJECT_SOURCE_DIR}/src ${CMOCKA_INCLUDE_DIR})
target_link_libraries(test_interp_chains PRIVATE burin_static ${CMOCKA_LIBRARIES})
add_test(NAME interp/chains COMMAND test_interp_chains)

file(GLOB modules CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/tests/modules/binary/*.spv)
add_executable(test_interp_kernels test_kernels.c ../fold/host.c)
target_include_directories(test_interp_kernels PRIVATE ${PROJECT_SOURCE_DIR}/src ${CMOCKA_INCLUDE_DIR})
target_compile_options(test_interp_kernels PRIVATE -frounding-math)
target_link_libraries(test_interp_kernels PRIVATE burin_static ${CMOCKA_LIBRARIES} m)
add_test(NAME interp/kernels COMMAND test_interp_kernels ${modules})
