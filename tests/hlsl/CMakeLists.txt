# HLSL legalisation: glslang's output, DXC's habits, and the drop-in's flags beside spirv-opt's.
include(../support/python_tests.cmake)
find_program(SPIRV_OPT spirv-opt REQUIRED)

foreach(name legalize flags)
  add_python_test(hlsl/${name} test_${name}.py)
  set_property(TEST hlsl/${name} APPEND PROPERTY ENVIRONMENT
    DROP_IN=$<TARGET_FILE:burin-spirv-opt> SPIRV_OPT=${SPIRV_OPT})
endforeach()
