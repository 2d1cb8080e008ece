# The C++ class in both forms, linked with SPIRV-Tools' own core library as its users are.
if(NOT TARGET burin_compat)
  message(FATAL_ERROR "The tests need spirv-tools/optimizer.hpp and a C++ compiler")
endif()
enable_language(CXX)
find_package(cmocka REQUIRED)
find_library(SPIRV_TOOLS_CORE SPIRV-Tools HINTS ${BURIN_SPIRV_TOOLS_INCLUDE}/../lib REQUIRED)

set(module ${CMAKE_CURRENT_BINARY_DIR}/interface.spv)
set(source ${PROJECT_SOURCE_DIR}/tests/spirv_opt/shaders/interface.frag)
add_custom_command(OUTPUT ${module} DEPENDS ${source} VERBATIM
  COMMAND ${GLSLANG} --quiet --target-env vulkan1.1 ${source} -o ${module})

add_library(compat_class OBJECT class.cpp ${module})
target_include_directories(compat_class SYSTEM PRIVATE ${BURIN_SPIRV_TOOLS_INCLUDE})
target_include_directories(compat_class PRIVATE ${PROJECT_SOURCE_DIR}/tools/compat)
target_compile_features(compat_class PRIVATE cxx_std_17)
foreach(library burin_compat burin_compat_static)
  add_executable(${library}_test $<TARGET_OBJECTS:compat_class>)
  target_link_libraries(${library}_test PRIVATE ${library} ${SPIRV_TOOLS_CORE} ${CMOCKA_LIBRARIES})
  add_test(NAME compat/${library} COMMAND ${library}_test ${module})
endforeach()

add_executable(compat_link_order link_order.cpp)
target_include_directories(compat_link_order SYSTEM PRIVATE ${BURIN_SPIRV_TOOLS_INCLUDE})
target_compile_features(compat_link_order PRIVATE cxx_std_17)
target_link_libraries(compat_link_order PRIVATE ${SPIRV_TOOLS_CORE} burin_compat)
add_test(NAME compat/link_order COMMAND compat_link_order)

add_test(NAME compat/symbols COMMAND Python3::Interpreter -B
  ${CMAKE_CURRENT_SOURCE_DIR}/test_symbols.py)
set_property(TEST compat/symbols PROPERTY ENVIRONMENT
  COMPAT=$<TARGET_FILE:burin_compat> SPIRV_TOOLS_INCLUDE=${BURIN_SPIRV_TOOLS_INCLUDE})
