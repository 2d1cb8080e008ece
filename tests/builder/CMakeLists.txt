# The builder, the visitor and the other helpers that passes are written with.
find_library(CMOCKA cmocka REQUIRED)

foreach(name builder helpers)
  add_executable(test_${name} test_${name}.c fixture.c)
  target_include_directories(test_${name} PRIVATE ${PROJECT_SOURCE_DIR}/src ${PROJECT_BINARY_DIR}/src)
  target_link_libraries(test_${name} PRIVATE burin_static ${CMOCKA} m)
  add_test(NAME builder/${name} COMMAND test_${name})
endforeach()
