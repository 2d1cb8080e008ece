# What `cmake --install` and CPack put where. Every installed file finds the others by a relative
# path, so the tree works under any prefix.
include(CMakePackageConfigHelpers)

set(exported)
foreach(target burin_static burin_shared burin_optimizer burin burin-spirv-opt)
  if(TARGET ${target})
    list(APPEND exported ${target})
  endif()
endforeach()
install(TARGETS ${exported} EXPORT burin INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/burin TYPE INCLUDE)
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR} RENAME copyright)
install(DIRECTORY docs/ TYPE DOC)

set(package ${CMAKE_INSTALL_LIBDIR}/cmake/burin)
install(EXPORT burin NAMESPACE burin:: FILE burin-targets.cmake DESTINATION ${package})
write_basic_package_version_file(burin-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/burin-config.cmake cmake/burin-shaders.cmake
  ${PROJECT_BINARY_DIR}/burin-config-version.cmake DESTINATION ${package})

set(pc_folder ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig)
file(RELATIVE_PATH pc_to_include ${pc_folder} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
function(burin_install_pc name description)
  configure_file(cmake/burin.pc.in ${name}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()
burin_install_pc(burin "${PROJECT_DESCRIPTION}")
if(TARGET burin_optimizer)
  burin_install_pc(burin-spirv-opt "The spvOptimizer calls of SPIRV-Tools, on burin")
endif()

# The manual comes from running the commands.
if(TARGET burin AND (NOT CMAKE_CROSSCOMPILING OR CMAKE_CROSSCOMPILING_EMULATOR))
  find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)
  set(manual ${PROJECT_BINARY_DIR}/manual)
  set(pages ${manual}/burin.1 ${manual}/burin-spirv-opt.1)
  set(completions ${manual}/burin ${manual}/burin-spirv-opt)
  add_custom_command(OUTPUT ${pages} ${completions}
    COMMAND Python3::Interpreter -B ${PROJECT_SOURCE_DIR}/gen/manual.py ${manual}
            $<TARGET_FILE:burin> $<TARGET_FILE:burin-spirv-opt> ${CMAKE_CROSSCOMPILING_EMULATOR}
    DEPENDS burin burin-spirv-opt gen/manual.py gen/completion.py
    VERBATIM)
  add_custom_target(burin_manual ALL DEPENDS ${pages} ${completions})
  install(FILES ${pages} DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  install(FILES ${completions} DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
endif()

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "The burin authors" CACHE STRING "The maintainer of the .deb")
  set(CPACK_PACKAGE_DESCRIPTION
    "burin optimises, specialises and links SPIR-V shaders. This package has the\ncommands, the libraries with their headers, and the Vulkan layer.")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
  include(CPack)
endif()
