# How a release build compiles and links the library. Every source file gets the same flags.

if(BURIN_SANITIZE OR NOT (CMAKE_BUILD_TYPE MATCHES "Rel" OR burin_optimises_itself) OR MSVC)
  return()
endif()

if(CMAKE_C_COMPILER_ID STREQUAL "GNU" AND NOT CMAKE_BUILD_TYPE STREQUAL "MinSizeRel")
  # The passes' loops run a few times each, so the copies and padding of -O3 only take up room.
  set(tuned -O2 -fno-align-jumps -fno-align-labels -fno-align-loops)
  target_compile_options(burin_objects PRIVATE ${tuned})
endif()

if(NOT CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF" OR NOT TARGET burin_shared)
  return()
endif()

# With a section for each function, a linker can drop the functions that nothing calls.
target_compile_options(burin_objects PRIVATE -ffunction-sections -fdata-sections)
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

# The passes are made of many small functions, more than GCC inlines by default.
set(inlining --param=max-inline-insns-auto=120 --param=inline-unit-growth=150)
list(APPEND tuned -fno-semantic-interposition -fno-plt ${inlining})
target_compile_options(burin_objects PRIVATE -flto -ffat-lto-objects ${tuned})
target_link_options(burin_shared PRIVATE -flto=auto -ffp-contract=off ${tuned})
# GCC's bytecode stops the link under any other version of GCC, so the objects carry machine code
# too, and the archive keeps only that.
list(PREPEND CMAKE_C_ARCHIVE_FINISH "${CMAKE_OBJCOPY} -R .gnu.lto_* -R .gnu.debuglto_* <TARGET>")

if(BURIN_TRAIN)
  include(${CMAKE_CURRENT_LIST_DIR}/training/use_profile.cmake)
endif()
