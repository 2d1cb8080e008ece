# The command as a user meets it: one CTest test for each test_*.py.

add_library(failing_disk MODULE failing_disk.c)
target_compile_definitions(failing_disk PRIVATE _DEFAULT_SOURCE)

file(GLOB scripts CONFIGURE_DEPENDS test_*.py)
foreach(script ${scripts})
  get_filename_component(name ${script} NAME_WE)
  string(REPLACE test_ cli/ name ${name})
  add_test(NAME ${name} COMMAND ${Python3_EXECUTABLE} -B ${script})
  set_property(TEST ${name} PROPERTY ENVIRONMENT
    BURIN=$<TARGET_FILE:burin> BURIN_VERSION=${PROJECT_VERSION} GLSLANG=${GLSLANG}
    SPIRV_AS=${SPIRV_AS} SPIRV_DIS=${SPIRV_DIS} SPIRV_VAL=${SPIRV_VAL}
    FAILING_DISK=$<TARGET_FILE:failing_disk> VULKAN_RUNNER=$<TARGET_FILE:vulkan_runner>)
endforeach()

add_test(NAME cli/page_of_passes
  COMMAND ${Python3_EXECUTABLE} -B ${PROJECT_SOURCE_DIR}/gen/passes_to_doc.py --check)
