include(../support/python_tests.cmake)
add_python_test(builds/layers test_layers.py)
