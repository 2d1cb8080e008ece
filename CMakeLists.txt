cmake_minimum_required(VERSION 3.21)
project(burin VERSION 0.1.0 DESCRIPTION "Optimiser and linker for SPIR-V shaders" LANGUAGES C)

option(BURIN_WERROR "Treat warnings as errors" OFF)
option(BURIN_SANITIZE "Build with ASan, UBSan and assertions" OFF)
option(BURIN_FUZZ "Build the fuzzers; needs Clang and BURIN_SANITIZE" OFF)
option(BURIN_LTO "Optimise across files in release builds" ON)
option(BURIN_TRAIN "Profile-guided release build, for packaging; compiles twice and needs glslang" OFF)
option(BURIN_NPM "Build the npm package's WebAssembly module; needs cmake/wasi.cmake" OFF)
option(BURIN_INSTALL "Add the rules for installing and packaging" ${PROJECT_IS_TOP_LEVEL})

# Inside another project, or for another system, only the library is built unless more is asked for.
set(whole OFF)
if(PROJECT_IS_TOP_LEVEL AND UNIX AND NOT CMAKE_CROSSCOMPILING)
  set(whole ON)
endif()
option(BURIN_COMMAND "Build the commands, which need Jansson and libpng" ${whole})
option(BURIN_OPTIMIZER "Build the library of spvOptimizer calls" ${whole})
option(BURIN_LAYER "Build the Vulkan layer, which needs Vulkan's headers" ${whole})
option(BURIN_TESTS "Build the tests, which need more tools" ${whole})

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

if(NOT PROJECT_IS_TOP_LEVEL)
  include(cmake/embedded.cmake)
endif()

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

if(NOT MSVC)
  add_compile_options(-Wall -Wextra -Wshadow -Wvla -pedantic
    "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>")
  # A fused multiply-add in the folder would make the output depend on the host.
  add_compile_options(-ffp-contract=off)
  if(MINGW)
    # GCC checks against Microsoft's old printf, though under C11 it links one that knows %zu.
    add_compile_options(-Wno-format)
  endif()
  if(BURIN_WERROR)
    add_compile_options(-Werror)
  endif()
endif()

if(BURIN_SANITIZE)
  set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
  # Without NDEBUG the library validates the module after each pass.
  add_compile_options(${sanitizers} -O1 -g1 -fno-omit-frame-pointer -UNDEBUG)
  add_link_options(${sanitizers})
  # Relocating the sanitizers' tables would take a third of each of the tests' short runs.
  string(APPEND CMAKE_EXE_LINKER_FLAGS " -no-pie")
endif()

if(BURIN_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()

include(GNUInstallDirs)
add_subdirectory(src)

if(BURIN_COMMAND)
  add_subdirectory(tools/cli)
endif()

if(BURIN_COMMAND OR BURIN_OPTIMIZER)
  add_subdirectory(tools/spirv-opt)
endif()

if(BURIN_OPTIMIZER)
  add_subdirectory(tools/compat)
endif()

if(BURIN_LAYER)
  add_subdirectory(tools/layer)
endif()

if(BURIN_NPM)
  add_subdirectory(tools/npm)
endif()

include(cmake/burin-shaders.cmake)
if(BURIN_INSTALL)
  include(cmake/install.cmake)
endif()

if(BURIN_TESTS)
  enable_testing()
  add_subdirectory(tests)
elseif(BURIN_FUZZ)
  add_subdirectory(tests/fuzz)
endif()
