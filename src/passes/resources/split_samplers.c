/* Splits combined image samplers into textures and samplers. Vulkan lets both halves be read from
 * one combined descriptor, so they keep its binding and nothing changes for the application.
 *
 * Values that flow into one another, through calls too, form one class of a union-find, and a class
 * is split whole. Each value becomes its own texture half, and a copy of it gives the sampler. */
#include "passes/resources/split_samplers.h"

#include "analysis/descriptors.h"
#include "ir/builder.h"
#include "ir/image_types.h"
#include "ir/retype.h"
#include "passes/passes.h"

#include <string.h>

typedef struct splitter {
    burin_module *m;
    uint32_t count;      /* Of the refs that the tables cover. */
    burin_ref *parents;  /* 0 for a value that holds no combined sampler. */
    bool *is_chosen;     /* Of the root of a class. */
    burin_ref *samplers; /* 0 until it is split, and for a texel buffer, which has none. */
    burin_refs operands;
} splitter;

static burin_ref innermost(const burin_module *m, burin_ref type)
{
    return burin_without_arrays(
        m, burin_op_of(m, type) == BURIN_OP_TYPE_POINTER ? burin_arg(m, type, 1) : type);
}

static bool is_combined(const burin_module *m, burin_ref ref)
{
    return burin_is(m, ref, BURIN_HAS_TYPE) &&
           burin_op_of(m, innermost(m, burin_type_of(m, ref))) == BURIN_OP_TYPE_SAMPLED_IMAGE;
}

static burin_ref class_of(const splitter *s, burin_ref ref)
{
    if (!s->parents[ref])
        s->parents[ref] = ref;
    while (s->parents[ref] != ref)
        ref = s->parents[ref] = s->parents[s->parents[ref]];
    return ref;
}

static void unite(const splitter *s, burin_ref a, burin_ref b)
{
    if (!is_combined(s->m, a) || !is_combined(s->m, b))
        return;
    const burin_ref root = class_of(s, b);
    s->parents[class_of(s, a)] = root;
}

static void unite_operands(const splitter *s, burin_ref ref)
{
    const burin_module *m = s->m;
    const bool is_call = burin_op_of(m, ref) == BURIN_OP_CALL;
    if (is_call || burin_is_edge(m, ref)) {
        const burin_ref label =
            is_call ? burin_body(m, burin_arg(m, ref, 0)) : burin_target_of(m, ref);
        uint32_t index = is_call ? 1 : burin_first_value(m, ref);
        burin_for_params(param, m, label)
            unite(s, burin_arg(m, ref, index++), param);
        return;
    }
    burin_ref last = ref;
    burin_for_args(arg, m, ref) {
        if (burin_is(m, ref, BURIN_IS_DEBUG) || !is_combined(m, *arg))
            continue;
        unite(s, last, *arg);
        last = *arg;
    }
}

static bool is_split(const splitter *s, burin_ref operand)
{
    return burin_is_ref(operand) && operand < s->count && s->parents[operand] &&
           s->is_chosen[class_of(s, operand)];
}

/* The type of the texture half, or of the sampler half, which is 0 if there is none. */
static burin_ref half_type(burin_module *m, burin_ref type, bool of_sampler)
{
    const burin_ref image = burin_arg(m, innermost(m, type), 0);
    if (of_sampler && burin_literal_arg(m, image, BURIN_IMAGE_DIM) == BURIN_DIM_BUFFER)
        return 0;
    return burin_with_element(
        m, type,
        of_sampler ? burin_finish_type(m, burin_create(m, BURIN_OP_TYPE_SAMPLER, 0)) : image);
}

/* An undefined value is shared, and so cannot become its own half. */
static burin_ref half_of(const splitter *s, burin_ref value, bool of_sampler)
{
    if (!burin_is_undef(s->m, value))
        return of_sampler ? s->samplers[value] : value;
    const burin_ref type = half_type(s->m, burin_type_of(s->m, value), of_sampler);
    return type ? burin_undef(s->m, type) : 0;
}

