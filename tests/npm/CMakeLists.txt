# The npm package and the example page. The sanitizers cannot see into WebAssembly.
if(BURIN_SANITIZE)
  return()
endif()

find_program(NODE node REQUIRED)
find_program(CHROMIUM NAMES chromium chromium-browser google-chrome REQUIRED)

add_test(NAME npm/build COMMAND ${PROJECT_SOURCE_DIR}/scripts/build-npm ${PROJECT_BINARY_DIR}/npm)
set_tests_properties(npm/build PROPERTIES FIXTURES_SETUP npm COST 100 ENVIRONMENT JOBS=1)

set(environment TARBALL=${PROJECT_BINARY_DIR}/npm/burin.tgz BURIN=$<TARGET_FILE:burin>
  GLSLANG=${GLSLANG} CHROMIUM=${CHROMIUM})
foreach(name node browser)
  add_test(NAME npm/${name} COMMAND ${NODE} ${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.js)
  set_tests_properties(npm/${name} PROPERTIES FIXTURES_REQUIRED npm ENVIRONMENT "${environment}")
endforeach()

# Built here too, so that the linters know how.
add_library(npm_omitted OBJECT ${PROJECT_SOURCE_DIR}/tools/npm/omitted.c)
target_link_libraries(npm_omitted PRIVATE burin_objects)
