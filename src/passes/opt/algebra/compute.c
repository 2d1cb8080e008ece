/* Evaluates the constant terms and conditions of a rule, with the arithmetic of constant
 * folding. */
#include "passes/opt/algebra/algebra.h"

static burin_format format_of(const burin_view *view)
{
    return view->kind == BURIN_CLASS_FLOAT ? burin_ieee_format(view->bits)
                                           : (burin_format){.bits = view->bits};
}

static void load(burin_value *value, const burin_view *view)
{
    value->format = format_of(view);
    value->rows = view->count;
    value->columns = 1;
    for (unsigned i = 0; i < BURIN_MAX_COMPONENTS; i++)
        value->components[0][i] = view->values[i];
}

static bool compute_operation(const burin_match *match, const burin_term *term, burin_view *view)
{
    burin_value operands[BURIN_MAX_OPERANDS];
    burin_value result;
    for (unsigned i = 0; i < term->count; i++) {
        burin_view operand;
        if (!burin_compute(match, burin_term_operand(term, i), &operand))
            return false;
        load(&operands[i], &operand);
    }
    load(&result, view);
    /* A constant that overflows or underflows would lose a result that the separate steps
     * preserved. */
    const bool is_sure = burin_try_evaluate((burin_op)term->code, operands, &result);
    for (unsigned i = 0; i < BURIN_MAX_COMPONENTS; i++)
        view->values[i] = result.components[0][i];
    return is_sure;
}

static burin_bounds bounds_of(const burin_match *match, burin_ref value, unsigned component)
{
    burin_recent_ranges *recent = &match->algebra->ranges[component];
    if (recent->integer != value)
        recent->bounds = burin_bounds_of(match->m, value, component);
    recent->integer = value;
    return recent->bounds;
}

/* Evaluates a bound from range analysis. Returns false if nothing is known, so that the rule does
 * not fire. */
static bool compute_bound(const burin_match *match, const burin_term *term, burin_view *view)
{
    const burin_view *of = &match->variables[burin_term_operand(term, 0)->code];
    for (unsigned i = 0; i < view->count; i++) {
        const burin_bounds bounds = of->source ? bounds_of(match, of->source, of->components[i])
                                               : (burin_bounds){of->values[i], of->values[i]};
        if (bounds.most == burin_truncate_bits(UINT64_MAX, view->bits))
            return false;
        view->values[i] = term->form == BURIN_FORM_MOST ? bounds.most : bounds.may_set;
    }
    return true;
}

uint64_t burin_literal_bits(const burin_match *match, const burin_term *literal)
{
    const burin_rule_literal *row = &burin_rule_literals[literal->code];
    return row->bits[burin_width_index(match->widths[row->variable])];
}

bool burin_compute(const burin_match *match, const burin_term *term, burin_view *view)
{
    if (term->form == BURIN_FORM_VARIABLE) {
        *view = match->variables[term->code];
        return true;
    }
    *view = (burin_view){.kind = term->kind,
                         .bits = (uint8_t)burin_size_in(match->widths, term->width),
                         .count = (uint8_t)burin_size_in(match->components, term->components)};
    if (term->form == BURIN_FORM_OPERATION)
        return compute_operation(match, term, view);
    if (term->form != BURIN_FORM_LITERAL)
        return compute_bound(match, term, view);
    for (unsigned i = 0; i < view->count; i++)
        view->values[i] = burin_literal_bits(match, term);
    return true;
}

/* Stops at the first part of a conjunction that fails, so a rule puts its cheap tests first. */
static bool holds(const burin_match *match, const burin_term *test)
{
    if (test->form == BURIN_FORM_OPERATION && test->code == BURIN_OP_AND)
        return holds(match, burin_term_operand(test, 0)) &&
               holds(match, burin_term_operand(test, 1));
    burin_view truth;
    if (!burin_compute(match, test, &truth))
        return false;
    return truth.values[0] && burin_is_uniform_view(&truth);
}

bool burin_condition_holds(const burin_match *match)
{
    return !match->rule->condition || holds(match, &burin_terms[match->rule->condition]);
}
