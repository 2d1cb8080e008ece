# A user's project. It fetches burin from REPOSITORY if that is given, and otherwise finds it.
cmake_minimum_required(VERSION 3.21)
project(consumer C)

if(REPOSITORY)
  include(FetchContent)
  set(BURIN_COMMAND ON)
  FetchContent_Declare(burin GIT_REPOSITORY ${REPOSITORY} GIT_TAG main)
  FetchContent_MakeAvailable(burin)
else()
  find_package(burin 0.1 REQUIRED)
endif()

add_executable(optimise optimise.c)
target_link_libraries(optimise PRIVATE burin::burin)
add_executable(optimise_static optimise.c)
target_link_libraries(optimise_static PRIVATE burin::static)

# The test puts the shaders beside this file.
add_custom_command(OUTPUT compiled.spv DEPENDS tint.frag
  COMMAND $ENV{GLSLANG} -V --quiet ${CMAKE_CURRENT_SOURCE_DIR}/tint.frag -o compiled.spv)
burin_add_shaders(optimise FLAGS ${SHADER_FLAGS} OUTPUT_VARIABLE outputs
  SHADERS "a shader.spv" compiled.spv)
burin_add_shaders(optimise LINK FLAGS --state=state.json DEPENDS state.json OUTPUT_DIRECTORY linked
  SHADERS pair.vert.spv pair.frag.spv)
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/outputs.txt "${outputs}")
