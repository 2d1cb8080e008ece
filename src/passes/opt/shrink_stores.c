/* Store narrowing: leaves out the components whose store would change nothing, which are undefined
 * ones and those just loaded from the same place. On request, an image write drops the channels
 * that its format lacks. */
#include "analysis/alias.h"
#include "analysis/pointers.h"
#include "ir/components.h"
#include "ir/debug_info.h"
#include "ir/ir.h"
#include "ir/rewrite.h"
#include "passes/passes.h"

enum { MAX_STEPS = 64, IMAGE_FORMAT = 6, TEXEL = 2 };

/* Returns an earlier load from the store's pointer, if nothing since may have written memory; or
 * 0. */
static burin_ref fresh_load(const burin_module *m, burin_ref store)
{
    burin_ref ref = burin_prev_code(m, store);
    for (unsigned i = 0; i < MAX_STEPS && burin_is(m, ref, BURIN_ELIMINABLE);
         i++, ref = burin_prev_code(m, ref))
        if (burin_op_of(m, ref) == BURIN_OP_LOAD && burin_arg(m, ref, 0) == burin_arg(m, store, 0))
            return burin_is_volatile(m, ref) ? 0 : ref;
    return 0;
}

static bool shrink_store(burin_builder *b, burin_ref store)
{
    burin_module *m = b->m;
    const burin_ref pointer = burin_arg(m, store, 0);
    const burin_ref value = burin_arg(m, store, 1);
    const burin_type_info info = burin_value_info(m, value);
    if (!burin_is_vector(info) || !burin_is_plain_data(m, burin_type_of(m, value)) ||
        burin_arg_count(m, store) > 2 || burin_is_only_for_storing(m, value) ||
        burin_is_volatile(m, store) ||
        burin_op_of(m, burin_type_of(m, pointer)) != BURIN_OP_TYPE_POINTER)
        return false;
    const burin_ref old = fresh_load(m, store);
    unsigned written = 0;
    for (uint32_t i = 0; i < info.rows; i++) {
        burin_component_source component = burin_trace_component(m, value, i);
        bool is_idle =
            component.vector ? component.vector == old && component.index == i : !component.scalar;
        written |= (unsigned)!is_idle << i;
    }
    if (written == (1U << info.rows) - 1)
        return false;
    for (uint32_t i = 0; i < info.rows; i++)
        if (written >> i & 1)
            burin_store(b, burin_deref_member(b, pointer, i), burin_swizzle(b, value, &i, 1));
    burin_remove(m, store);
    return true;
}

static bool shrink_texel(burin_builder *b, burin_ref write)
{
    burin_module *m = b->m;
    /* The number of channels in each Image Format. An unknown format may have all four. */
    static const char channels[] = "444144223144221142211444122211444142221111";
    const burin_ref image = burin_type_of(m, burin_arg(m, write, 0));
    const burin_ref texel = burin_arg(m, write, TEXEL);
    if (burin_op_of(m, image) != BURIN_OP_TYPE_IMAGE ||
        !burin_is_vector(burin_value_info(m, texel)))
        return false;
    uint32_t format = burin_literal_arg(m, image, IMAGE_FORMAT);
    uint32_t count =
        format < sizeof channels - 1 ? (uint32_t)(channels[format] - '0') : BURIN_MAX_COMPONENTS;
    if (count >= burin_value_info(m, texel).rows)
        return false;
    burin_set_arg(m, write, TEXEL, burin_swizzle(b, texel, BURIN_COMPONENTS_IN_ORDER, count));
    return true;
}

static burin_ref shrink(burin_builder *b, burin_ref inst, void *shrinks_texels)
{
    const burin_op op = burin_op_of(b->m, inst);
    if (op == BURIN_OP_STORE)
        return shrink_store(b, inst) ? inst : 0;
    return op == BURIN_OP_IMAGE_WRITE && *(const bool *)shrinks_texels && shrink_texel(b, inst)
               ? inst
               : 0;
}

bool burin_shrink_stores(burin_pass_context *c, const burin_shrink_stores_options *options)
{
    bool shrinks_texels = options->images;
    return burin_replace_each(c->m, shrink, &shrinks_texels,
                              BURIN_INHERIT_NO_FLAGS | BURIN_SKIP_ARITHMETIC);
}
