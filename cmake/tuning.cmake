# How a release build compiles and links the libraries. Every source file gets the same flags.

if(BURIN_SANITIZE OR NOT (CMAKE_BUILD_TYPE MATCHES "Rel" OR burin_optimises_itself) OR MSVC)
  return()
endif()

if(CMAKE_C_COMPILER_ID STREQUAL "GNU" AND NOT CMAKE_BUILD_TYPE STREQUAL "MinSizeRel")
  # The passes' loops run a few times each, so the copies and padding of -O3 only take up room.
  set(tuned -O2 -fno-semantic-interposition -fno-align-jumps -fno-align-labels -fno-align-loops)
  target_compile_options(burin_objects PRIVATE ${tuned} -fno-align-functions)
endif()

if(NOT CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF" OR NOT TARGET burin_shared)
  return()
endif()

# Every byte of the archive's code ends up in other people's programs. With a section for each
# function, their linkers can drop what nothing calls. Debuggers need no unwind tables under -g.
target_compile_options(burin_objects PRIVATE
  -ffunction-sections -fdata-sections -fno-asynchronous-unwind-tables)
target_link_options(burin_shared PRIVATE LINKER:--gc-sections)

# The tables hold thousands of pointers, whose relocations take 24 bytes each unless packed.
include(CheckCSourceCompiles)
set(CMAKE_REQUIRED_LINK_OPTIONS LINKER:-z,pack-relative-relocs,--fatal-warnings)
check_c_source_compiles("#include <features.h>
  int main(void) { _Static_assert(__GLIBC_PREREQ(2, 36), \"\"); }" BURIN_CAN_PACK_RELOCATIONS)
if(BURIN_CAN_PACK_RELOCATIONS)
  target_link_options(burin_shared PRIVATE LINKER:-z,pack-relative-relocs)
endif()

if(NOT BURIN_LTO OR NOT CMAKE_BUILD_TYPE MATCHES "^Rel" OR NOT CMAKE_C_COMPILER_ID STREQUAL "GNU")
  return()
endif()

# The shared library is optimised as one program. Its passes are made of many small functions, and
# inlining far more of them than GCC does by default recovers most of what a profile would gain.
# That would make the archive's code half as large again, and GCC's bytecode would stop a link under
# any other version of GCC, so the shared library has objects of its own.
set(whole_program -flto=auto -fno-plt -fipa-cp-clone
  --param=max-inline-insns-auto=120 --param=max-inline-insns-single=200
  --param=inline-min-speedup=15 --param=inline-heuristics-hint-percent=600
  --param=inline-unit-growth=200)
set_target_properties(burin_shared PROPERTIES
  SOURCES "${sources};${generated}" EXPORT_COMPILE_COMMANDS OFF)
add_dependencies(burin_shared burin_generated)
foreach(property INCLUDE_DIRECTORIES COMPILE_DEFINITIONS)
  set_property(TARGET burin_shared APPEND PROPERTY
    ${property} $<TARGET_PROPERTY:burin_objects,${property}>)
endforeach()
target_compile_options(burin_shared PRIVATE ${tuned} ${whole_program})
target_link_options(burin_shared PRIVATE -ffp-contract=off ${tuned} ${whole_program})

if(BURIN_TRAIN)
  include(${CMAKE_CURRENT_LIST_DIR}/training/use_profile.cmake)
endif()
