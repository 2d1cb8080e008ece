# For find_package(burin).
include("${CMAKE_CURRENT_LIST_DIR}/burin-targets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/burin-shaders.cmake")

if(NOT TARGET burin::burin)
  add_library(burin::burin INTERFACE IMPORTED)
  if(TARGET burin::shared)
    set_target_properties(burin::burin PROPERTIES INTERFACE_LINK_LIBRARIES burin::shared)
  else()
    set_target_properties(burin::burin PROPERTIES INTERFACE_LINK_LIBRARIES burin::static)
  endif()
endif()
