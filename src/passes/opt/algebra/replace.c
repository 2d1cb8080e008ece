/* Instantiates a rule's replacement. The instructions are created first, and inserted only if they
 * are profitable, because the shuffles and casts that they need are known only once they exist.
 * That is why this file does not use ir/builder.h, which inserts at once. */
#include "passes/opt/algebra/algebra.h"
#include "passes/opt/algebra/signedness.h"
#include "passes/opt/simplify/constant_fold.h"

enum {
    /* Each operand may need a shuffle and a cast. */
    MAX_PENDING = BURIN_MAX_RULE_INSTRUCTIONS * (1 + 2 * BURIN_MAX_OPERANDS) + 2,
    SLOT_LENGTH = 4,
    SLOT_ROWS = 2, /* The position in a signature's slot. */
};

typedef struct built {
    const burin_term *term;
    burin_view view;
} built;

typedef struct instantiation {
    burin_match *match;
    burin_module *m;
    bool has_failed;
    unsigned pending_count, built_count;
    burin_ref pending[MAX_PENDING];
    built built[BURIN_MAX_RULE_INSTRUCTIONS];
} instantiation;

static burin_view build(instantiation *in, const burin_term *term, unsigned sign);

static bool is_integer(unsigned kind)
{
    return kind == BURIN_CLASS_UINT || kind == BURIN_CLASS_SINT;
}

static burin_ref type_for(instantiation *in, unsigned kind, unsigned bits, unsigned count)
{
    const burin_ref root_type = burin_type_of(in->m, in->match->root);
    const burin_type_info root = burin_info(in->m, root_type);
    in->has_failed |= !burin_may_compute_with(in->match, kind, bits);
    if (root.kind == kind && root.bits == bits && root.rows == count)
        return root_type;
    return burin_vector_type(in->m, burin_scalar_type(in->m, (burin_class)kind, bits), count);
}

static burin_ref make(instantiation *in, burin_op op, burin_ref type, burin_ref first)
{
    const burin_ref ref = burin_create(in->m, op, type);
    burin_append(in->m, ref, first);
    in->has_failed |= in->pending_count == MAX_PENDING || burin_failed(in->m);
    if (!in->has_failed)
        in->pending[in->pending_count++] = ref;
    return ref;
}

static burin_ref make_constant(instantiation *in, const burin_view *view, unsigned kind)
{
    const burin_ref scalar = type_for(in, kind, view->bits, 1);
    burin_ref members[BURIN_MAX_COMPONENTS] = {0};
    for (unsigned i = 0; i < view->count; i++)
        members[i] = burin_const(in->m, scalar, view->values[i]);
    if (view->count == 1)
        return members[0];
    return burin_const_composite(in->m, type_for(in, kind, view->bits, view->count), members,
                                 view->count);
}

static burin_ref gather(instantiation *in, const burin_view *view)
{
    burin_module *m = in->m;
    if (burin_views_whole_source(m, view))
        return view->source;
    const burin_type_info from = burin_value_info(m, view->source);
    const burin_op op = view->count == 1        ? BURIN_OP_EXTRACT
                        : burin_is_scalar(from) ? BURIN_OP_CONSTRUCT
                                                : BURIN_OP_SHUFFLE;
    const burin_ref ref =
        make(in, op, type_for(in, from.kind, from.bits, view->count), view->source);
    if (op == BURIN_OP_SHUFFLE)
        burin_append(m, ref, view->source);
    for (unsigned i = op == BURIN_OP_CONSTRUCT; i < view->count; i++)
        burin_append(m, ref,
                     op == BURIN_OP_CONSTRUCT ? view->source
                                              : burin_literal(m, view->components[i]));
    return ref;
}

/* Returns a value with the view's components and, if it is an integer, the wanted signedness. */
static burin_ref value_of(instantiation *in, const burin_view *view, unsigned sign)
{
    burin_module *m = in->m;
    const unsigned kind = is_integer(view->kind) && sign != BURIN_ANY_SIGN ? sign : view->kind;
    if (!view->source)
        return make_constant(in, view, kind);
    const burin_ref whole = view->whole ? view->whole : gather(in, view);
    const burin_ref bare = burin_without_sign_change(m, whole);
    if (sign == BURIN_ANY_SIGN || burin_value_info(m, bare).kind == kind)
        return bare;
    if (burin_value_info(m, whole).kind == kind)
        return whole;
    return make(in, BURIN_OP_BITCAST, type_for(in, kind, view->bits, view->count), whole);
}

static burin_view view_of_new(const instantiation *in, burin_ref ref)
{
    burin_view view;
    burin_view_itself(in->m, ref, &view);
    return view;
}

static burin_view splat(burin_view scalar, unsigned count)
{
    scalar.scalar = scalar.whole;
    scalar.whole = count == 1 ? scalar.whole : 0;
    scalar.count = (uint8_t)count;
    for (unsigned i = 1; i < count; i++) {
        scalar.components[i] = scalar.components[0];
        scalar.values[i] = scalar.values[0];
    }
    return scalar;
}

