# SPIRV-Tools' C++ class over burin, under the name of SPIRV-Tools' own library. It is built only
# where Khronos's header and a C++ compiler are found.
find_path(BURIN_SPIRV_TOOLS_INCLUDE spirv-tools/optimizer.hpp
  DOC "The folder that holds SPIRV-Tools' headers, for the C++ class")
include(CheckLanguage)
# check_language() remembers a failure, but a compiler may have been installed since.
if(NOT CMAKE_CXX_COMPILER)
  unset(CMAKE_CXX_COMPILER CACHE)
endif()
check_language(CXX)
if(NOT BURIN_SPIRV_TOOLS_INCLUDE OR NOT CMAKE_CXX_COMPILER)
  message(STATUS "No spirv-tools/optimizer.hpp or no C++ compiler, so spvtools::Optimizer is not built")
  return()
endif()
enable_language(CXX)

add_library(burin_compat_objects OBJECT
  optimizer.cpp passes.cpp preserve_interface.cpp binary.cpp ../spirv-opt/optimizer.c)
target_include_directories(burin_compat_objects PRIVATE ../spirv-opt)
target_include_directories(burin_compat_objects SYSTEM PRIVATE ${BURIN_SPIRV_TOOLS_INCLUDE})
target_link_libraries(burin_compat_objects PRIVATE burin_plan)
set_target_properties(burin_compat_objects PROPERTIES POSITION_INDEPENDENT_CODE ON
  CXX_STANDARD 17 CXX_STANDARD_REQUIRED ON CXX_EXTENSIONS OFF VISIBILITY_INLINES_HIDDEN ON)
set_source_files_properties(binary.cpp PROPERTIES COMPILE_OPTIONS
  $<$<NOT:$<BOOL:${MSVC}>>:-fvisibility=hidden>)

file(STRINGS ${BURIN_SPIRV_TOOLS_INCLUDE}/spirv-tools/optimizer.hpp overload
  REGEX "RegisterSizePasses\\(bool")
if(overload)
  target_compile_definitions(burin_compat_objects PRIVATE BURIN_HEADER_HAS_OVERLOADS)
endif()

set(objects $<TARGET_OBJECTS:burin_compat_objects> $<TARGET_OBJECTS:burin_plan>)
add_library(burin_compat SHARED ${objects})
target_link_libraries(burin_compat PRIVATE burin_static)
burin_keep_library_private(burin_compat)

# One archive, so that it can take the place of SPIRV-Tools' on a link line.
add_library(burin_compat_static STATIC ${objects} $<TARGET_OBJECTS:burin_objects>)
if(UNIX)
  target_link_libraries(burin_compat_static INTERFACE m)
endif()

set_target_properties(burin_compat burin_compat_static PROPERTIES
  OUTPUT_NAME SPIRV-Tools-opt LINKER_LANGUAGE CXX
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/compat
  ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/compat)

# Only on request, since nothing else needs the C++ runtime, and where no program finds it by accident.
if(BURIN_INSTALL)
  install(TARGETS burin_compat burin_compat_static DESTINATION ${CMAKE_INSTALL_LIBDIR}/burin/compat
    COMPONENT compat EXCLUDE_FROM_ALL)
endif()
