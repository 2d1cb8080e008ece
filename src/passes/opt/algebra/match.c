/* The pattern matcher: matches a rule's pattern against an instruction, component by component, and
 * binds its variables and sizes. */
#include "passes/opt/algebra/algebra.h"

#include <string.h>

/* A view, with the operand and the matched parent through which the pattern reached it. */
typedef struct place {
    const burin_view *view;
    burin_ref via;
    uint8_t parent;
} place;

static inline bool match_term(burin_match *match, const burin_term *term, place at);

static bool match_size(uint8_t *variables, unsigned wanted, uint8_t size)
{
    if (wanted < BURIN_SIZE_VARIABLE)
        return wanted == size;
    uint8_t *variable = &variables[wanted - BURIN_SIZE_VARIABLE];
    *variable = *variable ? *variable : size;
    return *variable == size;
}

static bool match_type(burin_match *match, const burin_term *term, const burin_view *view)
{
    unsigned kind = view->kind == BURIN_CLASS_SINT ? BURIN_CLASS_UINT : view->kind;
    return (term->kind == kind || term->kind == BURIN_CLASS_OTHER) &&
           match_size(match->widths, term->width, view->bits) &&
           match_size(match->components, term->components, view->count);
}

static bool match_marks(const burin_module *m, unsigned marks, const burin_view *view)
{
    if (!view->source)
        return !(marks & BURIN_MARK_VARYING);
    const burin_op op = burin_op_of(m, view->source);
    return !(marks & BURIN_MARK_CONST) &&
           !(marks & BURIN_MARK_NOT_SIGN && (op == BURIN_OP_FSIGN || op == BURIN_OP_SIGNUM));
}

static bool match_facts(const burin_match *match, unsigned wanted, const burin_view *view)
{
    for (unsigned i = 0; i < view->count; i++) {
        unsigned facts = view->source ? burin_recent_facts(match->m, match->algebra, view->source,
                                                           view->components[i])
                                      : burin_facts_of_bits(view->bits, view->values[i]);
        if (wanted & ~facts)
            return false;
    }
    return true;
}

static bool match_variable(burin_match *match, unsigned index, const burin_view *view)
{
    if (match->bound >> index & 1)
        return burin_views_are_equal(&match->variables[index], view);
    match->bound |= (uint8_t)(1U << index);
    match->variables[index] = *view;
    return true;
}

static bool match_literal(const burin_match *match, const burin_term *term, const burin_view *view)
{
    return !view->source && view->values[0] == burin_literal_bits(match, term) &&
           burin_is_uniform_view(view);
}

/* Adds an instruction to the matched list, and makes it the parent of what follows. */
static bool enter(burin_match *match, const burin_term *term, burin_ref ref, place *at)
{
    for (uint8_t i = 0; i < match->matched_count; i++) {
        if (match->matched[i].ref != ref)
            continue;
        match->matched[i].visits++;
        match->matched[i].is_once |= term->marks & BURIN_MARK_ONCE;
        at->parent = i;
        return true;
    }
    if (match->matched_count == BURIN_MAX_MATCHED)
        return false;
    match->matched[match->matched_count] =
        (burin_matched){ref, at->via, at->parent, 1, term->marks & BURIN_MARK_ONCE};
    at->parent = match->matched_count++;
    return true;
}

static bool view_operand(const burin_module *m, const burin_view *user, bool is_componentwise,
                         burin_ref operand, burin_view *view)
{
    const burin_type_info info = burin_value_info(m, operand);
    if (!burin_is_viewable(info))
        return false;
    if (is_componentwise)
        burin_view_components(m, operand, user->components, user->count, view);
    else
        burin_view_whole(m, operand, view);
    return true;
}

static bool match_operation(burin_match *match, const burin_term *term, place at)
{
    const burin_module *m = match->m;
    const burin_view *user = at.view;
    const burin_ref ref = user->source;
    const bool is_componentwise = term->marks & BURIN_MARK_LANEWISE;
    if (burin_rule_op(burin_op_of(m, ref)) != term->code ||
        burin_keeps_components(m, ref) != is_componentwise ||
        (!is_componentwise && !burin_views_whole_source(m, user)) || !enter(match, term, ref, &at))
        return false;
    for (unsigned i = 0; i < term->count; i++) {
        burin_view view;
        at.via = burin_arg(m, ref, i);
        at.view = ref == match->root ? &match->operands[i] : &view;
        if (ref != match->root && !view_operand(m, user, is_componentwise, at.via, &view))
            return false;
        if (!match_term(match, burin_term_operand(term, i), at))
            return false;
    }
    return true;
}

