include(../support/python_tests.cmake)

add_executable(burin-machine-soak soak.c $<TARGET_OBJECTS:shader_generator>)
target_include_directories(burin-machine-soak PRIVATE
  ${PROJECT_SOURCE_DIR}/src ${PROJECT_BINARY_DIR}/src ../soak)
target_link_libraries(burin-machine-soak PRIVATE burin_static m)
set_target_properties(burin-machine-soak PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_test(NAME machine/soak COMMAND burin-machine-soak 0 400)

add_python_test(machine/order test_order.py)

file(GLOB modules CONFIGURE_DEPENDS ../modules/binary/*.spv)
add_executable(machine_api api.c)
target_include_directories(machine_api PRIVATE ../api)
target_link_libraries(machine_api PRIVATE api_harness burin_shared)
add_test(NAME machine/api COMMAND machine_api ${modules})

find_library(CMOCKA cmocka REQUIRED)
add_executable(machine_check check.c)
target_include_directories(machine_check PRIVATE ${PROJECT_SOURCE_DIR}/src ${PROJECT_BINARY_DIR}/src)
target_link_libraries(machine_check PRIVATE burin_static ${CMOCKA} m)
add_test(NAME machine/check COMMAND machine_check)

foreach(name accesses code command fixed_functions mesh minimal targets verify)
  add_python_test(machine/${name} test_${name}.py)
endforeach()
set_property(TEST machine/minimal machine/targets APPEND PROPERTY ENVIRONMENT
  LINK_MODULES=${CMAKE_CURRENT_BINARY_DIR}/../link)
