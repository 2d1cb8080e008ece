# burin_add_shaders(TARGET [LINK] [BASE_DIRECTORY DIR] [OUTPUT_DIRECTORY DIR] [OUTPUT_VARIABLE NAME]
#                   [FLAGS FLAG...] [DEPENDS FILE...] SHADERS FILE...)
#
# Optimises SPIR-V files, or with LINK the stages of one pipeline, whenever TARGET is built and one
# of them, the flags or burin has changed. docs/installing.md has the rest.
cmake_policy(PUSH)
cmake_policy(VERSION 3.21)

function(_burin_find_command result)
  if(BURIN_EXECUTABLE)
    set(${result} "${BURIN_EXECUTABLE}" PARENT_SCOPE)
  elseif(TARGET burin::command AND NOT CMAKE_CROSSCOMPILING)
    set(${result} burin::command PARENT_SCOPE)
  else()
    message(FATAL_ERROR "burin_add_shaders needs the command: set BURIN_COMMAND to ON before "
                        "adding burin, or BURIN_EXECUTABLE to the path of one that runs here.")
  endif()
endfunction()

# As for any source, a relative path is in the build tree if the file is generated there.
function(_burin_absolute_path variable)
  set(path "${${variable}}")
  cmake_path(ABSOLUTE_PATH path BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" NORMALIZE
             OUTPUT_VARIABLE generated)
  cmake_path(ABSOLUTE_PATH path NORMALIZE)
  get_property(is_generated SOURCE "${generated}" PROPERTY GENERATED)
  if(is_generated AND NOT EXISTS "${path}")
    set(path "${generated}")
  endif()
  set(${variable} "${path}" PARENT_SCOPE)
endfunction()

# The input's path below the base. A relative base stands for a folder in the build tree and one in
# the source tree; the build tree goes first, since it often lies inside the other.
function(_burin_path_below base input result)
  foreach(tree "${CMAKE_CURRENT_BINARY_DIR}" "${CMAKE_CURRENT_SOURCE_DIR}")
    cmake_path(ABSOLUTE_PATH base BASE_DIRECTORY "${tree}" NORMALIZE OUTPUT_VARIABLE root)
    cmake_path(IS_PREFIX root "${input}" is_below)
    if(is_below)
      file(RELATIVE_PATH name "${root}" "${input}")
      set(${result} "${name}" PARENT_SCOPE)
      return()
    endif()
  endforeach()
  message(FATAL_ERROR "burin_add_shaders: ${input} is not under BASE_DIRECTORY ${base}.")
endfunction()

function(_burin_claim_output input output)
  get_property(claimed GLOBAL PROPERTY _burin_outputs)
  if(input STREQUAL output OR output IN_LIST claimed)
    message(FATAL_ERROR "burin_add_shaders would overwrite ${output} with ${input} optimised; "
                        "give it another OUTPUT_DIRECTORY, or a BASE_DIRECTORY.")
  endif()
  set_property(GLOBAL APPEND PROPERTY _burin_outputs "${output}")
endfunction()

function(burin_add_shaders target)
  cmake_parse_arguments(PARSE_ARGV 1 given
    LINK "BASE_DIRECTORY;OUTPUT_DIRECTORY;OUTPUT_VARIABLE" "SHADERS;FLAGS;DEPENDS")
  if(NOT TARGET "${target}" OR NOT given_SHADERS OR DEFINED given_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "burin_add_shaders takes a target, any options, and SHADERS FILE...")
  endif()
  _burin_find_command(burin)
  if(NOT given_OUTPUT_DIRECTORY)
    set(given_OUTPUT_DIRECTORY shaders)
  endif()
  cmake_path(ABSOLUTE_PATH given_OUTPUT_DIRECTORY BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}"
             OUTPUT_VARIABLE folder)

  set(inputs)
  set(outputs)
  set(parents)
  foreach(input IN LISTS given_SHADERS)
    _burin_absolute_path(input)
    if(DEFINED given_BASE_DIRECTORY)
      _burin_path_below("${given_BASE_DIRECTORY}" "${input}" name)
    else()
      cmake_path(GET input FILENAME name)
    endif()
    cmake_path(SET output NORMALIZE "${folder}/${name}")
    _burin_claim_output("${input}" "${output}")
    list(APPEND inputs "${input}")
    list(APPEND outputs "${output}")
    cmake_path(GET output PARENT_PATH parent)
    list(APPEND parents "${parent}")
    if(NOT given_LINK)
      add_custom_command(OUTPUT "${output}" DEPENDS "${input}" "${burin}" ${given_DEPENDS}
        COMMAND "${burin}" opt ${given_FLAGS} "${input}" -o "${output}"
        WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}" COMMENT "Optimising ${name}" VERBATIM)
    endif()
  endforeach()
  if(given_LINK)
    list(REMOVE_DUPLICATES parents)
    if(NOT parents STREQUAL parent)
      message(FATAL_ERROR "burin_add_shaders: with LINK and BASE_DIRECTORY, the stages must lie "
                          "in one folder.")
    endif()
    add_custom_command(OUTPUT ${outputs} DEPENDS ${inputs} "${burin}" ${given_DEPENDS}
      COMMAND "${burin}" link --quiet ${given_FLAGS} ${inputs} -o "${parent}"
      WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}" COMMENT "Linking ${name}'s pipeline" VERBATIM)
  endif()

  # A rule serves only the targets of its own directory, and TARGET may belong to another. Targets
  # made by two calls would each run the rule of an input that they share, so they take turns.
  get_property(earlier TARGET "${target}" PROPERTY _burin_shader_targets)
  list(LENGTH earlier count)
  string(MAKE_C_IDENTIFIER "${target}_shaders_${count}" own)
  add_custom_target(${own} DEPENDS ${outputs})
  if(earlier)
    add_dependencies(${own} ${earlier})
  endif()
  set_property(TARGET "${target}" APPEND PROPERTY _burin_shader_targets ${own})
  add_dependencies("${target}" ${own})
  if(given_OUTPUT_VARIABLE)
    set(${given_OUTPUT_VARIABLE} "${outputs}" PARENT_SCOPE)
  endif()
endfunction()

cmake_policy(POP)
