include(../support/python_tests.cmake)

add_python_test(debug/front_end test_front_end.py)
add_python_test(debug/stepping test_stepping.py)
