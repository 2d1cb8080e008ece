/* Where a shader's constants are only operands, most of its variants differ in nothing but the
 * numbers in some OpConstants. So one variant is written when the shader is loaded, with arbitrary
 * values, and a later one that is otherwise the same graph gets a copy with its own numbers.
 *
 * A variant's "layout" lists the part of its graph that the constants reach, with nodes numbered in
 * the order that they are met. It leaves out the bits of the "holes", which are the 32-bit
 * constants that specializing has made. A value that equals another constant shares its node, and
 * so gives another layout. */
#include "pipeline/variant_template.h"

#include "formats/spirv/spirv.h"
#include "ir/ir.h"
#include "passes/opt/algebra/internal_arithmetic.h"
#include "passes/opt/specialize.h"
#include "pipeline/context.h"

#include <string.h>

/* Each hole costs a search of the words when the template is made. */
enum { MAX_HOLES = 64 };

typedef struct survey {
    const burin_module *m;
    const burin_constant_reach *reach;
    burin_refs globals;       /* Those that are new or reached, as they are met. */
    burin_side_table numbers; /* Their positions there, from 1. */
    burin_refs layout, holes;
} survey;

/* Returns a word for an operand that does not depend on the order in which nodes were made. */
static uint32_t name_of(survey *s, burin_ref operand)
{
    const burin_module *m = s->m;
    if (!burin_is_ref(operand) || !burin_has_flag(m, operand, BURIN_GLOBAL) ||
        (operand < s->reach->original->count && s->reach->of[operand] == BURIN_NOT_REACHED))
        return operand;
    if (!burin_side_get(&s->numbers, operand) && burin_push(m->scratch, s->globals, operand))
        burin_side_set(m, &s->numbers, operand, s->globals.count);
    return BURIN_MAX_NODES + burin_side_get(&s->numbers, operand);
}

/* An integer that is 0 or has its top bit set is no hole. The writer makes such constants itself,
 * and would then use the one that is there. */
static bool is_hole(const burin_module *m, burin_ref ref)
{
    if (burin_op_of(m, ref) != BURIN_OP_CONST)
        return false;
    const burin_type_info info = burin_value_info(m, ref);
    return info.bits == 32 &&
           (info.kind == BURIN_CLASS_FLOAT || burin_const_bits(m, ref) - 1 < INT32_MAX);
}

static void describe(survey *s, burin_ref ref)
{
    enum { MAX_FIELDS = 10 };
    const burin_module *m = s->m;
    const burin_inst *inst = burin_at(m, ref);
    if (!burin_reserve(m->scratch, s->layout, MAX_FIELDS + (size_t)inst->count))
        return;
    uint32_t *to = s->layout.items + s->layout.count;
    const bool omits_bits = is_hole(m, ref);
    *to++ = inst->op;
    *to++ = omits_bits;
    if (inst->op != BURIN_OP_FORWARD) {
        *to++ = inst->flags;
        *to++ = inst->count;
        *to++ = name_of(s, inst->type);
        *to++ = name_of(s, inst->decorations);
        *to++ = name_of(s, inst->location);
        *to++ = inst->name;
        for (uint32_t i = 0; i < inst->count; i++)
            *to++ = name_of(s, burin_arg(m, ref, i));
    }
    if (omits_bits) {
        burin_push(m->scratch, s->holes, ref);
    } else if (inst->op != BURIN_OP_FORWARD && !inst->count) {
        *to++ = inst->bits.low;
        *to++ = inst->bits.high;
    }
    s->layout.count = (uint32_t)(to - s->layout.items);
}

static survey survey_variant(const burin_module *m, const burin_constant_reach *reach)
{
    survey s = {.m = m, .reach = reach};
    burin_for_items(i, reach->declarations)
        name_of(&s, reach->declarations.items[i]);
    burin_for_items(i, reach->users)
        describe(&s, reach->users.items[i]);
    burin_for_items(i, s.globals)
        describe(&s, s.globals.items[i]);
    return s;
}

/* True if nothing else in the words depends on the numbers. The workgroup's size is restated in an
 * execution mode, the writer checks the sizes of some types, and expansions look at constants. */
