/* Def-use analysis for varyings: follows each variable of an interface through the code, to the
 * scalars that are read and written. An aggregate that is loaded whole is read only as far as
 * something is taken out of it. */
#include "analysis/demand.h"
#include "analysis/pointers.h"
#include "passes/link/interface.h"

/* A whole outer array is rewritten vertex by vertex, up to the size of the largest patch. */
enum { MAX_VERTICES = 32 };

typedef struct finder {
    burin_interface *side;
    burin_module *m;
    uint32_t *use_of; /* For each node that is followed further, its use, from 1. */
    uint32_t store_group;
    bool is_exact, is_in_callee;
} finder;

bool burin_is_shared(const burin_interface *side)
{
    uint32_t model = burin_entry_model(side->m, side->entry);
    return side->storage == BURIN_STORAGE_CLASS_OUTPUT &&
           (model == BURIN_EXECUTION_MODEL_TESSELLATION_CONTROL ||
            model > BURIN_EXECUTION_MODEL_FRAGMENT);
}

static void touch(const burin_interface *side, uint32_t part, bool reads, bool writes)
{
    burin_part *found = burin_part_at(side, part);
    found->is_read |= reads;
    found->is_written |= writes;
    for (uint32_t i = 0; i < found->child_count; i++)
        touch(side, found->children + i, reads, writes);
}

static bool spans_vertices(const burin_interface *side, const burin_use *use)
{
    return burin_varying_of(side, use->part)->vertices && !use->vertex;
}

static void add_use(finder *f, burin_use use, bool is_followed)
{
    if (burin_push(f->m->scratch, f->side->uses, use) && is_followed)
        f->use_of[use.ref] = f->side->uses.count;
}

/* Applies the indices of a deref or of an extract. */
static void narrow(const finder *f, burin_use *use)
{
    const burin_module *m = f->m;
    for (uint32_t i = 1; i < burin_arg_count(m, use->ref) && !use->is_indexed; i++) {
        const burin_ref operand = burin_arg(m, use->ref, i);
        const burin_part *part = burin_part_at(f->side, use->part);
        if (spans_vertices(f->side, use)) {
            use->vertex = operand;
            continue;
        }
        uint32_t index = 0;
        if (burin_op_of(m, use->ref) == BURIN_OP_EXTRACT)
            index = burin_literal_value(m, operand);
        else if (!burin_known_index(m, operand, &index))
            index = UINT32_MAX;
        use->is_indexed = index >= part->child_count;
        use->part = use->is_indexed ? use->part : part->children + index;
    }
}

/* `use.ref` has the value of the part. */
static void follow_value(finder *f, burin_use use)
{
    const burin_interface *side = f->side;
    const bool is_free = burin_varying_of(side, use.part)->pin == BURIN_PIN_NONE;
    const bool is_aggregate = spans_vertices(side, &use) || !burin_is_leaf(side, use.part);
    const burin_part *part = burin_part_at(side, use.part);
    add_use(f, use, is_free && is_aggregate);
    if (is_free && is_aggregate)
        return;
    unsigned demanded =
        f->is_exact && is_free ? burin_demanded_components(f->m, use.ref) : BURIN_ALL_COMPONENTS;
    if (demanded == BURIN_ALL_COMPONENTS || !part->child_count)
        touch(side, use.part, demanded != 0, false);
    else
        for (uint32_t i = 0; i < part->child_count; i++)
            touch(side, part->children + i, demanded >> i & 1, false);
}

static void follow_access(finder *f, burin_use use)
{
    const burin_module *m = f->m;
    const burin_op op = burin_op_of(m, use.ref);
    burin_varying *varying = burin_varying_of(f->side, use.part);
    varying->is_accessed_whole |= use.part == varying->first;
    if (use.is_indexed)
        burin_pin_varying(varying, BURIN_PIN_INDEXED);
    if (spans_vertices(f->side, &use) &&
        burin_member_count(m, burin_pointee_of(m, varying->var)) > MAX_VERTICES)
        burin_pin_varying(varying, BURIN_PIN_WHOLE);
    if (op == BURIN_OP_STORE) {
        varying->is_stored = true;
        touch(f->side, use.part, false, true);
        add_use(f, use, false);
        return;
    }
    varying->is_loaded = true;
    varying->is_interpolated |= op != BURIN_OP_LOAD;
    follow_value(f, use);
}

