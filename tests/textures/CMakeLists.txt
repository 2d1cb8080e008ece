# Texturing, input attachments, clipping and point sizes, against lavapipe's own and the interpreter.
include(../support/python_tests.cmake)

foreach(name sampling attachments rasterizer state random)
  add_python_test(textures/${name} test_${name}.py)
  set_property(TEST textures/${name} APPEND PROPERTY ENVIRONMENT
    PIPELINE_RUNNER=$<TARGET_FILE:pipeline_runner>)
endforeach()
