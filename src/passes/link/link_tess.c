/* Either tessellation stage may give a mode for both. This gives each stage all of them, and makes
 * the evaluation stage's patch size, which is the control stage's output count, a constant.
 * Real shaders do disagree, on spacing for one; that is left for the driver to settle. */
#include "ir/ir.h"
#include "passes/link/built_ins.h"
#include "passes/passes.h"

enum { MAX_CHOICES = 3 };

/* The modes of one row exclude one another. None of them is numbered 0. */
static const uint32_t choices[][MAX_CHOICES] = {
    {BURIN_EXECUTION_MODE_SPACING_EQUAL, BURIN_EXECUTION_MODE_SPACING_FRACTIONAL_EVEN,
     BURIN_EXECUTION_MODE_SPACING_FRACTIONAL_ODD},
    {BURIN_EXECUTION_MODE_TRIANGLES, BURIN_EXECUTION_MODE_QUADS, BURIN_EXECUTION_MODE_ISOLINES},
    {BURIN_EXECUTION_MODE_VERTEX_ORDER_CW, BURIN_EXECUTION_MODE_VERTEX_ORDER_CCW},
    {BURIN_EXECUTION_MODE_POINT_MODE},
    {BURIN_EXECUTION_MODE_OUTPUT_VERTICES},
};

static burin_ref find_choice(const burin_module *m, size_t row)
{
    burin_ref found = 0;
    for (uint32_t i = 0; i < MAX_CHOICES && choices[row][i] && !found; i++)
        found = burin_find_execution_mode(m, 0, choices[row][i]);
    return burin_op_of(m, found) == BURIN_OP_EXECUTION_MODE ? found : 0;
}

static void copy_mode(burin_module *to, const burin_module *from, burin_ref mode)
{
    const burin_ref entry = burin_single_entry_point(to, BURIN_ANY_MODEL);
    const burin_ref copy = burin_create(to, BURIN_OP_EXECUTION_MODE, 0);
    burin_append(to, copy, burin_entry_function(to, entry));
    for (uint32_t i = 1; i < burin_arg_count(from, mode); i++)
        burin_append(to, copy, burin_literal(to, burin_literal_arg(from, mode, i)));
    burin_declare(to, copy, burin_next(to, entry));
}

static bool merge_modes(burin_module *control, burin_module *evaluation, size_t row)
{
    const burin_ref first = find_choice(control, row);
    const burin_ref second = find_choice(evaluation, row);
    if (first && second)
        return false;
    if (first)
        copy_mode(evaluation, control, first);
    if (second)
        copy_mode(control, evaluation, second);
    return first || second;
}

static uint32_t patch_size(const burin_module *m)
{
    const burin_ref mode = burin_find_execution_mode(m, 0, BURIN_EXECUTION_MODE_OUTPUT_VERTICES);
    return mode ? burin_literal_arg(m, mode, 2) : 0;
}

bool burin_link_tess(burin_pass_context *c)
{
    burin_module *m = c->m;
    burin_module *evaluation = burin_consumer_of(c);
    if (!evaluation || c->stage->kind != BURIN_STAGE_TESSELLATION_CONTROL)
        return false;
    bool changed = false;
    for (size_t row = 0; row < sizeof choices / sizeof *choices; row++)
        changed |= merge_modes(m, evaluation, row);
    const uint32_t size = patch_size(m);
    if (size && size == patch_size(evaluation) && !burin_failed(m))
        changed |= burin_fix_built_in(c->stage->consumer, BURIN_BUILT_IN_PATCH_VERTICES, size);
    return changed;
}
