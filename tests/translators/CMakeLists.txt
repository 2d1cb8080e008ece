include(../support/python_tests.cmake)
find_program(SPIRV_CROSS spirv-cross REQUIRED)

add_python_test(translators test_translators.py)
set_property(TEST translators APPEND PROPERTY ENVIRONMENT SPIRV_CROSS=${SPIRV_CROSS})
