# The Vulkan layer: over a mock driver, which sees what reaches it, and over lavapipe.
include(../support/python_tests.cmake)
find_program(XVFB Xvfb REQUIRED)
find_program(VKCUBE vkcube REQUIRED)

compile_shader(module lights ${PROJECT_SOURCE_DIR}/examples/lights.frag)
add_executable(layer_calls calls.c mock.c ${module})
target_include_directories(layer_calls PRIVATE ../api ${PROJECT_SOURCE_DIR}/tools/layer)
target_include_directories(layer_calls SYSTEM PRIVATE ${BURIN_VULKAN_HEADERS})
target_compile_definitions(layer_calls PRIVATE _DEFAULT_SOURCE LAYER="$<TARGET_FILE:burin_layer>")
target_link_libraries(layer_calls PRIVATE api_harness burin_shared ${CMAKE_DL_LIBS})
add_dependencies(layer_calls burin_layer)
add_test(NAME layer/calls COMMAND layer_calls ${module})

# An application that was built without ASan must load its runtime first.
set(preload)
if(BURIN_SANITIZE)
  execute_process(COMMAND ${CMAKE_C_COMPILER} -print-file-name=libasan.so
    OUTPUT_VARIABLE preload OUTPUT_STRIP_TRAILING_WHITESPACE)
endif()
add_python_test(layer/applications test_applications.py)
set_property(TEST layer/applications APPEND PROPERTY ENVIRONMENT
  LAYER_FOLDER=${PROJECT_BINARY_DIR}/layer PRELOAD=${preload} XVFB=${XVFB} VKCUBE=${VKCUBE})
