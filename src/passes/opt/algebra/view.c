/* Builds and compares views. view.h explains them. */
#include "passes/opt/algebra/view.h"

#include "ir/components.h"
#include "ir/constants.h"

#include <string.h>

static const uint8_t in_order[BURIN_MAX_COMPONENTS] = {0, 1, 2, 3};

/* Returns the first `count` components as one word, in which they are copied and compared without
 * a loop. */
static uint32_t packed(const uint8_t components[BURIN_MAX_COMPONENTS], unsigned count)
{
    static const uint8_t masks[2 * BURIN_MAX_COMPONENTS] = {0xFF, 0xFF, 0xFF, 0xFF};
    uint32_t word = 0, mask = 0;
    memcpy(&word, components, sizeof word);
    memcpy(&mask, masks + BURIN_MAX_COMPONENTS - count, sizeof mask);
    return word & mask;
}

static bool is_in_order(const uint8_t components[BURIN_MAX_COMPONENTS], unsigned count)
{
    return packed(components, count) == packed(in_order, count);
}

static burin_component_source trace(const burin_module *m, burin_ref value, unsigned index)
{
    if (burin_is_vector(burin_value_info(m, value)))
        return burin_trace_component(m, value, index);
    if (burin_op_of(m, value) != BURIN_OP_EXTRACT || burin_arg_count(m, value) != 2 ||
        !burin_is_vector(burin_value_info(m, burin_arg(m, value, 0))))
        return (burin_component_source){.scalar = value};
    burin_component_source component =
        burin_trace_component(m, burin_arg(m, value, 0), burin_literal_arg(m, value, 1));
    component.scalar = component.scalar ? component.scalar : value;
    return component;
}

/* Leaves the view alone unless its components are all constants, or all come from one value. */
static void look_through(const burin_module *m, burin_view *view)
{
    burin_component_source traced[BURIN_MAX_COMPONENTS];
    burin_ref source = 0, scalar = 0;
    for (unsigned i = 0; i < view->count; i++) {
        traced[i] = trace(m, view->source, view->components[i]);
        const burin_ref from = traced[i].vector ? traced[i].vector : traced[i].scalar;
        const bool is_constant = burin_op_of(m, traced[i].scalar) == BURIN_OP_CONST;
        const burin_ref origin = is_constant ? 0 : burin_without_sign_change(m, from);
        if (!from || (i && origin != source))
            return;
        source = origin;
        scalar = !i || traced[i].scalar == scalar ? traced[i].scalar : 0;
    }
    view->source = source;
    view->scalar = scalar;
    for (unsigned i = 0; i < view->count; i++) {
        view->components[i] = (uint8_t)traced[i].index;
        view->values[i] = source ? 0 : burin_const_bits(m, traced[i].scalar);
    }
}

static inline void start_view(const burin_module *m, burin_ref value, const uint8_t *components,
                              unsigned count, burin_view *view)
{
    const burin_type_info info = burin_value_info(m, value);
    *view = (burin_view){.source = value,
                         .scalar = burin_is_scalar(info) ? value : 0,
                         .kind = info.kind,
                         .bits = info.bits,
                         .count = (uint8_t)count};
    const uint32_t picked = packed(components, burin_is_scalar(info) ? 0 : count);
    memcpy(view->components, &picked, sizeof picked);
    view->whole = count == info.rows && is_in_order(view->components, count) ? value : 0;
}

void burin_view_itself(const burin_module *m, burin_ref value, burin_view *view)
{
    start_view(m, value, in_order, burin_value_info(m, value).rows, view);
}

void burin_view_components(const burin_module *m, burin_ref value,
                           const uint8_t components[BURIN_MAX_COMPONENTS], unsigned count,
                           burin_view *view)
{
    start_view(m, value, components, count, view);
    view->source = burin_without_sign_change(m, value);
    const burin_op op = burin_op_of(m, view->source);
    if (op == BURIN_OP_CONST) {
        for (unsigned i = 0; i < BURIN_MAX_COMPONENTS; i++)
            view->values[i] = burin_const_bits(m, view->source);
        view->source = 0;
    } else if (burin_moves_components(op)) {
        look_through(m, view);
    }
}

void burin_view_whole(const burin_module *m, burin_ref value, burin_view *view)
{
    burin_view_components(m, value, in_order, burin_value_info(m, value).rows, view);
}

burin_view burin_view_component(const burin_view *view, unsigned index)
{
    burin_view component = *view;
    component.count = 1;
    component.whole = view->count == 1 ? view->whole : view->scalar;
    component.components[0] = view->components[index];
    component.values[0] = view->values[index];
    return component;
}

bool burin_is_uniform_view(const burin_view *view)
{
    for (unsigned i = 1; i < view->count; i++)
        if (view->source ? view->components[i] != view->components[0]
                         : view->values[i] != view->values[0])
            return false;
    return true;
}

bool burin_views_are_equal(const burin_view *a, const burin_view *b)
{
    if (a->source != b->source || a->count != b->count)
        return false;
    if (a->source)
        return packed(a->components, a->count) == packed(b->components, a->count);
    return !memcmp(a->values, b->values, a->count * sizeof *a->values);
}

bool burin_views_whole_source(const burin_module *m, const burin_view *view)
{
    return view->source && burin_value_info(m, view->source).rows == view->count &&
           is_in_order(view->components, view->count);
}
