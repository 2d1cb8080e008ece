include(../support/python_tests.cmake)
find_library(CMOCKA cmocka REQUIRED)
find_package(Vulkan REQUIRED)

# The driver leaks. Under the sanitizers, formats/verify runs the same code of the library.
if(NOT BURIN_SANITIZE)
  add_executable(formats_lavapipe attachments.c attributes.c harness.c images.c ../run/device.c ../fold/host.c)
  target_include_directories(formats_lavapipe PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(formats_lavapipe PRIVATE burin_static Vulkan::Vulkan ${CMOCKA} m)
  add_test(NAME formats/lavapipe COMMAND formats_lavapipe)
  set_tests_properties(formats/lavapipe PROPERTIES ENVIRONMENT MESA_SHADER_CACHE_DISABLE=true)
endif()

add_python_test(formats/verify test_verify.py)