static bool writes_numbers_blindly(const burin_constant_reach *reach)
{
    const burin_module *m = reach->original;
    for (burin_ref ref = 0; ref < m->count; ref++)
        if (reach->of[ref] == BURIN_REACHED &&
            (burin_is(m, ref, BURIN_IS_PASS_THROUGH) ||
             (burin_is(m, ref, BURIN_IS_SPECIALIZABLE) &&
              burin_built_in_of(m, ref) == BURIN_BUILT_IN_WORKGROUP_SIZE)))
            return false;
    return !reach->reaches_type && !burin_may_have_internal_arithmetic(m);
}

/* Gives the constants values that are unlikely to equal any other, or to be special. */
static void choose_arbitrary_defaults(burin_module *m, const burin_constant_reach *reach)
{
    burin_for_items(i, reach->declarations) {
        const burin_ref ref = reach->declarations.items[i];
        if (burin_op_of(m, ref) != BURIN_OP_SPEC_CONST || burin_value_info(m, ref).bits != 32)
            continue;
        const bool is_float = burin_value_info(m, ref).kind == BURIN_CLASS_FLOAT;
        burin_at(m, ref)->bits.low = is_float ? 0x3FA5A5A5 + 0x1F3D1 * i : 1109 + 46 * i;
    }
}

static burin_variant_template write_sample(burin_module *m, const burin_constant_reach *reach,
                                           burin_arena *output)
{
    const burin_variant_template none = {0};
    burin_pass_context c = burin_pass_context_for(m);
    c.reach = reach;
    choose_arbitrary_defaults(m, reach);
    burin_set_spec_constants(&c, NULL, 0, true);
    if (burin_failed(m) || !burin_propagate_spec_constants(&c))
        return none;
    survey s = survey_variant(m, reach);
    const uint32_t *words = NULL;
    size_t count = 0;
    if (s.holes.count > MAX_HOLES || burin_failed(m))
        return none;
    burin_store_module(&c, output, &words, &count);
    burin_for_items(i, s.holes) {
        s.holes.items[i] =
            burin_failed(m) ? 0 : burin_find_literal(m, words, count, s.holes.items[i]);
        if (!s.holes.items[i])
            return none;
    }
    return (burin_variant_template){words, count, s.holes, s.layout};
}

burin_variant_template burin_make_variant_template(const burin_constant_reach *reach,
                                                   burin_arena *output)
{
    const burin_module *original = reach->original;
    const burin_report before = *original->report;
    burin_module copy = {.scratch = original->scratch, .report = original->report};
    burin_variant_template sample = {0};
    if (writes_numbers_blindly(reach) && burin_module_clone(&copy, original))
        sample = write_sample(&copy, reach, output);
    burin_module_destroy(&copy);
    if (!burin_failed(original))
        return sample;
    /* The arbitrary values may well make no valid module. */
    if (original->report->status != BURIN_ERROR_OUT_OF_MEMORY)
        *original->report = before;
    return (burin_variant_template){0};
}

static bool are_equal(const burin_refs *a, const burin_refs *b)
{
    return a->count == b->count &&
           (!a->count || memcmp(a->items, b->items, a->count * sizeof *a->items) == 0);
}

bool burin_fill_variant_template(const burin_variant_template *sample, const burin_module *m,
                                 const burin_constant_reach *reach, burin_arena *output,
                                 const uint32_t **words, size_t *count)
{
    if (!sample->count)
        return false;
    const burin_arena_mark mark = m->scratch->top;
    const survey s = survey_variant(m, reach);
    const bool fits = !burin_failed(m) && are_equal(&s.layout, &sample->layout);
    uint32_t *copy = fits ? burin_arena_allocate(output, sample->count, sizeof *copy) : NULL;
    if (copy) {
        *words = memcpy(copy, sample->words, sample->count * sizeof *copy);
        *count = sample->count;
        burin_for_items(i, s.holes)
            copy[sample->holes.items[i]] = burin_at(m, s.holes.items[i])->bits.low;
    }
    burin_arena_release(m->scratch, mark);
    return copy;
}
