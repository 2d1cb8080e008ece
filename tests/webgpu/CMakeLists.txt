include(../support/python_tests.cmake)

add_executable(burin-predict predict.c resources.c)
target_include_directories(burin-predict PRIVATE ${PROJECT_BINARY_DIR}/src)
target_link_libraries(burin-predict PRIVATE burin_cli)
set_target_properties(burin-predict PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_python_test(webgpu/dawn test_dawn.py)
set_property(TEST webgpu/dawn APPEND PROPERTY ENVIRONMENT ASAN_OPTIONS=detect_leaks=0)
