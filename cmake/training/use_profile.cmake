# Profile-guided optimisation: the library is compiled with the branch counts of a training run.

set(counts ${CMAKE_CURRENT_BINARY_DIR}/counts)
set(trained ${counts}/complete)

# Sets `result` to the flags that say where a source's counts are.
function(burin_name_counts source result)
  file(RELATIVE_PATH path ${PROJECT_SOURCE_DIR}/src ${source})
  string(MAKE_C_IDENTIFIER ${path} name)
  set(${result} -dumpbase ${counts}/${name} PARENT_SCOPE)
endfunction()

add_subdirectory(${CMAKE_CURRENT_LIST_DIR} training)
add_dependencies(burin_objects burin_training)
add_dependencies(burin_shared burin_training)
foreach(source ${sources})
  burin_name_counts(${source} name)
  # What our few shaders never reach may still be common. A file of tables has no counts.
  set_property(SOURCE ${source} APPEND PROPERTY COMPILE_OPTIONS
    -fprofile-use -fprofile-partial-training -Wno-missing-profile ${name})
  set_property(SOURCE ${source} PROPERTY OBJECT_DEPENDS ${trained})
endforeach()
