/* Shadows inputs and outputs with temporaries, which are copied in at the start, and out at each
 * return or emitted vertex. Once those are values, every output is stored once and whole.
 *
 * Outputs that invocations share cannot be shadowed, nor inputs that are interpolated anew. */
#include "analysis/pointers.h"
#include "ir/builder.h"
#include "ir/pass_options.h"
#include "passes/link/interface.h"
#include "passes/link/stage.h"
#include "passes/passes.h"

/* True for a type with an explicit layout, which no temporary may have. */
static bool has_layout(const burin_module *m, burin_ref type)
{
    burin_for_decorations(decoration, m, type) {
        const uint32_t kind = burin_decoration_kind(m, decoration);
        if (kind == BURIN_DECORATION_OFFSET ||
            (kind >= BURIN_DECORATION_BLOCK && kind <= BURIN_DECORATION_MATRIX_STRIDE))
            return true;
    }
    return false;
}

bool burin_can_shadow(const burin_interface *side, const burin_varying *varying)
{
    const burin_module *m = side->m;
    const burin_ref type = burin_pointee_of(m, varying->var);
    if (varying->pin >= BURIN_PIN_CAPTURED || varying->vertices || varying->is_interpolated ||
        burin_is_shared(side) || !burin_is_plain_data(m, type))
        return false;
    /* A plain struct can stand in for a block that is only used member by member. */
    const bool may_differ = burin_op_of(m, type) == BURIN_OP_TYPE_STRUCT &&
                            !varying->is_accessed_whole && !burin_arg_count(m, varying->var);
    for (uint32_t part = varying->first + may_differ; part < varying->end; part++)
        if (has_layout(m, burin_part_at(side, part)->type))
            return false;
    return true;
}

static burin_ref make_temporary(const burin_interface *side, const burin_varying *varying,
                                burin_ref start)
{
    burin_module *m = side->m;
    burin_ref type = burin_pointee_of(m, varying->var);
    if (has_layout(m, type)) {
        const burin_ref plain = burin_create(m, BURIN_OP_TYPE_STRUCT, 0);
        burin_append_from(m, plain, type, 0);
        type = burin_finish_type(m, plain);
    }
    burin_builder b = burin_builder_before(m, start);
    const burin_ref temporary =
        varying->is_used_in_callee
            ? burin_add_global_variable(m, side->entry, BURIN_STORAGE_CLASS_PRIVATE, type)
            : burin_build(&b, BURIN_OP_VAR,
                          burin_pointer_type(m, BURIN_STORAGE_CLASS_FUNCTION, type));
    burin_append_from(m, temporary, varying->var, 0);
    burin_truncate(m, varying->var, 0);
    burin_set_flag(m, temporary, burin_at(m, varying->var)->flags & BURIN_RELAXED);
    return temporary;
}

static void emit_copy(const burin_interface *side, burin_ref before, burin_ref to, burin_ref from,
                      uint32_t part)
{
    burin_module *m = side->m;
    burin_builder builder = burin_builder_before(m, before), *b = &builder;
    const burin_ref value = burin_load(b, burin_part_pointer(b, side, from, part, 0));
    burin_set_flag(m, value, burin_at(m, from)->flags & BURIN_RELAXED);
    burin_store(b, burin_part_pointer(b, side, to, part, 0), value);
}

/* Copies vector by vector, so that the other passes see what goes where. */
static void copy_leaves(const burin_interface *side, const burin_varying *varying, burin_ref before,
                        burin_ref to, burin_ref from)
{
    for (uint32_t part = varying->first; part < varying->end; part++)
        if (burin_is_leaf(side, part) && burin_leaf_of(side, part) == part)
            emit_copy(side, before, to, from, part);
}

static void redirect(const burin_interface *side, const burin_use *use, burin_ref temporary)
{
    burin_module *m = side->m;
    const burin_ref var = burin_varying_of(side, use->part)->var;
    burin_for_args(arg, m, use->ref)
        if (*arg == var)
            *arg = temporary;
    if (!burin_narrows_pointer(burin_op_of(m, use->ref)))
        return;
    const bool is_whole = burin_pointee_of(m, use->ref) == burin_pointee_of(m, var);
    const burin_ref type = burin_pointer_type(m, burin_storage_of(m, temporary),
                                              burin_pointee_of(m, is_whole ? temporary : use->ref));
    burin_at(m, use->ref)->type = type;
}

/* Only a variable that is to be EDITED is copied. */
static bool move_to_temporaries(burin_interface *side)
{
    burin_module *m = side->m;
    const burin_ref start =
        burin_after_params(m, burin_body(m, burin_entry_function(m, side->entry)));
    bool changed = false;
    burin_for_varyings(varying, side) {
        if (varying->action == BURIN_VARYING_KEPT || burin_failed(m))
            continue;
        const burin_ref temporary = make_temporary(side, varying, start);
        varying->temporary = temporary;
        if (varying->action == BURIN_VARYING_REPLACED)
            burin_undeclare(m, varying->var);
        else if (side->storage == BURIN_STORAGE_CLASS_INPUT)
            copy_leaves(side, varying, start, temporary, varying->var);
        else
            burin_for_items(i, side->emit_points)
                copy_leaves(side, varying, side->emit_points.items[i], varying->var, temporary);
        changed = true;
    }
    for (uint32_t i = 0; changed && i < side->uses.count && !burin_failed(m); i++) {
        const burin_varying *varying = burin_varying_of(side, side->uses.items[i].part);
        if (varying->action != BURIN_VARYING_KEPT)
            redirect(side, &side->uses.items[i], varying->temporary);
    }
    return changed;
}

bool burin_demote_varyings(burin_interface *side)
{
    if (!move_to_temporaries(side))
        return false;
    burin_forget_undeclared(side->m);
    return true;
}

static bool shadow(burin_pass_context *c, burin_ref entry, uint32_t storage)
{
    burin_module *m = c->m;
    burin_interface side;
    if (!burin_open_interface(&side, c, entry, storage) || !burin_find_uses(&side, false))
        return false;
    burin_for_varyings(varying, &side) {
        bool is_used = varying->is_loaded || varying->is_stored || burin_arg_count(m, varying->var);
        if (is_used && burin_can_shadow(&side, varying))
            varying->action = BURIN_VARYING_EDITED;
    }
    return move_to_temporaries(&side);
}

bool burin_io_to_temporaries(burin_pass_context *c, const burin_io_to_temporaries_options *options)
{
    burin_module *m = c->m;
    const unsigned linked = burin_consumer_of(c) ? BURIN_MODE_OUTPUT : 0;
    const unsigned modes = options->modes != BURIN_OMITTED ? options->modes
                           : c->stage                      ? linked
                                                           : BURIN_ALL_MODES;
    const burin_ref entry = modes ? burin_single_entry_point(m, BURIN_ANY_MODEL) : 0;
    bool changed = entry && modes & BURIN_MODE_INPUT && shadow(c, entry, BURIN_STORAGE_CLASS_INPUT);
    changed |= entry && modes & BURIN_MODE_OUTPUT && shadow(c, entry, BURIN_STORAGE_CLASS_OUTPUT);
    return changed;
}
