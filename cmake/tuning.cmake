# How a release compiles each of the library's `sources`. Only what -O runs is worth -O3 and
# link-time optimisation; compiled so, the rest would take the library past 1.5 MB.

if(BURIN_SANITIZE OR NOT (CMAKE_BUILD_TYPE MATCHES "Rel" OR burin_optimises_itself) OR MSVC)
  return()
endif()

# Sets `result` to the sources whose path below src/ matches one of the patterns.
function(burin_pick_sources result)
  list(JOIN ARGN "|" pattern)
  set(picked)
  foreach(source ${sources})
    file(RELATIVE_PATH path ${CMAKE_CURRENT_SOURCE_DIR} ${source})
    if(path MATCHES "^(${pattern})")
      list(APPEND picked ${source})
    endif()
  endforeach()
  set(${result} ${picked} PARENT_SCOPE)
endfunction()

burin_pick_sources(hot analysis/ ir/ passes/opt/ formats/spirv/ support/
  "lower/(copies|exits)[.]" "pipeline/(context|manager|optimise|registry|shader)[.]")
# Each of these takes under 0.01% of the instructions that -O runs on real shaders.
burin_pick_sources(not_in_o
  "algebra/(div_by_constant|fold_by_range|high_products)[.]"
  "arith/transcendental[.]"
  "analysis/(address|divergence|flow|liveness|source|summary|variance)[.]"
  "ir/(admit|buffers|capabilities|foreign|formats|indices|op_index|registers|unfold|validate)[.]"
  "opt/(constant_buffer|hoist_invariants|infer_access|opt_discard|placement|settings)[.]"
  "opt/(find_array_copies|large_constants|propagate_invariant|strip_debug)[.]"
  "opt/(shrink_stores|split_blocks|trim_arrays|vectorize_alu|vectorize_memory)[.]"
  "spirv/encoding[.]" "support/(decimal|sort)[.]")
list(REMOVE_ITEM hot ${not_in_o})
# Someone waits for these too, but small gains in them are not worth much code.
burin_pick_sources(warm binary/read "ir/(admit|op_index|validate)[.]" interp/ verify/ link/ pipeline/link
  "binary/write[.]" "widths/widths[.]" "opt/placement[.]" "api/module[.]"
  "lower/(scalarize_alu|scalarize_constants|scalarize_phis|site)[.]" "driver/(aggregates|check|fold_offsets)[.]")
set(cold ${sources})
list(REMOVE_ITEM cold ${hot} ${warm})
list(APPEND hot ${CMAKE_CURRENT_BINARY_DIR}/rules_generated.c)
list(APPEND cold ${CMAKE_CURRENT_BINARY_DIR}/meanings_generated.c)

if(NOT CMAKE_BUILD_TYPE STREQUAL "MinSizeRel")
  set_source_files_properties(${warm} PROPERTIES COMPILE_OPTIONS -O2)
  set_source_files_properties(${cold} PROPERTIES COMPILE_OPTIONS -Os)
endif()

if(NOT CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF" OR NOT TARGET burin_shared)
  return()
endif()

# What no public call reaches is dropped.
target_compile_options(burin_objects PRIVATE -ffunction-sections -fdata-sections)
target_link_options(burin_shared PRIVATE LINKER:--gc-sections)

# Profilers need to unwind through -O. For the rest, a build with -g keeps the tables for debuggers.
set_property(SOURCE ${warm} ${cold} APPEND PROPERTY COMPILE_OPTIONS -fno-asynchronous-unwind-tables)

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
set(inlining --param=max-inline-insns-auto=60 --param=inline-unit-growth=90)
# Their loops run a few times each, so copies of them and padding only take room.
set(tuned -fno-semantic-interposition ${inlining} -fno-unswitch-loops -fno-split-loops
  -fno-split-paths -fno-unroll-loops -fno-peel-loops -fno-tracer -fno-tree-vectorize
  -fno-align-jumps -fno-align-labels -fno-align-loops)
set_property(SOURCE ${hot} PROPERTY COMPILE_OPTIONS -flto -ffat-lto-objects ${tuned})
target_link_options(burin_shared PRIVATE -flto=auto -ffp-contract=off ${inlining})
# GCC's bytecode stops the link under any other version of GCC, so the objects carry machine code
# too, and the archive keeps only that.
list(PREPEND CMAKE_C_ARCHIVE_FINISH "${CMAKE_OBJCOPY} -R .gnu.lto_* -R .gnu.debuglto_* <TARGET>")

if(NOT BURIN_TRAIN)
  return()
endif()

set(counts ${CMAKE_CURRENT_BINARY_DIR}/counts)
set(trained ${counts}/complete)
list(FILTER hot EXCLUDE REGEX "/rules_generated[.]c$")

# Sets `result` to the flags that say where a source's counts are.
function(burin_name_counts source result)
  file(RELATIVE_PATH path ${PROJECT_SOURCE_DIR}/src ${source})
  string(MAKE_C_IDENTIFIER ${path} name)
  set(${result} -dumpbase ${counts}/${name} PARENT_SCOPE)
endfunction()

add_subdirectory(${PROJECT_SOURCE_DIR}/cmake/training training)
add_dependencies(burin_objects burin_training)
foreach(source ${hot})
  burin_name_counts(${source} name)
  # What our few shaders never reach may still be common. A file of tables has no counts.
  set_property(SOURCE ${source} APPEND PROPERTY COMPILE_OPTIONS
    -fprofile-use -fprofile-partial-training -Wno-missing-profile ${name})
  set_property(SOURCE ${source} PROPERTY OBJECT_DEPENDS ${trained})
endforeach()
