find_package(Threads REQUIRED)
find_package(PNG REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)

# All but main(), so that burin-spirv-opt can take what it needs.
file(GLOB sources CONFIGURE_DEPENDS *.c)
list(REMOVE_ITEM sources ${CMAKE_CURRENT_SOURCE_DIR}/main.c)
add_library(burin_cli STATIC ${sources})
target_include_directories(burin_cli PUBLIC ${PROJECT_SOURCE_DIR}/src INTERFACE .)
# POSIX with the common extensions, for the file type in a directory entry.
target_compile_definitions(burin_cli PUBLIC _DEFAULT_SOURCE)
target_link_libraries(burin_cli PUBLIC burin_static Threads::Threads PNG::PNG PkgConfig::JANSSON)
include(page/embed.cmake)

add_executable(burin main.c)
target_link_libraries(burin PRIVATE burin_cli)
set_target_properties(burin PROPERTIES
  EXPORT_NAME command RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_executable(burin::command ALIAS burin)
