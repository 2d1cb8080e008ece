find_package(Threads REQUIRED)
find_package(PNG REQUIRED)
find_path(JANSSON_INCLUDE_DIR jansson.h REQUIRED)
find_library(JANSSON_LIBRARY jansson REQUIRED)

# All but main(), so that burin-spirv-opt can take what it needs.
file(GLOB sources CONFIGURE_DEPENDS *.c)
list(REMOVE_ITEM sources ${CMAKE_CURRENT_SOURCE_DIR}/main.c)
add_library(burin_cli STATIC ${sources})
target_include_directories(burin_cli PUBLIC ${PROJECT_SOURCE_DIR}/src INTERFACE .)
target_include_directories(burin_cli SYSTEM PUBLIC ${JANSSON_INCLUDE_DIR})
target_link_libraries(burin_cli PUBLIC burin_static Threads::Threads PNG::PNG ${JANSSON_LIBRARY})
# Only this file sees more than C11, so a POSIX call anywhere else fails to compile on Linux too.
set_source_files_properties(platform_posix.c PROPERTIES COMPILE_DEFINITIONS _DEFAULT_SOURCE)
# Windows gives each thread 1 MB of stack unless the program asks for more.
if(MSVC)
  target_compile_options(burin_cli PUBLIC $<$<C_COMPILER_ID:MSVC>:/experimental:c11atomics>)
  target_link_options(burin_cli INTERFACE /STACK:8388608)
elseif(MINGW)
  target_link_options(burin_cli INTERFACE LINKER:--stack,8388608)
endif()
include(page/embed.cmake)

add_executable(burin main.c)
target_link_libraries(burin PRIVATE burin_cli)
set_target_properties(burin PROPERTIES
  EXPORT_NAME command RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_executable(burin::command ALIAS burin)
