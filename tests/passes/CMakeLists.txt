include(../support/python_tests.cmake)

add_python_test(passes/filecheck test_passes.py)
set_property(TEST passes/filecheck APPEND PROPERTY ENVIRONMENT FILECHECK=${FILECHECK})
