/* Evaluates the constant terms and conditions of a rule, with the arithmetic of constant
 * folding. */
#include "passes/opt/algebra/algebra.h"

#include <string.h>

static bool evaluate(const burin_match *match, const burin_term *term, burin_value *value);

static bool evaluate_operation(const burin_match *match, const burin_term *term,
                               burin_value *result)
{
    burin_value operands[BURIN_MAX_OPERANDS];
    for (unsigned i = 0; i < term->count; i++)
        if (!evaluate(match, burin_term_operand(term, i), &operands[i]))
            return false;
    /* A constant that overflows or underflows would lose a result that the separate steps
     * preserved. */
    return burin_try_evaluate((burin_op)term->code, operands, result);
}

/* Evaluates a bound from range analysis. Returns false if nothing is known, so that the rule does
 * not fire. */
static bool evaluate_bound(const burin_match *match, const burin_term *term, burin_value *value)
{
    const burin_view *of = &match->variables[burin_term_operand(term, 0)->code];
    for (unsigned i = 0; i < value->rows; i++) {
        const burin_bounds bounds = of->source ? burin_recent_bounds(match->m, match->algebra,
                                                                     of->source, of->components[i])
                                               : (burin_bounds){of->values[i], of->values[i]};
        if (bounds.most == burin_truncate_bits(UINT64_MAX, value->format.bits))
            return false;
        value->components[0][i] = term->form == BURIN_FORM_MOST ? bounds.most : bounds.may_set;
    }
    return true;
}

uint64_t burin_literal_bits(const burin_match *match, const burin_term *literal)
{
    const burin_rule_literal *row = &burin_rule_literals[literal->code];
    return row->bits[burin_width_index(match->widths[row->variable])];
}

static void set_type(burin_value *value, unsigned kind, unsigned bits, unsigned count)
{
    value->format =
        kind == BURIN_CLASS_FLOAT ? burin_ieee_format(bits) : (burin_format){.bits = (uint8_t)bits};
    value->rows = (uint8_t)count;
    value->columns = 1;
}

static inline bool evaluate(const burin_match *match, const burin_term *term, burin_value *value)
{
    if (term->form == BURIN_FORM_VARIABLE) {
        const burin_view *view = &match->variables[term->code];
        set_type(value, view->kind, view->bits, view->count);
        memcpy(value->components[0], view->values, sizeof view->values);
        return true;
    }
    set_type(value, term->kind, burin_size_in(match->widths, term->width),
             burin_size_in(match->components, term->components));
    if (term->form == BURIN_FORM_OPERATION)
        return evaluate_operation(match, term, value);
    if (term->form != BURIN_FORM_LITERAL)
        return evaluate_bound(match, term, value);
    const uint64_t bits = burin_literal_bits(match, term);
    for (unsigned i = 0; i < BURIN_MAX_COMPONENTS; i++)
        value->components[0][i] = bits;
    return true;
}

bool burin_compute(const burin_match *match, const burin_term *term, burin_view *view)
{
    if (term->form == BURIN_FORM_VARIABLE) {
        *view = match->variables[term->code];
        return true;
    }
    burin_value value;
    if (!evaluate(match, term, &value))
        return false;
    *view = (burin_view){.kind = term->kind, .bits = value.format.bits, .count = value.rows};
    for (unsigned i = 0; i < view->count; i++)
        view->values[i] = value.components[0][i];
    return true;
}

/* Stops at the first part of a conjunction that fails, so a rule puts its cheap tests first. */
static bool holds(const burin_match *match, const burin_term *test)
{
    if (test->form == BURIN_FORM_OPERATION && test->code == BURIN_OP_AND)
        return holds(match, burin_term_operand(test, 0)) &&
               holds(match, burin_term_operand(test, 1));
    burin_value truth;
    if (!evaluate(match, test, &truth))
        return false;
    for (unsigned i = 0; i < truth.rows; i++)
        if (!truth.components[0][i])
            return false;
    return true;
}

bool burin_condition_holds(const burin_match *match)
{
    return !match->rule->condition || holds(match, &burin_terms[match->rule->condition]);
}
