include(../support/python_tests.cmake)
find_package(Vulkan REQUIRED)

add_executable(vulkan_runner device.c runner.c)
target_link_libraries(vulkan_runner PRIVATE Vulkan::Vulkan)
if(BURIN_SANITIZE)
  # The driver leaks, and none of burin runs in this process.
  target_compile_options(vulkan_runner PRIVATE -fno-sanitize=all)
  target_link_options(vulkan_runner PRIVATE -fno-sanitize=all)
endif()

add_python_test(run/shaders test_shaders.py)
add_python_test(run/debug_info test_debug_info.py)
