include(../support/python_tests.cmake)
find_package(Vulkan REQUIRED)

add_executable(vulkan_runner device.c draw.c gallery.c runner.c)
add_executable(pipeline_runner device.c draw.c pipeline_runner.c)
foreach(runner vulkan_runner pipeline_runner)
  target_link_libraries(${runner} PRIVATE Vulkan::Vulkan)
  if(BURIN_SANITIZE)
    # The driver leaks, and none of burin runs in this process.
    target_compile_options(${runner} PRIVATE -fno-sanitize=all)
    target_link_options(${runner} PRIVATE -fno-sanitize=all)
  endif()
endforeach()

add_python_test(run/shaders test_shaders.py)
add_python_test(run/debug_info test_debug_info.py)
add_python_test(run/lowering test_lowering.py)
add_python_test(run/opcodes test_opcodes.py)
add_python_test(run/formulas test_formulas.py)
