/* The steps that load and store the text and binary forms of the IR. */
#include "formats/binary/binary.h"
#include "formats/text/text.h"
#include "pipeline/context.h"

#include <string.h>

burin_status burin_load_text(burin_context *context, const char *text, size_t length)
{
    burin_start_module(context);
    burin_arena_mark mark = context->scratch.top;
    burin_parse_text(&context->module, text, length);
    burin_arena_release(&context->scratch, mark);
    return context->report.status;
}

burin_status burin_load_binary(burin_context *context, const void *bytes, size_t size)
{
    burin_start_module(context);
    burin_read_binary(&context->module, bytes, size);
    return context->report.status;
}

burin_status burin_store_text(burin_context *context, const char **text, size_t *length)
{
    burin_arena_release(&context->output, (burin_arena_mark){0});
    burin_arena_mark mark = context->scratch.top;
    if (burin_print_text(&context->module, text, length)) {
        char *kept = burin_arena_allocate(&context->output, *length + 1, 1);
        *text = kept ? memcpy(kept, *text, *length) : NULL;
    }
    burin_arena_release(&context->scratch, mark);
    return context->report.status;
}

burin_status burin_store_binary(burin_context *context, bool with_names, const void **bytes,
                                size_t *size)
{
    burin_arena_release(&context->output, (burin_arena_mark){0});
    burin_write_binary(&context->module, with_names, &context->output, bytes, size);
    return context->report.status;
}
