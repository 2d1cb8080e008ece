include(../support/python_tests.cmake)

# Compiles each stage that pipelines/NAME.glsl has to NAME.STAGE.spv.
file(GLOB pipelines CONFIGURE_DEPENDS pipelines/*.glsl)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${pipelines})
foreach(source ${pipelines})
  get_filename_component(name ${source} NAME_WE)
  file(STRINGS ${source} macros REGEX "^#ifdef [A-Z]+$")
  list(TRANSFORM macros REPLACE "#ifdef " "")
  list(REMOVE_DUPLICATES macros)
  foreach(macro ${macros})
    string(TOLOWER ${macro} stage)
    set(module ${CMAKE_CURRENT_BINARY_DIR}/${name}.${stage}.spv)
    add_custom_command(OUTPUT ${module} DEPENDS ${source} pipelines/common.h VERBATIM
      COMMAND ${GLSLANG} --quiet --target-env vulkan1.2 -S ${stage} -D${macro} ${source} -o ${module})
    list(APPEND modules ${module})
  endforeach()
endforeach()
add_custom_target(link_modules ALL DEPENDS ${modules})

foreach(name pipelines random command)
  add_python_test(link/${name} test_${name}.py)
  set_property(TEST link/${name} APPEND PROPERTY ENVIRONMENT
    PIPELINE_RUNNER=$<TARGET_FILE:pipeline_runner> LINK_MODULES=${CMAKE_CURRENT_BINARY_DIR})
endforeach()

add_executable(link_api api.c)
target_include_directories(link_api PRIVATE ../api)
target_link_libraries(link_api PRIVATE api_harness burin_shared)
add_test(NAME link/api COMMAND link_api ${modules})
add_python_test(link/moved_uniforms test_moved_uniforms.py)
