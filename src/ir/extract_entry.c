/* The copy starts as a clone, so it has room for any part of the source, and text and long operand
 * lists keep their places in the pool. */
#include "ir/extract_entry.h"

#include "ir/ir.h"

enum { FIRST_COPY = BURIN_DECLARATIONS + 1 };

static bool is_mode(const burin_module *m, burin_ref ref)
{
    return burin_op_of(m, ref) == BURIN_OP_EXECUTION_MODE ||
           burin_op_of(m, ref) == BURIN_OP_EXECUTION_MODE_ID;
}

static bool is_common(const burin_module *m, burin_ref ref)
{
    if (burin_is(m, ref, BURIN_IS_CONSTANT | BURIN_IS_SPECIALIZABLE))
        return burin_built_in_of(m, ref) == BURIN_BUILT_IN_WORKGROUP_SIZE;
    const burin_op op = burin_op_of(m, ref);
    return !burin_is(m, ref, BURIN_HAS_RESULT) && op != BURIN_OP_ENTRY_POINT && !is_mode(m, ref) &&
           burin_category_of(op) != BURIN_CATEGORY_SOURCE_INFO;
}

bool burin_start_extracting(burin_extractor *x, const burin_module *source, burin_arena *arena)
{
    *x = (burin_extractor){.source = source,
                           .copy = {.scratch = arena, .report = arena->report},
                           .modes = burin_arena_zeroed(arena, source->count, sizeof *x->modes),
                           .copies = burin_arena_zeroed(arena, source->count, sizeof *x->copies)};
    if (!x->modes || !x->copies || !burin_reserve(arena, x->originals, source->count) ||
        !burin_module_clone(&x->copy, source))
        return false;
    for (burin_ref ref = burin_prev(source, BURIN_DECLARATIONS); ref != BURIN_DECLARATIONS;
         ref = burin_prev(source, ref)) {
        if (!is_mode(source, ref))
            continue;
        x->modes[ref] = x->modes[burin_arg(source, ref, 0)];
        x->modes[burin_arg(source, ref, 0)] = ref;
    }
    burin_for_declarations(ref, source)
        if (is_common(source, ref))
            burin_push(arena, x->common, ref);
    return !burin_failed(&x->copy);
}

void burin_stop_extracting(burin_extractor *x)
{
    burin_module_destroy(&x->copy);
}

/* Gives the node a place in the copy, to be filled in its turn. */
static burin_ref copy_of(burin_extractor *x, burin_ref operand)
{
    if (!burin_is_ref(operand) || operand < FIRST_COPY)
        return operand;
    if (!x->copies[operand]) {
        x->copies[operand] = FIRST_COPY + x->originals.count;
        x->originals.items[x->originals.count++] = operand;
    }
    return x->copies[operand];
}

static void fill(burin_extractor *x, burin_ref original)
{
    const burin_module *source = x->source;
    const burin_ref ref = x->copies[original];
    burin_inst *inst = burin_at(&x->copy, ref);
    *inst = *burin_at(source, original);
    inst->type = copy_of(x, inst->type);
    inst->name = copy_of(x, inst->name);
    inst->decorations = copy_of(x, inst->decorations);
    inst->location = copy_of(x, inst->location);
    for (uint32_t i = 0; i < inst->count; i++)
        burin_args(&x->copy, ref)[i] = copy_of(x, burin_arg(source, original, i));
    if (inst->op == BURIN_OP_FUNC)
        inst->func.body = copy_of(x, inst->func.body);
    if (inst->flags & BURIN_DECLARED) {
        burin_insert_before(&x->copy, ref, BURIN_DECLARATIONS);
    } else if (!(inst->flags & BURIN_GLOBAL)) {
        inst->prev = copy_of(x, inst->prev);
        inst->next = copy_of(x, inst->next);
    }
}

burin_ref burin_extract_entry(burin_extractor *x, burin_ref entry)
{
    while (x->originals.count)
        x->copies[burin_pop(x->originals)] = 0;
    burin_remove_between(&x->copy, BURIN_DECLARATIONS, BURIN_DECLARATIONS);
    burin_for_items(i, x->common)
        copy_of(x, x->common.items[i]);
    copy_of(x, entry);
    for (burin_ref mode = x->modes[burin_arg(x->source, entry, BURIN_ENTRY_FUNCTION)]; mode;
         mode = x->modes[mode])
        copy_of(x, mode);
    burin_for_items(i, x->originals)
        fill(x, x->originals.items[i]);
    x->copy.count = FIRST_COPY + x->originals.count;
    return x->copies[entry];
}
