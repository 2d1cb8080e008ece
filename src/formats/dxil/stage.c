/* The compute stage, which has no signatures. */
#include "formats/dxil/writer.h"

#include <string.h>

void burin_dxil_begin_stage(burin_dxil_writer *w)
{
    if (w->kind != BURIN_DXIL_COMPUTE)
        burin_dxil_refuse(w, "burin does not write DXIL for this stage");
}

void burin_dxil_begin_stage_function(burin_dxil_writer *w)
{
    (void)w;
}

bool burin_dxil_write_stage_op(burin_dxil_writer *w, burin_ref inst)
{
    if (burin_op_of(w->m, inst) != BURIN_OP_SYSTEM_VALUE ||
        burin_literal_arg(w->m, inst, 0) != BURIN_BUILT_IN_NUM_WORKGROUPS)
        return false;
    for (uint32_t i = 0; i < 3; i++)
        if (burin_dxil_is_read(w, inst, i))
            burin_dxil_set(w, inst, i, burin_dxil_draw_value(w, BURIN_BUILT_IN_NUM_WORKGROUPS, i));
    return true;
}

burin_llvm_metadata burin_dxil_finish_stage(burin_dxil_writer *w)
{
    (void)w;
    return 0;
}

static void put_words(burin_dxil_container *c, const uint32_t *words, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        burin_dxil_put_word(c, words[i]);
}

void burin_dxil_put_stage_parts(burin_dxil_writer *w)
{
    burin_dxil_container *c = &w->container;
    const uint32_t *size = w->workgroup_size;
    const uint32_t length = (uint32_t)strlen(w->entry_name);
    burin_dxil_begin_part(c, "ISG1");
    put_words(c, BURIN_LIST(0, 8));
    burin_dxil_begin_part(c, "OSG1");
    put_words(c, BURIN_LIST(0, 8));
    burin_dxil_begin_part(c, "PSV0");
    put_words(c, BURIN_LIST(52, 0, 0, 0, 0, w->wave_size, w->wave_size ? w->wave_size : UINT32_MAX,
                            w->kind, 0, 0, size[0], size[1], size[2], 1, w->bindings.count));
    if (w->bindings.count)
        burin_dxil_put_word(c, sizeof(burin_dxil_binding));
    burin_for_items(i, w->bindings) {
        const burin_dxil_binding *b = &w->bindings.items[i];
        put_words(c, BURIN_LIST(b->type, b->space, b->first, b->last, b->kind, b->flags));
    }
    burin_dxil_put_word(c, (length + 5) / 4 * 4);
    burin_dxil_put_byte(c, 0);
    burin_dxil_put_bytes(c, w->entry_name, length);
    burin_dxil_put_zeros(c, (length + 5) / 4 * 4 - length - 1);
    burin_dxil_put_word(c, 0);
}