/* Returns the signedness of the first integer operand that is not constant, so that no new type is
 * needed. */
static unsigned natural_sign(const burin_view *operands, unsigned count, unsigned otherwise)
{
    for (unsigned i = 0; i < count; i++)
        if (is_integer(operands[i].kind) && operands[i].source)
            return operands[i].kind;
    return is_integer(otherwise) ? otherwise : BURIN_CLASS_UINT;
}

/* The components of a `vec` term must have the vector's signedness. */
static burin_signedness signedness_of(const instantiation *in, const burin_term *term)
{
    return term->form == BURIN_FORM_OPERATION
               ? burin_required_signedness(in->match->w->c->target, (burin_op)term->code)
               : (burin_signedness){.operands = BURIN_SIGN_OF_RESULT};
}

static unsigned kind_of(const instantiation *in, const burin_term *term, const burin_view *operands,
                        unsigned sign)
{
    const unsigned root = in->match->root_view.kind;
    const unsigned kind = term->kind == BURIN_CLASS_OTHER ? root : term->kind;
    if (!is_integer(kind))
        return kind;
    const unsigned required = signedness_of(in, term).result;
    if (required != BURIN_ANY_SIGN)
        return required;
    return is_integer(sign) ? sign : natural_sign(operands, term->count, root);
}

static burin_view build_vector(instantiation *in, const burin_term *term,
                               const burin_view *components, unsigned sign)
{
    burin_view vector = components[0];
    vector.whole = vector.scalar = 0;
    vector.count = term->count;
    bool has_one_source = true;
    for (unsigned i = 0; i < term->count; i++) {
        has_one_source &= components[i].source == vector.source;
        vector.components[i] = components[i].components[0];
        vector.values[i] = components[i].values[0];
    }
    if (has_one_source)
        return vector;
    const unsigned kind = kind_of(in, term, components, sign);
    burin_ref members[BURIN_MAX_COMPONENTS] = {0};
    for (unsigned i = 0; i < term->count; i++)
        members[i] = value_of(in, &components[i], kind);
    const burin_ref ref =
        make(in, BURIN_OP_CONSTRUCT, type_for(in, kind, vector.bits, vector.count), members[0]);
    for (unsigned i = 1; i < term->count; i++)
        burin_append(in->m, ref, members[i]);
    return view_of_new(in, ref);
}

static bool is_better_as_scalar(const burin_view *view)
{
    return view->count > 1 && burin_is_uniform_view(view) &&
           (!view->source || view->scalar || !view->whole);
}

/* Narrows the operands that SPIR-V needs or allows as scalars, and returns the operation. */
static burin_op use_scalars(instantiation *in, burin_op op, burin_view *operands, unsigned count)
{
    if (op == BURIN_OP_FMUL && is_better_as_scalar(&operands[0])) {
        const burin_view factor = operands[0];
        operands[0] = operands[1];
        operands[1] = factor;
    }
    if (op == BURIN_OP_FMUL && is_better_as_scalar(&operands[1]))
        op = BURIN_OP_VECTOR_TIMES_SCALAR;
    if (op == BURIN_OP_SELECT && burin_selects_on_scalars(in->m) && is_better_as_scalar(operands))
        operands[0] = burin_view_component(operands, 0);
    for (size_t i = 0; i < count; i++) {
        if (burin_op_table[op].signature[(i + 1) * SLOT_LENGTH + SLOT_ROWS] != '1')
            continue;
        in->has_failed |= !burin_is_uniform_view(&operands[i]);
        operands[i] = burin_view_component(&operands[i], 0);
    }
    return op;
}

static void inherit(const instantiation *in, burin_ref ref, bool computes_floats)
{
    const burin_match *match = in->match;
    const bool is_logic =
        burin_value_info(in->m, ref).kind == BURIN_CLASS_BOOL &&
        burin_value_info(in->m, burin_arg(in->m, ref, 0)).kind == BURIN_CLASS_BOOL;
    burin_set_flag(in->m, ref,
                   match->flags & (is_logic ? BURIN_INVARIANT : BURIN_INVARIANT | BURIN_RELAXED));
    if (!computes_floats)
        return;
    burin_set_flag(in->m, ref, match->flags & BURIN_EXACT);
    burin_at(in->m, ref)->decorations = match->decorations;
}

