/* What the parts of `burin run` share. */
#ifndef BURIN_CLI_SESSION_H
#define BURIN_CLI_SESSION_H

#include "arguments.h"
#include "interp/machine.h"
#include "json.h"
#include "report.h"

enum { LONGEST_PATH = 256, MAX_BYTES = 1 << 28, MAX_PIXELS = 1 << 22 };

/* The way to a value, for messages and results: "particles[2].age". */
typedef struct trail {
    char text[LONGEST_PATH];
} trail;

/* A resource, and the type that it was given as. */
typedef struct binding {
    trail name;
    burin_machine *stage;
    const burin_form *form;
    burin_space space;
    const char *file; /* That it was read from, or NULL. */
    bool is_16_bit;   /* That file is a PNG of such samples. */
    bool is_image;    /* Or a sampler. */
    bool is_shown;    /* Printed already, or saved. */
} binding;

typedef struct session {
    burin_report report;
    burin_arena arena;
    burin_inputs world;
    burin_trace trace;
    burin_shader chain[BURIN_MAX_STAGES];
    burin_machine stages[BURIN_MAX_STAGES]; /* Planned, for their types, but never run. */
    uint32_t count;
    BURIN_VECTOR(binding) bindings; /* As the world's resources; then invented ones. */
    uint32_t pointed_to;            /* How many buffers have only a device address. */
    const char *source;             /* Where the value in hand comes from: a file, or a flag. */
    bool is_from_file;
} session;

typedef struct found_variable {
    burin_machine *stage;
    const burin_variable *variable; /* NULL if the module has it, but does not use it. */
    uint32_t item;                  /* Of an array of descriptors. */
} found_variable;

/* Whatever can fail here complains, and then returns false or NULL. */

/* run.c */
void *session_allocate(session *self, size_t count, size_t size); /* Zeroed, with one spare. */
PRINTF_LIKE(3) bool refuse(const session *self, const trail *at, const char *format, ...);
/* The path of an input, beside the file that names it. No other output may replace it. */
const char *session_input(session *self, const char *name);

/* run_names.c */
const char *own_name(const burin_module *m, burin_ref ref);
trail name_member(const burin_machine *stage, const burin_form *form, uint32_t index);
trail name_variable(const burin_machine *stage, const burin_variable *variable);
trail describe_variable(const burin_machine *stage, const burin_variable *variable);
trail name_type(const burin_form *form);
trail trail_to_index(const trail *from, uint32_t index);
trail trail_to_key(const trail *from, const char *key);
trail trail_to_member(const burin_machine *stage, const trail *from, const burin_form *form,
                      uint32_t index);
bool is_resource(const burin_machine *stage, const burin_variable *variable);
bool can_be_given(const burin_machine *stage, const burin_variable *variable);
bool find_variable(session *self, const char *key, found_variable *found);
binding binding_for(const found_variable *found);
binding *binding_at(session *self, burin_space space);
binding *binding_of_result(session *self, burin_space space); /* It may have been invented. */
binding *find_binding(session *self, const char *key);

/* run_values.c */
bool read_scalar(const session *self, const trail *at, burin_scalar scalar, json_t *value,
                 uint64_t *bits);
bool bind_constants(session *self, json_t *constants);
bool bind_value(session *self, const char *key, json_t *value);
bool check_bindings(session *self);

/* run_images.c */
typedef burin_cell pixel_reader(session *self, const void *user, uint32_t pixel, unsigned channel,
                                burin_scalar *scalar);
bool read_image(session *self, binding *bound, json_t *value, burin_resource *resource);
bool save_png(session *self, const char *path, const uint32_t size[2], bool is_16_bit,
              pixel_reader *read, const void *user);

/* run_results.c */
bool save_target(session *self, const char *path);
bool save_binding(session *self, binding *bound, const char *path);
void print_results(session *self, bool with_outputs);

#endif
