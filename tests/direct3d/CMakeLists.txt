# What an application sees of the DXIL back end: the library's calls. tests/dxil checks the code.
find_package(Threads REQUIRED)
foreach(stage vert frag)
  compile_shader(modules pipeline.${stage} ${PROJECT_SOURCE_DIR}/tests/wgsl/shaders/pipeline.${stage})
endforeach()
add_executable(direct3d_api api.c ${modules})
target_include_directories(direct3d_api PRIVATE ../api)
target_link_libraries(direct3d_api PRIVATE api_harness burin_shared Threads::Threads)
add_test(NAME direct3d/api COMMAND direct3d_api ${modules})
