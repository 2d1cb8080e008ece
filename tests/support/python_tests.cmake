# add_python_test(NAME FILE [unittest arguments]) runs a unittest file of the current folder, with
# the tools named in the environment as tools.py expects.
include_guard()

function(add_python_test name file)
  add_test(NAME ${name} COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/${file} ${ARGN})
  set_property(TEST ${name} APPEND PROPERTY ENVIRONMENT
    BURIN=$<TARGET_FILE:burin> VULKAN_RUNNER=$<TARGET_FILE:vulkan_runner> GLSLANG=${GLSLANG}
    SPIRV_AS=${SPIRV_AS} SPIRV_DIS=${SPIRV_DIS} SPIRV_VAL=${SPIRV_VAL})
  # These start thousands of runs, and the search for leaks takes a third of each. The tests in C
  # find those of the library, and the other suites those of the commands.
  if(name MATCHES "^(passes|random|rules|run|debug)/")
    set_property(TEST ${name} APPEND PROPERTY ENVIRONMENT ASAN_OPTIONS=detect_leaks=0)
  endif()
endfunction()
