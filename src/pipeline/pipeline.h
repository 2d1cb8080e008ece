/* The steps of burin_optimize() one at a time, for the command. Nothing here is public. */
#ifndef BURIN_PIPELINE_PIPELINE_H
#define BURIN_PIPELINE_PIPELINE_H

#include "burin/burin.h"
#include "pipeline/pass_list.h"

/* The module that the context holds, and what its passes are given. A load resets both. */
burin_module *burin_module_of(burin_context *context);
burin_pass_context *burin_pass_context_of(burin_context *context);

/* Each step works on the module that the context holds, and leaves its error in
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
