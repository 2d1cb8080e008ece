/* Alpha test lowering: discards a fragment unless the alpha of color 0 passes a comparison. The
 * test goes before each return of the entry point, where the output has its final value and no
 * derivative is still to be taken. The else arm discards, since the opposite comparison would let a
 * NaN through. */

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
    burin_ref color; /* 0 to take alpha as 1. */
    burin_supplied reference;
} test;

static burin_type_info element_info(const burin_module *m, burin_ref var)
{
    return burin_info(m, burin_without_arrays(m, burin_pointee_of(m, var)));
}

static bool is_first_color(const burin_module *m, burin_ref var)
{
    return burin_op_of(m, var) == BURIN_OP_VAR &&
           burin_storage_of(m, var) == BURIN_STORAGE_CLASS_OUTPUT &&
           burin_is_decorated(m, var, BURIN_DECORATION_LOCATION) &&
           !burin_get_decoration(m, var, BURIN_DECORATION_LOCATION, 0) &&
           !burin_get_decoration(m, var, BURIN_DECORATION_INDEX, 0) &&
           element_info(m, var).kind == BURIN_CLASS_FLOAT && !element_info(m, var).columns;
}

/* Returns whether the entry point has a color 0. Sets `*holder` to the variable with its alpha, if
 * there is one. */
static bool find_alpha(const burin_module *m, burin_ref entry, burin_ref *holder)
{
    bool has_color = false;
    burin_for_args(var, m, entry) {
        if (!is_first_color(m, *var))
            continue;
        has_color = true;
        if (burin_get_decoration(m, *var, BURIN_DECORATION_COMPONENT, 0) +
                element_info(m, *var).rows ==
            ALPHA + 1)
            *holder = *var;
    }
    return has_color;
}

static burin_ref read_alpha(burin_builder *b, burin_ref pointer)
{
    burin_module *m = b->m;
    const burin_ref f32 = burin_float_type(m, 32, 1);
    if (!pointer)
        return burin_const_float(m, f32, 1);
    const burin_type_info info = element_info(m, pointer);
    while (!burin_failed(m) && burin_is_aggregate(m, burin_pointee_of(m, pointer)))
        pointer = burin_deref_member(b, pointer, 0);
    burin_ref color = burin_load(b, pointer);
    if (info.bits != 32)
        color = burin_f2f(b, burin_vector_type(m, f32, info.rows), color);
    return burin_slice(b, color, info.rows - 1U, 1);
}

static void test_before(const test *t, burin_ref exit)
{
    burin_module *m = t->m;
    const burin_op discard =
        m->version >= DEPRECATES_KILL ? BURIN_OP_TERMINATE_INVOCATION : BURIN_OP_KILL;
    if (t->func == NEVER) {
        burin_morph(m, exit, discard);
        return;
    }
    burin_builder builder = burin_builder_before(m, exit), *b = &builder;
    b->flags = BURIN_EXACT;
    const burin_ref passes = burin_alu(b, comparisons[t->func], read_alpha(b, t->color),
                                       burin_read_supplied(b, t->reference));
    burin_make_exact(m, passes);
    burin_begin_if(b, passes);
    burin_else(b);
    burin_build(b, discard, 0);
    burin_end_if(b);
}

bool burin_lower_alpha_test(burin_pass_context *c, const burin_lower_alpha_test_options *options)
{
    burin_module *m = c->m;
    test t = {.m = m, .func = options->func};
    if (t.func == BURIN_OMITTED)
        return burin_pass_needs(c, "a comparison, such as func=greater");
    if (t.func == ALWAYS || !burin_may_be_stage(m, BURIN_EXECUTION_MODEL_FRAGMENT))
        return false;
    const burin_ref entry = burin_single_entry_point(m, BURIN_EXECUTION_MODEL_FRAGMENT);
    if (!entry)
        return burin_pass_needs(c, "a module with just one fragment entry point");
    if (t.func != NEVER) {
        if (!options->alpha_one && !find_alpha(m, entry, &t.color))
            return burin_pass_needs(c, "a colour of floats at location 0");
        t.reference =
            burin_supply(c, entry, burin_float_type(m, 32, 1), options->push, options->constant);
        if (!t.reference.source)
            return false;
    }
    bool changed = t.reference.source != 0;
    burin_for_body(ref, m, burin_entry_function(m, entry)) {
        if (burin_op_of(m, ref) != BURIN_OP_RETURN)
            continue;
        test_before(&t, ref);
        changed = true;
    }
    return changed;
}