/* Matches a `vec` term. Only constants and vectors that are assembled from components are worth
 * taking apart. */
static bool match_vector(burin_match *match, const burin_term *term, place at)
{
    const burin_module *m = match->m;
    const burin_view *vector = at.view;
    const bool is_gathered = burin_rule_op(burin_op_of(m, vector->source)) == BURIN_OP_CONSTRUCT;
    if (vector->source && !(is_gathered && enter(match, term, vector->source, &at)))
        return false;
    for (unsigned i = 0; i < term->count; i++) {
        const uint8_t picked[BURIN_MAX_COMPONENTS] = {vector->components[i]};
        burin_view component = burin_view_component(vector, i);
        if (vector->source)
            burin_view_components(m, vector->source, picked, 1, &component);
        component.whole = component.scalar;
        if (!match_term(match, burin_term_operand(term, i), (place){&component, 0, at.parent}))
            return false;
    }
    return true;
}

static bool match_lane(burin_match *match, const burin_term *term, place at)
{
    const burin_module *m = match->m;
    const burin_view *component = at.view;
    burin_view vector;
    if (!component->source || !burin_is_vector(burin_value_info(m, component->source)) ||
        component->components[0] != term->code ||
        (component->whole && !enter(match, term, component->whole, &at)))
        return false;
    burin_view_itself(m, component->source, &vector);
    return match_term(match, burin_term_operand(term, 0), (place){&vector, 0, at.parent});
}

/* For any term but a variable. Out of line, it leaves match_term() small enough to inline. */
BURIN_NOINLINE static bool match_form(burin_match *match, const burin_term *term, place at)
{
    switch (term->form) {
    case BURIN_FORM_LITERAL:
        return match_literal(match, term, at.view);
    case BURIN_FORM_VEC:
        return match_vector(match, term, at);
    case BURIN_FORM_LANE:
        return match_lane(match, term, at);
    default:
        return match_operation(match, term, at);
    }
}

static inline bool match_term(burin_match *match, const burin_term *term, place at)
{
    return match_type(match, term, at.view) && match_marks(match->m, term->marks, at.view) &&
           (term->form == BURIN_FORM_VARIABLE ? match_variable(match, term->code, at.view)
                                              : match_form(match, term, at)) &&
           (!term->facts || match_facts(match, term->facts, at.view));
}

bool burin_view_operands(burin_match *match)
{
    const burin_module *m = match->m;
    const burin_ref root = match->root;
    if (burin_op_of(m, root) == BURIN_OP_EXTRACT)
        burin_view_whole(m, root, &match->root_view);
    else
        burin_view_itself(m, root, &match->root_view);
    const bool is_componentwise = burin_keeps_components(m, root);
    for (unsigned i = 0; i < burin_operand_count(burin_op_of(m, root)); i++)
        if (!view_operand(m, &match->root_view, is_componentwise, burin_arg(m, root, i),
                          &match->operands[i]))
            return false;
    return true;
}

bool burin_match_pattern(burin_match *match, const burin_term *pattern)
{
    if (!BURIN_HAS_ALL_FAST_PATHS || pattern != match->pattern) {
        memset(match->widths, 0, sizeof match->widths);
        memset(match->components, 0, sizeof match->components);
        match->bound = match->matched_count = 0;
        match->pattern = pattern;
        match->fits_pattern = match_term(match, pattern, (place){.view = &match->root_view});
    }
    if (!match->fits_pattern)
        return false;
    unsigned choice = 0;
    for (unsigned i = 0; i < BURIN_MAX_RULE_WIDTHS; i++)
        choice |= burin_width_index(match->widths[i]) << 2 * i;
    unsigned components = 0;
    for (unsigned i = 0; i < BURIN_MAX_RULE_COMPONENT_COUNTS; i++)
        components |= (match->components[i] ? match->components[i] - 1U : 0) << 2 * i;
    return match->rule->widths >> choice & match->rule->components >> components & 1;
}
