find_package(Threads REQUIRED)
find_path(BURIN_VULKAN_HEADERS vulkan/vk_layer.h HINTS ENV VULKAN_SDK PATH_SUFFIXES include)
if(NOT BURIN_VULKAN_HEADERS)
  message(FATAL_ERROR "The layer needs Vulkan's headers: install them, or give -DBURIN_LAYER=OFF.")
endif()

# It holds its own copy of the library, since the application may have another.
add_library(burin_layer MODULE dispatch.c hooks.c optimize.c)
target_include_directories(burin_layer SYSTEM PRIVATE ${BURIN_VULKAN_HEADERS})
target_compile_definitions(burin_layer PRIVATE _DEFAULT_SOURCE)
target_link_libraries(burin_layer PRIVATE burin_static Threads::Threads)
set_target_properties(burin_layer PROPERTIES OUTPUT_NAME VkLayer_burin_optimize
  LIBRARY_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}/layer>)
burin_keep_library_private(burin_layer)

# A manifest finds the library by a relative path, so that either tree can move.
set(folder .)
configure_file(manifest.json.in ${PROJECT_BINARY_DIR}/layer/VkLayer_burin_optimize.json @ONLY)

if(BURIN_INSTALL)
  file(RELATIVE_PATH folder
    ${CMAKE_INSTALL_FULL_DATADIR}/vulkan/explicit_layer.d ${CMAKE_INSTALL_FULL_LIBDIR})
  configure_file(manifest.json.in installed/VkLayer_burin_optimize.json @ONLY)
  install(TARGETS burin_layer DESTINATION ${CMAKE_INSTALL_LIBDIR})
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/installed/VkLayer_burin_optimize.json
    DESTINATION ${CMAKE_INSTALL_DATADIR}/vulkan/explicit_layer.d)
endif()
