/* What the parts of `burin run` share. */
#ifndef BURIN_CLI_SESSION_H
#define BURIN_CLI_SESSION_H

#include "arguments.h"
#include "interp/machine.h"
#include "json.h"
#include "report.h"

enum { MAX_PATH_LENGTH = 256, MAX_BYTES = 1 << 28, MAX_PIXELS = 1 << 22 };

/* The path to a value, for messages and results: "particles[2].age". */
typedef struct value_path {
    char text[MAX_PATH_LENGTH];
} value_path;

/* A resource, and the type that it was given as. */
typedef struct binding {
    value_path name;
    burin_machine *stage;
    const burin_repr *form;
    burin_space space;
    const char *file; /* That it was read from, or NULL. */
    bool is_16_bit;   /* That file is a PNG of such samples. */
    bool is_image;    /* Or a sampler. */
    bool is_shown;    /* Printed already, or saved. */
} binding;

typedef struct session {
    burin_report report;
    burin_arena arena;
    burin_inputs inputs;
    burin_trace trace;
    burin_entry_shader chain[BURIN_MAX_STAGES];
    burin_machine stages[BURIN_MAX_STAGES]; /* Planned, for their types, but never run. */
    uint32_t count;
    BURIN_VECTOR(binding) bindings; /* In the order of `inputs.resources`; then invented ones. */
    uint32_t pointed_to;            /* How many buffers have only a device address. */
    const char *source;             /* Where the value in hand comes from: a file, or a flag. */
    bool is_from_file;
} session;

typedef struct found_variable {
    burin_machine *stage;
    const burin_used_variable *variable; /* NULL if the module has it, but does not use it. */
    uint32_t item;                       /* Of an array of descriptors. */
} found_variable;

/* Whatever can fail here complains, and then returns false or NULL. */

/* ---- run.c ---- */

/* Allocates zeroed memory that lasts as long as the session, with one spare item. */
void *session_allocate(session *self, size_t count, size_t size);

/* Complains of the value at this path, naming the file or flag that gave it. Returns false. */
PRINTF_LIKE(3) bool complain_at(const session *self, const value_path *at, const char *format, ...);

/* The path of an input, beside the file that names it. No other output may replace it. */
const char *session_input(session *self, const char *name);

/* ---- run_names.c ---- */

/* The name that the source gave a declaration, or "". */
const char *debug_name(const burin_module *m, burin_ref ref);

/* The names that messages and results use for a member, a variable and a type. */
value_path name_member(const burin_machine *stage, const burin_repr *form, uint32_t index);
value_path name_variable(const burin_machine *stage, const burin_used_variable *variable);
value_path describe_variable(const burin_machine *stage, const burin_used_variable *variable);
value_path name_type(const burin_repr *form);

/* A path extended by an array index, a JSON key or a struct member. */
value_path path_to_index(const value_path *from, uint32_t index);
value_path path_to_key(const value_path *from, const char *key);
value_path path_to_member(const burin_machine *stage, const value_path *from,
                          const burin_repr *form, uint32_t index);

/* Is the variable a buffer, an image, a sampler or the push constants? */
bool is_resource(const burin_machine *stage, const burin_used_variable *variable);

/* May the user give the variable a value? */
bool can_be_given(const burin_machine *stage, const burin_used_variable *variable);

/* Finds the variable that a user's key names. */
bool find_variable(session *self, const char *key, found_variable *found);

/* A new binding for a variable that was found. */
binding binding_for(const found_variable *found);

/* The binding of an address space, or NULL without a complaint. */
binding *binding_at(session *self, burin_space space);

/* The same, but it adds a binding for a resource that the interpreter invented. */
binding *binding_of_result(session *self, burin_space space);

/* The binding that a user's key names. */
binding *find_binding(session *self, const char *key);

/* ---- run_values.c ---- */

/* Converts a JSON value to the bits of a scalar. */
bool read_scalar(const session *self, const value_path *at, burin_scalar scalar, json_t *value,
                 uint64_t *bits);

/* Sets the specialisation constants that the object names. */
bool bind_constants(session *self, json_t *constants);

/* Gives a buffer, an image or an input its value. */
bool bind_value(session *self, const char *key, json_t *value);

/* Checks that the shader has a value for everything that it needs. */
bool check_bindings(session *self);

/* ---- run_images.c ---- */

typedef burin_cell pixel_reader(session *self, const void *user, uint32_t pixel, unsigned channel,
                                burin_scalar *scalar);

/* Reads an image or a sampler from JSON, or from the PNG file that the JSON names. */
bool read_image(session *self, binding *bound, json_t *value, burin_resource *resource);

/* Writes a PNG file of the pixels that `read` gives. */
bool save_png(session *self, const char *path, const uint32_t size[2], bool is_16_bit,
              pixel_reader *read, const void *user);

/* ---- run_results.c ---- */

/* Writes a fragment shader's first output as a PNG file. */
bool save_target(session *self, const char *path);

/* Writes a buffer's bytes, or an image as a PNG file. */
bool save_binding(session *self, binding *bound, const char *path);

/* Prints what the run wrote and did not save. */
void print_results(session *self, bool with_outputs);

#endif