static burin_view make_operation(instantiation *in, const burin_term *term, burin_view *operands,
                                 unsigned components, unsigned sign)
{
    const burin_op op = use_scalars(in, (burin_op)term->code, operands, term->count);
    const unsigned kind = kind_of(in, term, operands, sign);
    const unsigned natural = natural_sign(operands, term->count, kind);
    const burin_signedness signs = signedness_of(in, term);
    burin_ref values[BURIN_MAX_OPERANDS] = {0};
    for (unsigned i = 0; i < term->count; i++) {
        const burin_view *operand = &operands[i];
        in->has_failed |= !burin_may_compute_with(in->match, operand->kind, operand->bits);
        const unsigned wanted = burin_operand_sign(signs, i, kind);
        values[i] =
            value_of(in, operand, wanted == BURIN_ANY_SIGN && !operand->source ? natural : wanted);
    }
    const unsigned bits = burin_size_in(in->match->widths, term->width);
    const burin_ref ref = make(in, op, type_for(in, kind, bits, components), values[0]);
    for (unsigned i = 1; i < term->count; i++)
        burin_append(in->m, ref, values[i]);
    const bool has_floats = kind == BURIN_CLASS_FLOAT || operands[0].kind == BURIN_CLASS_FLOAT;
    inherit(in, ref, has_floats && op != BURIN_OP_SELECT && op != BURIN_OP_BITCAST);
    return view_of_new(in, ref);
}

static burin_view build_operation(instantiation *in, const burin_term *term, burin_view *operands,
                                  unsigned sign)
{
    const burin_match *match = in->match;
    const unsigned components = burin_size_in(match->components, term->components);
    const bool resizes =
        term->code == BURIN_OP_U2U || term->code == BURIN_OP_S2S || term->code == BURIN_OP_F2F;
    if (resizes && operands[0].bits == burin_size_in(match->widths, term->width))
        return operands[0];

    in->has_failed |= !burin_may_form(match, (burin_op)term->code, operands);
    if (in->has_failed)
        return operands[0];

    bool is_uniform = components > 1 && term->marks & BURIN_MARK_LANEWISE;
    for (unsigned i = 0; i < term->count; i++)
        is_uniform = is_uniform && is_better_as_scalar(&operands[i]);
    if (!is_uniform)
        return make_operation(in, term, operands, components, sign);
    for (unsigned i = 0; i < term->count; i++)
        operands[i] = burin_view_component(&operands[i], 0);
    return splat(make_operation(in, term, operands, 1, sign), components);
}

static burin_view build_compound(instantiation *in, const burin_term *term, unsigned sign)
{
    const burin_signedness signs = signedness_of(in, term);
    burin_view operands[BURIN_MAX_OPERANDS] = {0};
    for (unsigned i = 0; i < term->count; i++)
        operands[i] = build(in, burin_term_operand(term, i), burin_operand_sign(signs, i, sign));
    if (in->has_failed)
        return operands[0];
    switch (term->form) {
    case BURIN_FORM_VEC:
        return build_vector(in, term, operands, sign);
    case BURIN_FORM_LANE:
        return burin_view_component(operands, term->code);
    case BURIN_FORM_SPLAT:
        return splat(operands[0], burin_size_in(in->match->components, term->components));
    default:
        return build_operation(in, term, operands, sign);
    }
}

static burin_view build(instantiation *in, const burin_term *term, unsigned sign)
{
    burin_view view = {0};
    if (!term->count || term->marks & BURIN_MARK_CONST) {
        in->has_failed |= !burin_compute(in->match, term, &view);
        return view;
    }
    for (unsigned i = 0; i < in->built_count; i++)
        if (in->built[i].term == term)
            return in->built[i].view;
    view = build_compound(in, term, sign);
    if (in->built_count < BURIN_MAX_RULE_INSTRUCTIONS)
        in->built[in->built_count++] = (built){term, view};
    return view;
}

static void place(const instantiation *in, burin_ref ref)
{
    burin_module *m = in->m;
    burin_match *match = in->match;
    burin_resolve_args(m, ref);
    burin_at(m, ref)->location = burin_at(m, match->root)->location;
    burin_insert_before(m, ref, match->root);
    const bool is_arithmetic = burin_op_table[burin_op_of(m, ref)].signature != NULL;
    const burin_ref constant = is_arithmetic ? burin_fold_constant(match->w->c, ref) : 0;
    if (constant) {
        burin_replace(m, ref, constant);
        return;
    }
    burin_count_new_uses(match->w, ref);
    burin_simplify_value(match->w, ref);
}

burin_ref burin_build_replacement(burin_match *match)
{
    burin_module *m = match->m;
    instantiation in;
    in.match = match;
    in.m = m;
    in.has_failed = false;
    in.pending_count = in.built_count = 0;

    const unsigned kind = match->root_view.kind;
    const burin_view view = build(&in, &burin_terms[match->rule->replacement], kind);
    const burin_ref value = in.has_failed ? 0 : value_of(&in, &view, kind);
    if (in.has_failed || burin_failed(m) || !burin_is_profitable(match, in.pending_count))
        return 0;
    if (in.pending_count && in.pending[in.pending_count - 1] == value)
        burin_at(m, value)->name = burin_at(m, match->root)->name;
    for (unsigned i = 0; i < in.pending_count && !burin_failed(m); i++)
        place(&in, in.pending[i]);
    return burin_failed(m) ? 0 : burin_resolve(m, value);
}
