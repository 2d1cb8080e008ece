/* Guarantees that the output of -Os is no larger than its input. */
#ifndef BURIN_PIPELINE_NO_LARGER_H
#define BURIN_PIPELINE_NO_LARGER_H

#include "pipeline/pipeline.h"

typedef struct burin_spirv_span {
    const uint32_t *items;
    size_t count;
} burin_spirv_span;

/* Applies everything that was requested, except -Os, to a fresh load of the input. With `shrinks`,
 * it also runs a few passes that are unlikely to add code. Returns false if it cannot. */
typedef bool burin_redo(burin_pass_context *c, const void *user, bool shrinks);

/* As burin_store_spirv(), for a module that was loaded from `input` and then shrunk. If that comes
 * out longer, it tries the cautious way, and then gives the input itself unless something else that
 * was asked for changes it. The context's module is undefined afterwards. */
burin_status burin_store_no_larger(burin_context *context, burin_spirv_span input, burin_redo *redo,
                                   const void *user, const uint32_t **out, size_t *out_count);

/* Calls burin_store_no_larger() if the options ask for -Os, and otherwise burin_store_spirv(). */
burin_status burin_store_optimized(burin_context *context, const burin_options *options,
                                   burin_spirv_span input, const uint32_t **out, size_t *out_count);

#endif
