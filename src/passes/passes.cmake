# The C that the rows of passes stand for. src/CMakeLists.txt includes this.
file(GLOB_RECURSE pass_rows CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/passes.toml)
set(pass_outputs passes_generated.h run_generated.h rows_generated.c dispatch_generated.c)
list(TRANSFORM pass_outputs PREPEND ${CMAKE_CURRENT_BINARY_DIR}/)
# The generator leaves an unchanged file alone, so a new description recompiles no pass.
add_custom_command(OUTPUT ${pass_outputs}
  COMMAND Python3::Interpreter -B ${gen}/passes_to_c.py ${CMAKE_CURRENT_BINARY_DIR}
  DEPENDS ${pass_rows} ${gen}/passes_model.py ${gen}/passes_to_c.py ir/pass_options.h target/target.h
  VERBATIM)
list(APPEND generated ${pass_outputs})
