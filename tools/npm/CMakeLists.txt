# The library as a WebAssembly module. It exports the calls that src/calls.ts declares, and so
# holds only the code that they reach.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS src/calls.ts)
file(READ src/calls.ts text)
string(REGEX MATCHALL "\n  [a-z][a-z_]*\\(" exports "${text}")
list(TRANSFORM exports REPLACE "\n  (.*)\\(" "LINKER:--export=\\1")

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS omitted.c)
file(READ omitted.c text)
string(REGEX MATCHALL "\nOMIT\\([a-z]*, [a-z0-9_]*" wraps "${text}")
list(TRANSFORM wraps REPLACE ".* " "LINKER:--wrap=")

add_executable(burin_wasm omitted.c)
target_link_libraries(burin_wasm PRIVATE burin_objects)
set_target_properties(burin_wasm PROPERTIES OUTPUT_NAME burin SUFFIX .wasm)
target_link_options(burin_wasm PRIVATE -mexec-model=reactor LINKER:--strip-all,--compress-relocations
  ${wraps} ${exports})

# Pages download it, so size comes before speed.
target_compile_options(burin_objects PUBLIC -Oz -flto -msign-ext -mbulk-memory)
# At any other level, Clang also runs whichever wasm-opt is on PATH. The linker has its own level.
target_link_options(burin_wasm PRIVATE -O0)

configure_file(package.json.in package.json @ONLY)
