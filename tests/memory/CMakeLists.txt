include(../support/python_tests.cmake)

add_python_test(memory/effects test_effects.py)
add_python_test(memory/copies test_copies.py)
add_python_test(memory/locals test_locals.py)
