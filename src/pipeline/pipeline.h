/* Passes by name, the pass manager, and the steps of burin_optimize() one at a time, for the
 * command. Nothing here is public. */
#ifndef BURIN_PIPELINE_PIPELINE_H
#define BURIN_PIPELINE_PIPELINE_H

#include "burin/burin.h"
#include "ir/pass_options.h"

typedef struct burin_pass {
    const char *name;
    const char *summary;
    bool (*run)(burin_module *module); /* True if it changed the module. */
    const char *fuses;                 /* Comma-separated passes whose work it does, or NULL. */
    const char *options;               /* As ir/pass_options.h declares them, or NULL. */
} burin_pass;

/* One item of a list such as "inline,sink(classes=copies),dce". */
typedef struct burin_pass_call {
    const char *name; /* As typed. */
    size_t length;
    const burin_pass *pass; /* NULL if there is none of that name. */
    burin_pass_options options;
} burin_pass_call;

/* Told of every pass that runs. Either function may be NULL. */
typedef struct burin_observer {
    void (*before)(void *user, const burin_pass *pass);
    void (*after)(void *user, const burin_pass *pass, bool changed);
    void *user;
} burin_observer;

size_t burin_pass_count(void);
const burin_pass *burin_pass_at(size_t index);
const burin_pass *burin_find_pass(const char *name, size_t length);

/* Takes the first item off the list. False at its end, or after reporting a mistake. */
bool burin_next_pass(const char **list, burin_pass_call *call, burin_report *report);

/* Does it leave what SPIR-V cannot express? */
bool burin_is_machine_pass(const burin_pass *pass);

/* Is `pass` the one called `name`, or a fused walk that does its work? */
bool burin_pass_covers(const burin_pass *pass, const char *name);

/* The module that the context holds. */
burin_module *burin_module_of(burin_context *context);

/* Each step works on the module that the context holds, and leaves its complaint in
 * burin_context_message(). A load replaces the module. What a store returns is valid until the
 * context's next call. */
burin_status burin_load_spirv(burin_context *context, const uint32_t *words, size_t count);
burin_status burin_load_text(burin_context *context, const char *text, size_t length);
burin_status burin_load_binary(burin_context *context, const void *bytes, size_t size);
burin_status burin_transform(burin_context *context, const burin_options *options,
                             const burin_observer *observer);

/* These leave the module as it is, so an observer may call them. */
burin_status burin_store_text(burin_context *context, const char **text, size_t *length);
burin_status burin_store_binary(burin_context *context, bool with_names, const void **bytes,
                                size_t *size);

/* First rewrites the exits that SPIR-V cannot express. */
burin_status burin_store_spirv(burin_context *context, const uint32_t **words, size_t *count);

#endif
