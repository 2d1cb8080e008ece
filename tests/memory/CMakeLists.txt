include(../support/python_tests.cmake)

add_python_test(memory/copies test_copies.py)
