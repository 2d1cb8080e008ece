include(../support/python_tests.cmake)
find_library(CMOCKA cmocka REQUIRED)

foreach(name errors golden large syntax)
  add_python_test(text/${name} test_${name}.py)
  set_property(TEST text/${name} APPEND PROPERTY ENVIRONMENT
    PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/support)
endforeach()

foreach(name decimal robustness)
  add_executable(test_text_${name} test_${name}.c)
  target_include_directories(test_text_${name} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(test_text_${name} PRIVATE burin_static ${CMOCKA} m)
  add_test(NAME text/${name} COMMAND test_text_${name} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
endforeach()
