# A copy of the library that counts its branches, and a run of it on our own shaders. GCC then lays
# the real one out by those counts. This is a folder so that the sources can have other flags here.
find_program(GLSLANG NAMES glslangValidator glslang REQUIRED)

add_library(burin_counting MODULE ${sources} ${generated})
add_dependencies(burin_counting burin_generated)
set_target_properties(burin_counting PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
target_include_directories(burin_counting PRIVATE
  $<TARGET_PROPERTY:burin_objects,INCLUDE_DIRECTORIES>)
target_compile_definitions(burin_counting PRIVATE BURIN_VERSION="")
target_link_libraries(burin_counting PRIVATE m)
target_link_options(burin_counting PRIVATE -fprofile-generate)

# The generated files are tables and decision trees, and get no profile.
set_source_files_properties(${generated} PROPERTIES COMPILE_OPTIONS -O0)
foreach(source ${sources})
  burin_name_counts(${source} name)
  set_property(SOURCE ${source} PROPERTY COMPILE_OPTIONS ${tuned} -fprofile-generate ${name})
endforeach()

set(root ${PROJECT_SOURCE_DIR})
file(GLOB shaders CONFIGURE_DEPENDS ${root}/examples/*.* ${root}/tests/back_end/kernels/*.comp
  ${root}/tests/run/shaders/*.comp ${root}/tests/run/shaders/*.frag ${root}/tests/modules/binary/*.spv)
add_custom_command(OUTPUT ${trained}
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${counts}
  COMMAND Python3::Interpreter -B ${gen}/train.py $<TARGET_FILE:burin_counting> ${GLSLANG} ${shaders}
  COMMAND ${CMAKE_COMMAND} -E touch ${trained}
  DEPENDS burin_counting ${gen}/train.py ${shaders}
  VERBATIM)
add_custom_target(burin_training DEPENDS ${trained})
