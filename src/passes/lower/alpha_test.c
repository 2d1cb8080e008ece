/* Discards a fragment unless the alpha of its first colour passes a comparison. The test stands at
 * each return of the entry point, where the output has its final value and no derivative is still
 * to be taken. The failing arm discards, since the opposite comparison would let a NaN through. */
#include "passes/link/entry.h"
#include "passes/lower/invocation.h"
#include "passes/lower/supplied.h"
#include "passes/passes.h"

/* As VkCompareOp. */
enum { NEVER, ALWAYS = 7 };
enum { ALPHA = 3, DEPRECATES_KILL = 0x10600 };

static const burin_op comparisons[ALWAYS] = {BURIN_OP_NONE, BURIN_OP_FLT, BURIN_OP_FEQ,
                                             BURIN_OP_FLE,  BURIN_OP_FGT, BURIN_OP_FUNE,
                                             BURIN_OP_FGE};

typedef struct test {
    burin_module *m;
    uint32_t func;
    burin_ref colour; /* 0 to take alpha as 1. */
    burin_supplied reference;
} test;

static uint32_t number_on(const burin_module *m, burin_ref var, uint32_t decoration)
{
    const burin_ref note = burin_find_decoration(m, var, decoration);
    return note && !burin_is_member_decoration(m, note) ? burin_literal_arg(m, note, 2) : 0;
}

static burin_type_info element_info(const burin_module *m, burin_ref var)
{
    return burin_info(m, burin_without_arrays(m, burin_pointee_of(m, var)));
}

static bool is_first_colour(const burin_module *m, burin_ref var)
{
    return burin_op_of(m, var) == BURIN_OP_VAR &&
           burin_storage_of(m, var) == BURIN_STORAGE_CLASS_OUTPUT &&
           burin_is_decorated(m, var, BURIN_DECORATION_LOCATION) &&
           !number_on(m, var, BURIN_DECORATION_LOCATION) &&
           !number_on(m, var, BURIN_DECORATION_INDEX) &&
           element_info(m, var).kind == BURIN_CLASS_FLOAT && !element_info(m, var).columns;
}

/* False if there is no such colour. One without an alpha leaves `*holder` alone. */
static bool find_alpha(const burin_module *m, burin_ref entry, burin_ref *holder)
{
    bool has_colour = false;
    burin_for_args(var, m, entry) {
        if (!is_first_colour(m, *var))
            continue;
        has_colour = true;
        if (number_on(m, *var, BURIN_DECORATION_COMPONENT) + element_info(m, *var).rows ==
            ALPHA + 1)
            *holder = *var;
    }
    return has_colour;
}

static burin_ref read_alpha(const burin_site *s, burin_ref pointer)
{
    burin_module *m = s->m;
    const burin_ref real = burin_scalar_type(m, BURIN_CLASS_FLOAT, 32);
    if (!pointer)
        return burin_float_constant(m, real, 1);
    const burin_type_info info = element_info(m, pointer);
    while (!burin_failed(m) && burin_is_aggregate(m, burin_pointee_of(m, pointer)))
        pointer = burin_emit_member_pointer(m, s->before, pointer, 0);
    burin_ref colour = burin_site_load(s, pointer);
    if (info.bits != 32)
        colour = burin_site_op(s, BURIN_OP_F2F, burin_vector_type(m, real, info.rows), colour, 0);
    return burin_site_slice(s, colour, info.rows - 1U, 1);
}

static void test_before(const test *t, burin_ref leave)
{
    burin_module *m = t->m;
    const burin_op discard =
        m->version >= DEPRECATES_KILL ? BURIN_OP_TERMINATE_INVOCATION : BURIN_OP_KILL;
    if (t->func == NEVER) {
        burin_morph(m, leave, discard);
        return;
    }
    const burin_site site = {.m = m, .before = leave, .flags = BURIN_EXACT};
    const burin_ref alpha = read_alpha(&site, t->colour);
    const burin_ref passes = burin_site_test(&site, comparisons[t->func], alpha,
                                             burin_read_supplied(&site, t->reference));
    burin_make_exact(m, passes);
    const burin_ref branch = burin_emit_construct(m, leave, BURIN_OP_IF, passes);
    burin_emit(m, burin_peer(m, branch), BURIN_OP_JUMP, 0, burin_end_of(m, branch), 0);
    burin_emit(m, burin_end_of(m, branch), discard, 0, 0, 0);
}

bool burin_lower_alpha_test(burin_pass_context *c, const burin_lower_alpha_test_options *options)
{
    burin_module *m = c->m;
    test t = {.m = m, .func = options->func};
    if (t.func == BURIN_OMITTED)
        return burin_pass_needs(c, "a comparison, such as func=greater");
    if (t.func == ALWAYS || !burin_may_be_stage(m, BURIN_EXECUTION_MODEL_FRAGMENT))
        return false;
    const burin_ref entry = burin_only_entry_of(m, BURIN_EXECUTION_MODEL_FRAGMENT);
    if (!entry)
        return burin_pass_needs(c, "a module with just one fragment entry point");
    if (t.func != NEVER) {
        if (!options->alpha_one && !find_alpha(m, entry, &t.colour))
            return burin_pass_needs(c, "a colour of floats at location 0");
        t.reference = burin_supply(c, entry, burin_scalar_type(m, BURIN_CLASS_FLOAT, 32),
                                   options->push, options->constant);
        if (!t.reference.source)
            return false;
    }
    bool changed = t.reference.source != 0;
    burin_for_body(ref, m, burin_function_of(m, entry)) {
        if (burin_op_of(m, ref) != BURIN_OP_RETURN)
            continue;
        test_before(&t, ref);
        changed = true;
    }
    return changed;
}
