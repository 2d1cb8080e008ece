# Finds the tools that the tests share, and adds every folder of tests. A missing tool stops the
# configuration: `make test` installs them, and -DBURIN_TESTS=OFF builds without them.

find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)
find_program(FILECHECK NAMES FileCheck-14 FileCheck REQUIRED)
find_program(GLSLANG NAMES glslangValidator glslang REQUIRED)
find_program(SPIRV_VAL spirv-val REQUIRED)
find_program(SPIRV_AS spirv-as REQUIRED)
find_program(SPIRV_DIS spirv-dis REQUIRED)

# Compiles `source` with the remaining arguments, and appends the module's path to `list`.
function(compile_shader list name source)
  set(module ${CMAKE_CURRENT_BINARY_DIR}/${name}.spv)
  add_custom_command(OUTPUT ${module} DEPENDS ${source} VERBATIM
    COMMAND ${GLSLANG} -V --quiet ${ARGN} ${source} -o ${module})
  set(${list} ${${list}} ${module} PARENT_SCOPE)
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite ${suites})
  get_filename_component(folder ${suite} DIRECTORY)
  add_subdirectory(${folder})
endforeach()
