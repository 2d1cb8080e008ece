# The library as a program that embeds it sees it.

find_package(cmocka REQUIRED)
find_package(Threads REQUIRED)

set(examples ${PROJECT_SOURCE_DIR}/examples)
set(shaders ${CMAKE_CURRENT_SOURCE_DIR}/shaders)
compile_shader(small tangle ${shaders}/tangle.comp)
compile_shader(small tangle-lines ${shaders}/tangle.comp -g --target-env vulkan1.3)
compile_shader(small lights ${examples}/lights.frag)
compile_shader(small particles ${examples}/particles.comp --target-env vulkan1.2)
compile_shader(small skinning ${examples}/skinning.vert)
compile_shader(small tint-debug-info ${examples}/tint.frag -gVS)
compile_shader(specialisable specialisable ${shaders}/specialisable.comp)
list(APPEND small ${specialisable})
compile_shader(variants variants ${PROJECT_SOURCE_DIR}/tests/spirv_opt/shaders/variants.frag)
compile_shader(reach reach ${shaders}/reach.frag)
compile_shader(large large ${shaders}/large.comp)
foreach(name addresses geometry layouts narrow subgroups)
  compile_shader(wide ${name} ${PROJECT_SOURCE_DIR}/tests/numeric/shaders/${name}.comp --target-env vulkan1.2)
endforeach()
foreach(name atomics.comp functions.comp integers.comp sampling.frag subgroups.comp)
  compile_shader(rare ${name} ${PROJECT_SOURCE_DIR}/tests/run/opcodes/${name} --target-env vulkan1.2)
endforeach()
compile_shader(pair pair-vertex ${shaders}/pair.glsl -S vert -DVERTEX)
compile_shader(pair pair-fragment ${shaders}/pair.glsl -S frag)
compile_shader(folding folding ${PROJECT_SOURCE_DIR}/tests/run/opcodes/functions.comp "-DOPERANDS=uvec4(987654321u)")

find_program(LOCALEDEF localedef REQUIRED)
add_custom_command(OUTPUT tr_TR/LC_NUMERIC VERBATIM COMMAND ${LOCALEDEF} -i tr_TR -f ISO-8859-9 ./tr_TR)
add_custom_target(api_modules ALL
  DEPENDS ${small} ${variants} ${reach} ${large} ${wide} ${rare} ${pair} ${folding} tr_TR/LC_NUMERIC)
file(GLOB features CONFIGURE_DEPENDS ../modules/binary/*.spv)
file(GLOB cases CONFIGURE_DEPENDS ../passes/*.bir)

add_library(api_harness STATIC harness.c heap.c)
target_include_directories(api_harness PUBLIC ${PROJECT_SOURCE_DIR}/include ${CMOCKA_INCLUDE_DIR})
target_link_libraries(api_harness PUBLIC ${CMOCKA_LIBRARIES})

# The remaining arguments are the modules that the test is given.
function(api_test name library)
  add_executable(api_${name} ${name}.c)
  target_link_libraries(api_${name} PRIVATE api_harness ${library} Threads::Threads m)
  add_test(NAME api/${name} COMMAND api_${name} ${ARGN})
endfunction()

api_test(calls burin_shared ${small} ${large})
api_test(shaders burin_shared ${specialisable} ${variants} ${reach})
api_test(every_call burin_shared ${pair} ${specialisable})
api_test(surroundings burin_shared ${pair} ${specialisable} ${small} ${folding} ${wide})
target_compile_definitions(api_surroundings PRIVATE _GNU_SOURCE)
set_property(TEST api/surroundings PROPERTY ENVIRONMENT LOCPATH=${CMAKE_CURRENT_BINARY_DIR})
api_test(damage burin_shared ${small})
# The text IR allocates too, and only the static library offers it.
api_test(allocation burin_static ${small} ${large})
add_test(NAME api/allocation_in_lowering COMMAND api_allocation --lowering ${wide})
target_include_directories(api_allocation PRIVATE ${PROJECT_SOURCE_DIR}/src)
api_test(starving burin_static ${cases} ${features} ${small} ${wide} ${rare})
target_include_directories(api_starving PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(api_calls PRIVATE BURIN_VERSION="${PROJECT_VERSION}")

add_test(NAME api/symbols COMMAND ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/test_symbols.py)
set_property(TEST api/symbols PROPERTY ENVIRONMENT
  NM=${CMAKE_NM} STATIC=$<TARGET_FILE:burin_static> SHARED=$<TARGET_FILE:burin_shared>)
