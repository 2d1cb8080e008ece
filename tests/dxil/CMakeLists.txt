include(../support/python_tests.cmake)

find_path(LLVM_INCLUDE_DIR llvm-c/Core.h HINTS /usr/lib/llvm-14/include REQUIRED)
find_library(LLVM_LIBRARY LLVM-14 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS executor/*.c)
add_executable(burin-run-dxil ${sources})
target_include_directories(burin-run-dxil SYSTEM PRIVATE ${LLVM_INCLUDE_DIR} ${JANSSON_INCLUDE_DIR})
target_link_libraries(burin-run-dxil PRIVATE ${LLVM_LIBRARY} ${JANSSON_LIBRARY} m)
set_target_properties(burin-run-dxil PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
# The sanitizers cannot follow its coroutines, and it has none of burin's code.
target_compile_options(burin-run-dxil PRIVATE -fno-sanitize=all)
target_link_options(burin-run-dxil PRIVATE -fno-sanitize=all)

# dxc.py builds this for Windows. The target only gives the linter its flags.
add_library(dxc_harness OBJECT EXCLUDE_FROM_ALL dxc.c)

file(GLOB tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} test_*.py)
foreach(file ${tests})
  string(REGEX REPLACE "^test_(.*)\\.py$" "dxil/\\1" name ${file})
  add_python_test(${name} ${file})
  set_property(TEST ${name} APPEND PROPERTY ENVIRONMENT
    FILECHECK=${FILECHECK} ASAN_OPTIONS=detect_leaks=0)
endforeach()
