find_library(CMOCKA cmocka REQUIRED)

foreach(name cases floats ieee integers)
  add_executable(test_fold_${name} test_${name}.c host.c)
  target_include_directories(test_fold_${name} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  # The oracle changes the rounding mode.
  target_compile_options(test_fold_${name} PRIVATE -frounding-math)
  target_link_libraries(test_fold_${name} PRIVATE burin_static ${CMOCKA} m)
  add_test(NAME fold/${name} COMMAND test_fold_${name} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
endforeach()

add_test(NAME fold/generator
  COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/test_generator.py)