static void add_suffix(burin_module *m, burin_ref ref, const char *suffix)
{
    const size_t length = strlen(burin_name_of(m, ref));
    const size_t size = length + strlen(suffix) + 1;
    char *name = length ? burin_arena_allocate(m->scratch, size, 1) : NULL;
    if (!name)
        return;
    memcpy(name, burin_name_of(m, ref), length);
    memcpy(name + length, suffix, size - length);
    const burin_ref text = burin_text(m, name, size - 1);
    burin_at(m, ref)->name = text;
}

/* Makes the sampler's copy of a variable or an instruction, just after it. `value` is what gives
 * the type: the instruction itself, or for a store its operand. */
static void split_instruction(splitter *s, burin_ref ref, burin_ref value)
{
    burin_module *m = s->m;
    const bool has_result = value == ref;
    const burin_ref sampler_type = has_result ? half_type(m, burin_type_of(m, ref), true) : 0;
    if (has_result) {
        const burin_ref texture_type = half_type(m, burin_type_of(m, ref), false);
        burin_at(m, ref)->type = texture_type;
    }
    if (has_result ? !sampler_type : !s->samplers[value])
        return;
    const burin_ref copy = burin_duplicate(m, ref);
    for (uint32_t i = 0; i < burin_arg_count(m, ref); i++) {
        const burin_ref operand = burin_arg(m, ref, i);
        if (!is_split(s, operand))
            continue;
        burin_set_arg(m, ref, i, half_of(s, operand, false));
        burin_set_arg(m, copy, i, half_of(s, operand, true));
    }
    burin_at(m, copy)->type = sampler_type;
    add_suffix(m, copy, "_sampler");
    if (burin_has_flag(m, ref, BURIN_DECLARED))
        burin_declare(m, copy, burin_next(m, ref));
    else
        burin_insert_before(m, copy, burin_next(m, ref));
    s->samplers[ref] = copy;
}

/* Each sampler follows its texture, in a call, an edge or an entry point's interface. */
static void add_sampler_operands(splitter *s, burin_ref ref)
{
    burin_module *m = s->m;
    s->operands.count = 0;
    for (uint32_t i = 0; i < burin_arg_count(m, ref); i++) {
        const burin_ref operand = burin_arg(m, ref, i);
        const bool splits = is_split(s, operand);
        const burin_ref texture = splits ? half_of(s, operand, false) : operand;
        const burin_ref sampler = splits ? half_of(s, operand, true) : 0;
        burin_push(m->scratch, s->operands, texture);
        if (sampler)
            burin_push(m->scratch, s->operands, sampler);
    }
    burin_truncate(m, ref, 0);
    burin_for_items(i, s->operands)
        burin_append(m, ref, s->operands.items[i]);
}

static void refuse(const splitter *s, burin_ref ref)
{
    burin_fail_unsupported(s->m,
                           "cannot split a combined image sampler that '%s' takes or gives; "
                           "legalise the module first",
                           burin_op_name(s->m, ref));
}

/* For the few operations that take a sampled image as one operand. */
static void recombine_operands(const splitter *s, burin_ref ref)
{
    burin_module *m = s->m;
    burin_builder b = burin_builder_before(m, ref);
    for (uint32_t i = 0; i < burin_arg_count(m, ref); i++) {
        const burin_ref half = burin_arg(m, ref, i);
        if (!is_split(s, half))
            continue;
        if (burin_op_of(m, burin_type_of(m, half)) != BURIN_OP_TYPE_IMAGE || !s->samplers[half] ||
            !burin_is(m, ref, BURIN_IS_PASS_THROUGH)) {
            refuse(s, ref);
            return;
        }
        const burin_ref type = burin_sampled_image_type(m, burin_type_of(m, half));
        const burin_ref pair =
            burin_build(&b, BURIN_OP_SAMPLED_IMAGE, type, half, s->samplers[half]);
        burin_set_flag(m, pair, burin_at(m, half)->flags & BURIN_NON_UNIFORM);
        burin_set_arg(m, ref, i, pair);
    }
}

/* A part that is taken from a struct has no operand to give its sampler. */
static bool takes_split_value(const splitter *s, burin_ref ref)
{
    burin_for_args(arg, s->m, ref)
        if (is_split(s, *arg))
            return true;
    return false;
}

