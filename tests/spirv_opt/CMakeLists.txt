# burin-spirv-opt beside the real spirv-opt, and the library of spvOptimizer calls.
include(../support/python_tests.cmake)
find_program(SPIRV_OPT spirv-opt REQUIRED)

foreach(name same conversions command mapped numbers variants)
  add_python_test(spirv_opt/${name} test_${name}.py)
  set_property(TEST spirv_opt/${name} APPEND PROPERTY ENVIRONMENT
    DROP_IN=$<TARGET_FILE:burin-spirv-opt> SPIRV_OPT=${SPIRV_OPT})
endforeach()

set(module ${CMAKE_CURRENT_BINARY_DIR}/interface.spv)
add_custom_command(OUTPUT ${module} DEPENDS shaders/interface.frag VERBATIM
  COMMAND ${GLSLANG} --quiet --target-env vulkan1.1
          ${CMAKE_CURRENT_SOURCE_DIR}/shaders/interface.frag -o ${module})
add_executable(spirv_opt_calls calls.c ${module})
target_include_directories(spirv_opt_calls PRIVATE ../api)
target_link_libraries(spirv_opt_calls PRIVATE api_harness burin_optimizer burin_shared)
add_test(NAME spirv_opt/calls COMMAND spirv_opt_calls ${module})

add_executable(spirv_opt_allocation allocation.c ${PROJECT_SOURCE_DIR}/tools/spirv-opt/optimizer.c
  ${PROJECT_SOURCE_DIR}/tools/spirv-opt/binary.c)
add_dependencies(spirv_opt_allocation spirv_opt_calls)
target_include_directories(spirv_opt_allocation PRIVATE ../api)
target_link_libraries(spirv_opt_allocation PRIVATE api_harness burin_plan burin_static)
target_link_options(spirv_opt_allocation PRIVATE LINKER:--wrap=malloc,--wrap=calloc,--wrap=free)
add_test(NAME spirv_opt/allocation COMMAND spirv_opt_allocation ${module})
