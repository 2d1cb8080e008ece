# burin as others take it in: installed, packaged, fetched and cross-built. Little of this runs the
# code of this build, so the sanitizers would add nothing.
if(BURIN_SANITIZE)
  return()
endif()

include(../support/python_tests.cmake)
set(tests package embedded fetch mingw wasi)
if(CMAKE_BUILD_TYPE STREQUAL "Release" AND NOT BURIN_TRAIN)
  list(APPEND tests size)
endif()
foreach(name ${tests})
  add_python_test(install/${name} test_${name}.py)
  set_property(TEST install/${name} APPEND PROPERTY ENVIRONMENT BUILD=${PROJECT_BINARY_DIR})
endforeach()
# Each compiles the library, so they start first.
set_tests_properties(install/fetch install/mingw PROPERTIES COST 100)
set_tests_properties(install/wasi PROPERTIES FIXTURES_REQUIRED npm)

# Built here too, so that the linters know how.
add_executable(install_consumer consumer/optimise.c)
target_link_libraries(install_consumer PRIVATE burin::burin)
