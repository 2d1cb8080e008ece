# The public IR interface and the binary form, as a back end meets them.
include(../support/python_tests.cmake)

set(here ${CMAKE_CURRENT_SOURCE_DIR})
file(GLOB modules CONFIGURE_DEPENDS ../modules/binary/*.spv)

# The remaining arguments are the files that the test is given.
function(ir_test name)
  add_executable(ir_${name} ${name}.c)
  target_link_libraries(ir_${name} PRIVATE ir_helpers)
  add_test(NAME ir/${name} COMMAND ir_${name} ${ARGN})
endfunction()

find_package(cmocka REQUIRED)
add_library(ir_helpers STATIC helpers.c squares.c)
target_include_directories(ir_helpers PUBLIC ${CMOCKA_INCLUDE_DIR})
target_link_libraries(ir_helpers PUBLIC burin_shared ${CMOCKA_LIBRARIES})

ir_test(building)
ir_test(analyses)
ir_test(editing)
ir_test(driving)
ir_test(operations)
ir_test(allocation ${here}/format-1.bin)
ir_test(misuse ${here}/format-1.bin)
ir_test(binary ${here}/format-1.bin ${here}/../text/format-1.bir ${modules})
add_python_test(ir/command test_command.py)
add_python_test(ir/names test_names.py)
add_python_test(ir/row_order test_row_order.py)
