# With BURIN_FUZZ the fuzzers run under libFuzzer, for `make fuzz`. Otherwise each is a test, which
# tries a fixed set of mutants.
find_program(GLSLANG NAMES glslangValidator glslang REQUIRED)

add_library(fuzz_shared STATIC fast_paths.c judge.c tokens.c)
target_link_libraries(fuzz_shared PUBLIC burin_cli)
target_compile_definitions(fuzz_shared PUBLIC _DEFAULT_SOURCE)

foreach(name spirv text binary settings)
  add_executable(fuzz_${name} ${name}.c)
  target_link_libraries(fuzz_${name} PRIVATE fuzz_shared)
  if(BURIN_FUZZ)
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  endif()
endforeach()

foreach(stage vert frag comp)
  set(source ${CMAKE_CURRENT_SOURCE_DIR}/shaders/settings.${stage})
  add_custom_command(OUTPUT ${stage}.h DEPENDS ${source} VERBATIM
    COMMAND ${GLSLANG} -V --quiet --target-env vulkan1.2 --vn ${stage} ${source} -o ${stage}.h)
  target_sources(fuzz_settings PRIVATE ${stage}.h)
endforeach()
target_include_directories(fuzz_settings SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

if(BURIN_FUZZ)
  add_custom_target(fuzzers DEPENDS burin fuzz_spirv fuzz_text fuzz_binary fuzz_settings)
  return()
endif()

include(../support/python_tests.cmake)
target_sources(fuzz_shared PRIVATE replay.c)
add_python_test(fuzz/findings test_findings.py)
set(seeds ${CMAKE_CURRENT_BINARY_DIR}/seeds)
add_python_test(fuzz/seeds seeds.py ${seeds})
set_property(TEST fuzz/seeds PROPERTY FIXTURES_SETUP fuzz_seeds)

function(fuzz_test name mutants_per_seed)
  add_test(NAME fuzz/${name} COMMAND fuzz_${name} ${mutants_per_seed} ${seeds}/${name})
  set_property(TEST fuzz/${name} PROPERTY FIXTURES_REQUIRED fuzz_seeds)
endfunction()

fuzz_test(spirv 40)
fuzz_test(text 10)
fuzz_test(binary 40)
fuzz_test(settings 100)
