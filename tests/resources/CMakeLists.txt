# Reflection, the binding map, clip space and robust access, as users meet them.
include(../support/python_tests.cmake)
find_program(SPIRV_CROSS spirv-cross REQUIRED)
find_program(SPIRV_OPT spirv-opt REQUIRED)

foreach(name reflect bindings clip robust drop_in)
  add_python_test(resources/${name} test_${name}.py)
  set_property(TEST resources/${name} APPEND PROPERTY ENVIRONMENT SPIRV_CROSS=${SPIRV_CROSS}
    DROP_IN=$<TARGET_FILE:burin-spirv-opt> SPIRV_OPT=${SPIRV_OPT})
endforeach()

foreach(stage vert frag)
  compile_shader(modules mesh.${stage} ${CMAKE_CURRENT_SOURCE_DIR}/shaders/mesh.${stage})
endforeach()
add_executable(resources_api api.c ${modules})
target_include_directories(resources_api PRIVATE ../api)
target_link_libraries(resources_api PRIVATE api_harness burin_shared)
add_test(NAME resources/api COMMAND resources_api ${modules})
