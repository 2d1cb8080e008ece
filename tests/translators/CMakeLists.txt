include(../support/python_tests.cmake)
find_program(SPIRV_CROSS spirv-cross REQUIRED)

foreach(name translators consumers)
  add_python_test(translators/${name} test_${name}.py)
  set_property(TEST translators/${name} APPEND PROPERTY ENVIRONMENT SPIRV_CROSS=${SPIRV_CROSS})
endforeach()