static bool is_plain_access(const burin_interface *side, burin_ref ref)
{
    const burin_module *m = side->m;
    const bool is_input = side->storage == BURIN_STORAGE_CLASS_INPUT;
    switch (burin_op_of(m, ref)) {
    case BURIN_OP_LOAD:
        return !burin_access_mask(m, ref);
    case BURIN_OP_STORE:
        /* A conversion with a rounding mode must go straight into the store. */
        return !burin_access_mask(m, ref) && !is_input &&
               !burin_is_decorated(m, burin_arg(m, ref, 1), BURIN_DECORATION_FP_ROUNDING_MODE);
    case BURIN_OP_INTERPOLATE_AT_CENTROID:
    case BURIN_OP_INTERPOLATE_AT_SAMPLE:
    case BURIN_OP_INTERPOLATE_AT_OFFSET:
        return is_input && burin_type_of(m, ref) == burin_pointee_of(m, burin_arg(m, ref, 0));
    default:
        return false;
    }
}

static void escape(const burin_interface *side, uint32_t part)
{
    burin_varying *varying = burin_varying_of(side, part);
    if (varying->pin < BURIN_PIN_ESCAPES)
        touch(side, varying->first, true, true);
    burin_pin_varying(varying, BURIN_PIN_ESCAPES);
}

static void follow_operand(finder *f, burin_ref ref, const burin_ref *operand)
{
    const burin_module *m = f->m;
    const burin_op op = burin_op_of(m, ref);
    const bool is_first = operand == burin_args(m, ref);
    burin_use use = f->side->uses.items[f->use_of[*operand] - 1];
    use.ref = ref;
    use.store_group = f->store_group;
    burin_varying_of(f->side, use.part)->is_used_in_callee |= f->is_in_callee;

    if (!burin_is_pointer_type(m, burin_type_of(m, *operand))) {
        if (op == BURIN_OP_EXTRACT) {
            narrow(f, &use);
            follow_value(f, use);
        } else if (op != BURIN_OP_DEBUG) {
            touch(f->side, use.part, true, false);
        }
    } else if (op == BURIN_OP_DEBUG) {
        add_use(f, use, false);
    } else if (is_first && burin_narrows_pointer(op)) {
        narrow(f, &use);
        add_use(f, use, true);
    } else if (is_first && is_plain_access(f->side, ref)) {
        follow_access(f, use);
    } else {
        escape(f->side, use.part);
    }
}

static void follow_function(finder *f, burin_ref func)
{
    const burin_module *m = f->m;
    const bool emits = burin_entry_model(m, f->side->entry) == BURIN_EXECUTION_MODEL_GEOMETRY;
    f->is_in_callee = func != burin_entry_function(m, f->side->entry);
    burin_for_body(ref, m, func) {
        burin_for_args(arg, m, ref)
            if (f->use_of[*arg])
                follow_operand(f, ref, arg);
        const burin_op op = burin_op_of(m, ref);
        if (burin_is(m, ref, BURIN_ELIMINABLE | BURIN_IS_DEBUG) || op == BURIN_OP_STORE)
            continue;
        f->store_group++;
        if (emits ? op != BURIN_OP_EMIT_VERTEX && op != BURIN_OP_EMIT_STREAM_VERTEX
                  : op != BURIN_OP_RETURN || f->is_in_callee)
            continue;
        burin_push(m->scratch, f->side->emit_points, ref);
        if (f->is_in_callee)
            burin_for_varyings(varying, f->side)
                varying->is_used_in_callee = true;
    }
}

/* Runs demanded-components analysis from the module's side effects. */
static void find_demand(burin_module *m)
{
    burin_demand demand;
    burin_start_demand(&demand, m);
    if (burin_failed(m))
        return;
    burin_demand_all(&demand, &demand.effects);
    burin_demand_all(&demand, &demand.constructs);
    burin_for_declarations(ref, m)
        if (burin_op_of(m, ref) == BURIN_OP_VAR)
            burin_demand_components(&demand, ref, BURIN_ALL_COMPONENTS);
    burin_finish_demand(&demand);
}

bool burin_find_uses(burin_interface *side, bool is_exact)
{
    burin_module *m = side->m;
    if (!side->varyings.count)
        return true;
    finder f = {.side = side, .m = m, .is_exact = is_exact};
    f.use_of = burin_arena_zeroed(m->scratch, m->count, sizeof *f.use_of);
    if (is_exact)
        find_demand(m);
    if (burin_failed(m))
        return false;
    burin_for_varyings(varying, side) {
        if (varying->pin == BURIN_PIN_UNKNOWN_SIZE)
            continue;
        add_use(&f, (burin_use){.ref = varying->var, .part = varying->first}, true);
        if (burin_arg_count(m, varying->var))
            touch(side, varying->first, false, true);
    }
    burin_for_declarations(ref, m) {
        if (burin_op_of(m, ref) == BURIN_OP_FUNC)
            follow_function(&f, ref);
        else if (burin_is(m, ref, BURIN_HAS_TYPE) && !burin_is(m, ref, BURIN_IS_DEBUG))
            burin_for_args(arg, m, ref)
                if (f.use_of[*arg])
                    escape(side, side->uses.items[f.use_of[*arg] - 1].part);
    }
    return !burin_failed(m);
}
