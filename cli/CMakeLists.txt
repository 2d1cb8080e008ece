find_package(Threads REQUIRED)
find_package(PNG REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(burin ${sources})
target_include_directories(burin PRIVATE ${PROJECT_SOURCE_DIR}/src)
# POSIX with the common extensions, for the file type in a directory entry.
target_compile_definitions(burin PRIVATE _DEFAULT_SOURCE)
target_link_libraries(burin PRIVATE burin_static Threads::Threads PNG::PNG PkgConfig::JANSSON)
set_target_properties(burin PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
