# The WGSL back end: its text, its errors, the command and the library's calls.
include(../support/python_tests.cmake)
add_python_test(wgsl/traps test_traps.py)
add_python_test(wgsl/command test_command.py)
add_executable(wgsl_only_optimises ../install/consumer/optimise.c)
target_link_libraries(wgsl_only_optimises PRIVATE burin_static)
set_property(TEST wgsl/command APPEND PROPERTY ENVIRONMENT
  ONLY_OPTIMISES=$<TARGET_FILE:wgsl_only_optimises>)

foreach(stage vert frag)
  compile_shader(modules pipeline.${stage} ${CMAKE_CURRENT_SOURCE_DIR}/shaders/pipeline.${stage})
endforeach()
add_executable(wgsl_api api.c ${modules})
target_include_directories(wgsl_api PRIVATE ../api)
target_link_libraries(wgsl_api PRIVATE api_harness burin_shared)
add_test(NAME wgsl/api COMMAND wgsl_api ${modules})
