/* shadow-outputs: an invocation that is alone in writing its outputs can read them from a copy.
 * This serves the outputs that io-to-temporaries must leave, such as built-ins and captured ones.
 */
#include "passes/machine/output_shadows.h"

#include "passes/machine/slots.h"
#include "passes/passes.h"

/* More than any device has, and few enough to search. */
enum { MAX_SHADOWS = 512 };

static uint32_t key_of(const burin_module *m, burin_ref access, uint32_t component)
{
    const burin_ref offset = burin_arg(m, access, burin_offset_source(burin_op_of(m, access)));
    const uint32_t slot =
        burin_index(m, access, BURIN_INDEX_BASE) + (uint32_t)burin_const_bits(m, offset);
    return slot * BURIN_COMPONENTS + burin_index(m, access, BURIN_INDEX_COMPONENT) + component;
}

static const burin_output_shadow *find(const burin_output_shadows *shadows, uint32_t key)
{
    burin_for_items(i, shadows->all)
        if (shadows->all.items[i].key == key)
            return &shadows->all.items[i];
    return NULL;
}

bool burin_list_output_shadows(burin_module *m, burin_ref func, const char *pass,
                               burin_output_shadows *shadows)
{
    burin_for_body(inst, m, func) {
        const burin_op op = burin_op_of(m, inst);
        if (!burin_accesses_output(op))
            continue;
        const uint32_t source = burin_offset_source(op);
        const bool loads = burin_is_value(m, inst);
        const burin_ref type = burin_type_of(m, loads ? inst : burin_arg(m, inst, source + 1));
        if (burin_op_of(m, burin_arg(m, inst, source)) != BURIN_OP_CONST)
            return burin_too_early(m, pass, "lower-indirect(modes=output)");
        if (burin_info(m, type).bits > 32)
            return burin_too_early(m, pass, "lower-io(64-to-32)");
        for (uint32_t i = 0; loads && i < burin_info(m, type).rows; i++)
            if (!find(shadows, key_of(m, inst, i)))
                burin_push(m->scratch, shadows->all,
                           (burin_output_shadow){key_of(m, inst, i),
                                                 burin_accesses_vertex_output(op),
                                                 burin_resized_type(m, type, 1), 0});
        if (shadows->all.count > MAX_SHADOWS)
            return burin_fail_unsupported(
                m, "a shader reads back over %d components of its outputs", MAX_SHADOWS);
    }
    return !burin_failed(m);
}

burin_ref burin_local_array(burin_builder *b, burin_ref type, uint32_t count)
{
    if (count)
        type = burin_array_type(b->m, type, burin_const_u32(b->m, count));
    return burin_build(b, BURIN_OP_VAR,
                       burin_pointer_type(b->m, BURIN_STORAGE_CLASS_FUNCTION, type));
}

void burin_declare_output_shadows(burin_builder *b, burin_output_shadows *shadows,
                                  uint32_t vertices)
{
    shadows->vertices = vertices;
    burin_for_items(i, shadows->all) {
        burin_output_shadow *s = &shadows->all.items[i];
        s->var = burin_local_array(b, s->type, s->is_per_vertex ? vertices : 0);
    }
}

static burin_ref pointer_to(burin_builder *b, const burin_output_shadows *shadows,
                            const burin_output_shadow *s, burin_ref access)
{
    return shadows->vertices && s->is_per_vertex
               ? burin_deref(b, s->var, burin_arg(b->m, access, 0))
               : s->var;
}

burin_ref burin_load_output_shadows(burin_builder *b, const burin_output_shadows *shadows,
                                    burin_ref load)
{
    burin_module *m = b->m;
    const burin_ref type = burin_type_of(m, load), scalar = burin_resized_type(m, type, 1);
    const uint32_t count = burin_info(m, type).rows;
    burin_ref components[BURIN_MAX_COMPONENTS] = {0};
    for (uint32_t i = 0; i < count; i++) {
        const burin_output_shadow *s = find(shadows, key_of(m, load, i));
        components[i] = s ? burin_cast(b, scalar, burin_load(b, pointer_to(b, shadows, s, load)))
                          : burin_undef(m, scalar);
    }
    return burin_construct_array(b, type, components, count);
}

void burin_store_output_shadows(burin_builder *b, const burin_output_shadows *shadows,
                                burin_ref store)
{
    burin_module *m = b->m;
    const burin_ref value = burin_arg(m, store, burin_offset_source(burin_op_of(m, store)) + 1);
    for (uint32_t i = 0; i < burin_value_info(m, value).rows; i++) {
        const burin_output_shadow *s = find(shadows, key_of(m, store, i));
        if (s)
            burin_store(b, pointer_to(b, shadows, s, store),
                        burin_cast(b, s->type, burin_extract(b, value, i)));
    }
}

static burin_ref follow(burin_builder *b, burin_ref inst, void *shadows)
{
    const burin_op op = burin_op_of(b->m, inst);
    if (op == BURIN_OP_STORE_OUTPUT)
        burin_store_output_shadows(b, shadows, inst);
    return op == BURIN_OP_LOAD_OUTPUT ? burin_load_output_shadows(b, shadows, inst) : 0;
}

bool burin_shadow_outputs(burin_pass_context *c)
{
    burin_module *m = c->m;
    const burin_ref entry = burin_may_contain(m, BURIN_OP_LOAD_OUTPUT)
                                ? burin_single_entry_point(m, BURIN_ANY_MODEL)
                                : 0;
    if (!entry || burin_entry_model(m, entry) > BURIN_EXECUTION_MODEL_FRAGMENT ||
        burin_entry_model(m, entry) == BURIN_EXECUTION_MODEL_TESSELLATION_CONTROL)
        return false;
    const burin_ref func = burin_entry_function(m, entry);
    burin_for_functions(other, m)
        if (other != func)
            return burin_pass_needs(c, "a module with just one function");
    burin_output_shadows shadows = {0};
    if (!burin_list_output_shadows(m, func, "shadow-outputs", &shadows) || !shadows.all.count)
        return false;
    burin_builder b = burin_builder_at_start(m, func);
    burin_declare_output_shadows(&b, &shadows, 0);
    return burin_replace_each(m, follow, &shadows, BURIN_INHERIT_NO_FLAGS);
}