static void split_use(splitter *s, burin_ref ref)
{
    burin_module *m = s->m;
    const burin_op op = burin_op_of(m, ref);
    const burin_ref first = burin_arg_count(m, ref) ? burin_arg(m, ref, 0) : 0;
    if (op == BURIN_OP_PARAM || burin_is(m, ref, BURIN_IS_DEBUG) ||
        (!is_split(s, ref) && !takes_split_value(s, ref)))
        return;
    if (op == BURIN_OP_SAMPLED_IMAGE) {
        s->samplers[ref] = burin_arg(m, ref, 1);
        burin_at(m, ref)->type = burin_type_of(m, first);
        burin_truncate(m, ref, 1);
        burin_change_op(m, ref, BURIN_OP_COPY);
    } else if (op == BURIN_OP_IMAGE) {
        burin_change_op(m, ref, BURIN_OP_COPY);
        if (burin_type_of(m, ref) != burin_type_of(m, first))
            burin_fail_unsupported(m, "cannot split a sampled image whose image changes its type");
    } else if (burin_is(m, ref, BURIN_IS_TEXTURE) && s->samplers[first]) {
        burin_set_arg(m, ref, 1, s->samplers[first]);
        if (burin_has_flag(m, first, BURIN_NON_UNIFORM))
            burin_set_flag(m, ref, BURIN_NON_UNIFORM_TEXTURE);
    } else if (is_split(s, ref)) {
        if (op == BURIN_OP_CALL || (op != BURIN_OP_VAR && !takes_split_value(s, ref)))
            refuse(s, ref);
        else
            split_instruction(s, ref, ref);
    } else if (op == BURIN_OP_CALL || burin_is_edge(m, ref)) {
        add_sampler_operands(s, ref);
    } else if ((op == BURIN_OP_STORE || op == BURIN_OP_COPY_MEMORY) && is_split(s, first)) {
        split_instruction(s, ref, first);
    } else {
        recombine_operands(s, ref);
    }
}

static void split_function(splitter *s, burin_ref func)
{
    burin_module *m = s->m;
    burin_for_body(ref, m, func)
        if (burin_op_of(m, ref) == BURIN_OP_PARAM && is_split(s, ref))
            split_instruction(s, ref, ref);
    burin_update_signature(m, func);
    burin_for_body(ref, m, func)
        if (ref < s->count)
            split_use(s, ref);
}

const burin_ref *burin_split_chosen_samplers(burin_module *m, const burin_refs *chosen,
                                             bool renames_textures)
{
    splitter s = {.m = m,
                  .count = m->count,
                  .parents = burin_arena_zeroed(m->scratch, m->count, sizeof *s.parents),
                  .is_chosen = burin_arena_zeroed(m->scratch, m->count, sizeof *s.is_chosen),
                  .samplers = burin_arena_zeroed(m->scratch, m->count, sizeof *s.samplers)};
    if (burin_failed(m) || !chosen->count)
        return burin_failed(m) ? NULL : s.samplers;
    burin_for_functions(func, m)
        burin_for_body(ref, m, func)
            unite_operands(&s, ref);
    burin_for_items(i, *chosen)
        s.is_chosen[class_of(&s, chosen->items[i])] = true;
    burin_for_declarations(ref, m) {
        if (burin_op_of(m, ref) != BURIN_OP_VAR || !is_split(&s, ref))
            continue;
        split_instruction(&s, ref, ref);
        if (renames_textures)
            add_suffix(m, ref, "_image");
    }
    burin_for_declarations(ref, m)
        if (burin_op_of(m, ref) == BURIN_OP_ENTRY_POINT)
            add_sampler_operands(&s, ref);
    burin_for_functions(func, m)
        split_function(&s, func);
    return burin_failed(m) ? NULL : s.samplers;
}

bool burin_split_samplers(burin_pass_context *c, const burin_split_samplers_options *options)
{
    burin_module *m = c->m;
    burin_refs chosen = {0};
    burin_for_declarations(ref, m)
        if (burin_op_of(m, ref) == BURIN_OP_VAR && is_combined(m, ref))
            burin_push(m->scratch, chosen, ref);
    /* A function that nothing calls has no variable to lead to it. */
    burin_for_functions(func, m)
        burin_for_params(param, m, burin_body(m, func))
            if (is_combined(m, param))
                burin_push(m->scratch, chosen, param);
    return chosen.count && burin_split_chosen_samplers(m, &chosen, options->rename);
}
