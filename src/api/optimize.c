/* Optimises one module, from SPIR-V to SPIR-V. */
#include "api/call.h"

burin_status burin_optimize(burin_context *context, const burin_options *options,
                            const uint32_t *words, size_t count, const uint32_t **out,
                            size_t *out_count)
{
    if (!burin_begin_call(context, burin_clear_output(out, out_count) && (words || !count),
                          "burin_optimize"))
        return BURIN_ERROR_INVALID_ARGUMENT;
    if (burin_load_spirv(context, words, count) != BURIN_OK ||
        burin_transform(context, options, NULL) != BURIN_OK)
        return context->report.status;
    if (options && options->steps)
        return options->steps->store(context, options, (burin_spirv_span){words, count}, out,
                                     out_count);
    return burin_store_spirv(context, out, out_count);
}
