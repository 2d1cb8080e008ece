# Puts the style and the script of `burin report` into its page, and the page into the command.
set(page_parts page.html page.css page.js)
list(TRANSFORM page_parts PREPEND ${CMAKE_CURRENT_LIST_DIR}/)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page_parts})

file(READ ${CMAKE_CURRENT_LIST_DIR}/page.css STYLE)
file(READ ${CMAKE_CURRENT_LIST_DIR}/page.js SCRIPT)
configure_file(${CMAKE_CURRENT_LIST_DIR}/page.html page.html @ONLY)

# As numbers, since C promises only short strings.
file(READ ${CMAKE_CURRENT_BINARY_DIR}/page.html page_bytes HEX)
string(REGEX REPLACE "(..)" "0x\\1," page_bytes ${page_bytes})
file(CONFIGURE OUTPUT page.inc CONTENT "${page_bytes}\n")
target_include_directories(burin_cli PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
