/* reassociate-offsets: rewrites the offset of each access as a base plus a constant, and gives
 * neighbouring accesses the same base. fold-offsets can then make immediates of the constants.
 * Integers wrap, so the offset has exactly the value that it had. */
#include "passes/machine/linear_forms.h"
#include "passes/machine/machine.h"
#include "passes/machine/open_regions.h"
#include "passes/passes.h"

enum { MAX_DEPTH = 12, KNOWN_BASES = 256 };

/* A value that earlier offsets were built on. */
typedef struct known_base {
    burin_ref value;
    burin_region_place place;
} known_base;

typedef struct reassociator {
    burin_module *m;
    burin_linear_forms forms;
    burin_side_table stripped; /* For a value: the same without its constant addends. */
    burin_open_regions open;
    known_base bases[KNOWN_BASES]; /* By the hash of their terms. */
} reassociator;

static bool is_constant(const burin_module *m, burin_ref value)
{
    return burin_op_of(m, value) == BURIN_OP_CONST;
}

/* Returns a value with the same terms, and without the constant addends within reach. It keeps the
 * shape of the expression, so what was shared or loop-invariant still is. A constant that is
 * subtracted from stays, since range analysis could not bound the negated rest. */
static burin_ref strip_constants(reassociator *r, burin_ref value, unsigned depth)
{
    burin_module *m = r->m;
    const burin_op op = burin_op_of(m, value);
    if (burin_side_get(&r->stripped, value))
        return burin_side_get(&r->stripped, value);
    if (depth == MAX_DEPTH || is_constant(m, value) ||
        !burin_linear_form_of(&r->forms, value).constant)
        return value;
    const bool is_sum = op == BURIN_OP_IADD || op == BURIN_OP_IOR;
    burin_ref args[2] = {burin_arg(m, value, 0), burin_arg(m, value, 1)};
    burin_ref result = value;
    if (is_sum && is_constant(m, args[0])) {
        result = strip_constants(r, args[1], depth + 1);
    } else if ((is_sum || op == BURIN_OP_ISUB) && is_constant(m, args[1])) {
        result = strip_constants(r, args[0], depth + 1);
    } else {
        for (uint32_t i = 0; i < burin_arg_count(m, value); i++)
            args[i] = strip_constants(r, args[i], depth + 1);
        burin_builder b = burin_builder_after(m, value);
        if (args[0] != burin_arg(m, value, 0) || args[1] != burin_arg(m, value, 1))
            result = burin_build_array(&b, is_sum ? BURIN_OP_IADD : op, burin_type_of(m, value),
                                       args, burin_arg_count(m, value));
    }
    burin_side_set(m, &r->stripped, value, result);
    return result;
}

static known_base *slot_for(reassociator *r, const burin_linear_form *form)
{
    uint32_t hash = 0;
    for (uint32_t i = 0; i < form->count; i++)
        hash = (hash + form->values[i]) * 31 + (uint32_t)(form->coefficients[i] % 251);
    return &r->bases[hash % KNOWN_BASES];
}

static burin_ref base_for(reassociator *r, burin_ref offset, const burin_linear_form *form)
{
    known_base *known = slot_for(r, form);
    if (burin_is_region_open(&r->open, known->place) &&
        burin_value_info(r->m, known->value).bits == burin_value_info(r->m, offset).bits) {
        const burin_linear_form earlier = burin_linear_form_of(&r->forms, known->value);
        if (burin_same_terms(&earlier, form))
            return known->value;
    }
    *known = (known_base){strip_constants(r, offset, 0), burin_current_region(&r->open)};
    return known->value;
}

static burin_ref reassociate(burin_builder *b, burin_ref ref, void *state)
{
    reassociator *r = state;
    burin_module *m = b->m;
    burin_track_regions(m, &r->open, ref);
    if (!burin_is_memory_intrinsic(burin_op_of(m, ref)))
        return 0;
    const uint32_t source = burin_varying_source(m, ref);
    const burin_ref offset = burin_arg(m, ref, source);
    if (is_constant(m, offset))
        return 0;
    const burin_linear_form form = burin_linear_form_of(&r->forms, offset);
    if (!form.count)
        return 0;
    const burin_ref base = base_for(r, offset, &form);
    const burin_linear_form base_form = burin_linear_form_of(&r->forms, base);
    const bool is_done = base == offset || (burin_op_of(m, offset) == BURIN_OP_IADD &&
                                            burin_arg(m, offset, 0) == base &&
                                            is_constant(m, burin_arg(m, offset, 1)));
    if (is_done || !burin_same_terms(&base_form, &form))
        return 0;
    const uint64_t rest = form.constant - base_form.constant;
    burin_set_arg(m, ref, source, rest ? burin_iadd(b, base, burin_int_like(b, base, rest)) : base);
    return ref;
}

bool burin_reassociate_offsets(burin_pass_context *c)
{
    reassociator r = {.m = c->m, .forms = {.m = c->m}};
    return burin_replace_each(c->m, reassociate, &r,
                              BURIN_INHERIT_NO_FLAGS | BURIN_ONLY_INTRINSICS);
}
