/* Builds a rule's replacement. The instructions are made first and placed only if they are worth
 * it, since what they need of shuffles and casts shows only in the making. */
#include "passes/opt/algebra/algebra.h"
#include "passes/opt/algebra/signedness.h"
#include "passes/opt/simplify/constant_fold.h"

enum {
    /* Each operand may need a shuffle and a cast. */
    MAX_PENDING = BURIN_MAX_RULE_INSTRUCTIONS * (1 + 2 * BURIN_MAX_OPERANDS) + 2,
    SLOT_LENGTH = 4,
    SLOT_ROWS = 2, /* Of a signature. */
};

typedef struct built {
    const burin_term *term;
    burin_view view;
} built;

typedef struct builder {
    burin_match *match;
    burin_module *m;
    bool has_failed;
    unsigned pending_count, built_count;
    burin_ref pending[MAX_PENDING];
    built built[BURIN_MAX_RULE_INSTRUCTIONS];
} builder;

static burin_view build(builder *b, const burin_term *term, unsigned sign);

static bool is_integer(unsigned kind)
{
    return kind == BURIN_CLASS_UINT || kind == BURIN_CLASS_SINT;
}

static burin_ref type_for(builder *b, unsigned kind, unsigned bits, unsigned count)
{
    const burin_ref root_type = burin_type_of(b->m, b->match->root);
    const burin_type_info root = burin_info(b->m, root_type);
    b->has_failed |= !burin_may_compute_with(b->match, kind, bits);
    if (root.kind == kind && root.bits == bits && root.rows == count)
        return root_type;
    return burin_vector_type(b->m, burin_scalar_type(b->m, (burin_class)kind, bits), count);
}

static burin_ref make(builder *b, burin_op op, burin_ref type, burin_ref first)
{
    const burin_ref ref = burin_create(b->m, op, type);
    burin_append(b->m, ref, first);
    b->has_failed |= b->pending_count == MAX_PENDING || burin_failed(b->m);
    if (!b->has_failed)
        b->pending[b->pending_count++] = ref;
    return ref;
}

static burin_ref make_constant(builder *b, const burin_view *view, unsigned kind)
{
    const burin_ref scalar = type_for(b, kind, view->bits, 1);
    burin_ref members[BURIN_MAX_COMPONENTS] = {0};
    for (unsigned i = 0; i < view->count; i++)
        members[i] = burin_const(b->m, scalar, view->values[i]);
    if (view->count == 1)
        return members[0];
    return burin_const_composite(b->m, type_for(b, kind, view->bits, view->count), members,
                                 view->count);
}

static burin_ref gather(builder *b, const burin_view *view)
{
    burin_module *m = b->m;
    if (burin_views_whole_source(m, view))
        return view->source;
    const burin_type_info from = burin_value_info(m, view->source);
    const burin_op op = view->count == 1        ? BURIN_OP_EXTRACT
                        : burin_is_scalar(from) ? BURIN_OP_CONSTRUCT
                                                : BURIN_OP_SHUFFLE;
    const burin_ref ref = make(b, op, type_for(b, from.kind, from.bits, view->count), view->source);
    if (op == BURIN_OP_SHUFFLE)
        burin_append(m, ref, view->source);
    for (unsigned i = op == BURIN_OP_CONSTRUCT; i < view->count; i++)
        burin_append(m, ref,
                     op == BURIN_OP_CONSTRUCT ? view->source : burin_literal(m, view->lanes[i]));
    return ref;
}

/* A value with the lanes of the view and, if it is an integer, the signedness that is wanted. */
static burin_ref value_of(builder *b, const burin_view *view, unsigned sign)
{
    burin_module *m = b->m;
    const unsigned kind = is_integer(view->kind) && sign != BURIN_ANY_SIGN ? sign : view->kind;
    if (!view->source)
        return make_constant(b, view, kind);
    const burin_ref whole = view->whole ? view->whole : gather(b, view);
    const burin_ref bare = burin_without_sign_change(m, whole);
    if (sign == BURIN_ANY_SIGN || burin_value_info(m, bare).kind == kind)
        return bare;
    if (burin_value_info(m, whole).kind == kind)
        return whole;
    return make(b, BURIN_OP_BITCAST, type_for(b, kind, view->bits, view->count), whole);
}

static burin_view view_of_new(const builder *b, burin_ref ref)
{
    burin_view view;
    burin_view_itself(b->m, ref, &view);
    return view;
}

static burin_view splat(burin_view scalar, unsigned count)
{
    scalar.scalar = scalar.whole;
    scalar.whole = count == 1 ? scalar.whole : 0;
    scalar.count = (uint8_t)count;
    for (unsigned i = 1; i < count; i++) {
        scalar.lanes[i] = scalar.lanes[0];
        scalar.values[i] = scalar.values[0];
    }
    return scalar;
}

/* That of the integer that it comes from, so that no new type is needed. */
static unsigned natural_sign(const burin_view *operands, unsigned count, unsigned otherwise)
{
    for (unsigned i = 0; i < count; i++)
        if (is_integer(operands[i].kind) && operands[i].source)
            return operands[i].kind;
    return is_integer(otherwise) ? otherwise : BURIN_CLASS_UINT;
}

/* The lanes of a vector that is put together have its sign. */
static burin_signedness signedness_of(const builder *b, const burin_term *term)
{
    return term->form == BURIN_FORM_OPERATION
               ? burin_required_signedness(b->match->w->c->target, (burin_op)term->code)
               : (burin_signedness){.operands = BURIN_SIGN_OF_RESULT};
}

static unsigned kind_of(const builder *b, const burin_term *term, const burin_view *operands,
                        unsigned sign)
{
    const unsigned root = b->match->root_view.kind;
    const unsigned kind = term->kind == BURIN_CLASS_OTHER ? root : term->kind;
    if (!is_integer(kind))
        return kind;
    const unsigned required = signedness_of(b, term).result;
    if (required != BURIN_ANY_SIGN)
        return required;
    return is_integer(sign) ? sign : natural_sign(operands, term->count, root);
}

static burin_view build_vector(builder *b, const burin_term *term, const burin_view *lanes,
                               unsigned sign)
{
    burin_view vector = lanes[0];
    vector.whole = vector.scalar = 0;
    vector.count = term->count;
    bool has_one_source = true;
    for (unsigned i = 0; i < term->count; i++) {
        has_one_source &= lanes[i].source == vector.source;
        vector.lanes[i] = lanes[i].lanes[0];
        vector.values[i] = lanes[i].values[0];
    }
    if (has_one_source)
        return vector;
    const unsigned kind = kind_of(b, term, lanes, sign);
    burin_ref members[BURIN_MAX_COMPONENTS] = {0};
    for (unsigned i = 0; i < term->count; i++)
        members[i] = value_of(b, &lanes[i], kind);
    const burin_ref ref =
        make(b, BURIN_OP_CONSTRUCT, type_for(b, kind, vector.bits, vector.count), members[0]);
    for (unsigned i = 1; i < term->count; i++)
        burin_append(b->m, ref, members[i]);
    return view_of_new(b, ref);
}

static bool is_better_as_scalar(const burin_view *view)
{
    return view->count > 1 && burin_is_uniform_view(view) &&
           (!view->source || view->scalar || !view->whole);
}

/* Narrows the operands that SPIR-V needs or allows as scalars, and returns the operation. */
static burin_op use_scalars(builder *b, burin_op op, burin_view *operands, unsigned count)
{
    if (op == BURIN_OP_FMUL && is_better_as_scalar(&operands[0])) {
        const burin_view factor = operands[0];
        operands[0] = operands[1];
        operands[1] = factor;
    }
    if (op == BURIN_OP_FMUL && is_better_as_scalar(&operands[1]))
        op = BURIN_OP_VECTOR_TIMES_SCALAR;
    if (op == BURIN_OP_SELECT && burin_selects_on_scalars(b->m) && is_better_as_scalar(operands))
        operands[0] = burin_lane_of(operands, 0);
    for (size_t i = 0; i < count; i++) {
        if (burin_op_table[op].signature[(i + 1) * SLOT_LENGTH + SLOT_ROWS] != '1')
            continue;
        b->has_failed |= !burin_is_uniform_view(&operands[i]);
        operands[i] = burin_lane_of(&operands[i], 0);
    }
    return op;
}

static void inherit(const builder *b, burin_ref ref, bool computes_floats)
{
    const burin_match *match = b->match;
    const bool is_logic = burin_value_info(b->m, ref).kind == BURIN_CLASS_BOOL &&
                          burin_value_info(b->m, burin_arg(b->m, ref, 0)).kind == BURIN_CLASS_BOOL;
    burin_set_flag(b->m, ref,
                   match->flags & (is_logic ? BURIN_INVARIANT : BURIN_INVARIANT | BURIN_RELAXED));
    if (!computes_floats)
        return;
    burin_set_flag(b->m, ref, match->flags & BURIN_EXACT);
    burin_at(b->m, ref)->decorations = match->decorations;
}

static burin_view make_operation(builder *b, const burin_term *term, burin_view *operands,
                                 unsigned lanes, unsigned sign)
{
    const burin_op op = use_scalars(b, (burin_op)term->code, operands, term->count);
    const unsigned kind = kind_of(b, term, operands, sign);
    const unsigned natural = natural_sign(operands, term->count, kind);
    const burin_signedness signs = signedness_of(b, term);
    burin_ref values[BURIN_MAX_OPERANDS] = {0};
    for (unsigned i = 0; i < term->count; i++) {
        const burin_view *operand = &operands[i];
        b->has_failed |= !burin_may_compute_with(b->match, operand->kind, operand->bits);
        const unsigned wanted = burin_operand_sign(signs, i, kind);
        values[i] =
            value_of(b, operand, wanted == BURIN_ANY_SIGN && !operand->source ? natural : wanted);
    }
    const unsigned bits = burin_size_in(b->match->widths, term->width);
    const burin_ref ref = make(b, op, type_for(b, kind, bits, lanes), values[0]);
    for (unsigned i = 1; i < term->count; i++)
        burin_append(b->m, ref, values[i]);
    const bool has_floats = kind == BURIN_CLASS_FLOAT || operands[0].kind == BURIN_CLASS_FLOAT;
    inherit(b, ref, has_floats && op != BURIN_OP_SELECT && op != BURIN_OP_BITCAST);
    return view_of_new(b, ref);
}

static burin_view build_operation(builder *b, const burin_term *term, burin_view *operands,
                                  unsigned sign)
{
    const burin_match *match = b->match;
    const unsigned lanes = burin_size_in(match->lanes, term->lanes);
    const bool resizes =
        term->code == BURIN_OP_U2U || term->code == BURIN_OP_S2S || term->code == BURIN_OP_F2F;
    if (resizes && operands[0].bits == burin_size_in(match->widths, term->width))
        return operands[0];

    b->has_failed |= !burin_may_form(match, (burin_op)term->code, operands);
    if (b->has_failed)
        return operands[0];

    bool is_uniform = lanes > 1 && term->marks & BURIN_MARK_LANEWISE;
    for (unsigned i = 0; i < term->count; i++)
        is_uniform = is_uniform && is_better_as_scalar(&operands[i]);
    if (!is_uniform)
        return make_operation(b, term, operands, lanes, sign);
    for (unsigned i = 0; i < term->count; i++)
        operands[i] = burin_lane_of(&operands[i], 0);
    return splat(make_operation(b, term, operands, 1, sign), lanes);
}

static burin_view build_compound(builder *b, const burin_term *term, unsigned sign)
{
    const burin_signedness signs = signedness_of(b, term);
    burin_view operands[BURIN_MAX_OPERANDS] = {0};
    for (unsigned i = 0; i < term->count; i++)
        operands[i] = build(b, &burin_terms[term->operands[i]], burin_operand_sign(signs, i, sign));
    if (b->has_failed)
        return operands[0];
    switch (term->form) {
    case BURIN_FORM_VEC:
        return build_vector(b, term, operands, sign);
    case BURIN_FORM_LANE:
        return burin_lane_of(operands, term->code);
    case BURIN_FORM_SPLAT:
        return splat(operands[0], burin_size_in(b->match->lanes, term->lanes));
    default:
        return build_operation(b, term, operands, sign);
    }
}

static burin_view build(builder *b, const burin_term *term, unsigned sign)
{
    burin_view view = {0};
    if (!term->count || term->marks & BURIN_MARK_CONST) {
        b->has_failed |= !burin_compute(b->match, term, &view);
        return view;
    }
    for (unsigned i = 0; i < b->built_count; i++)
        if (b->built[i].term == term)
            return b->built[i].view;
    view = build_compound(b, term, sign);
    if (b->built_count < BURIN_MAX_RULE_INSTRUCTIONS)
        b->built[b->built_count++] = (built){term, view};
    return view;
}

static void place(const builder *b, burin_ref ref)
{
    burin_module *m = b->m;
    burin_match *match = b->match;
    burin_resolve_args(m, ref);
    burin_at(m, ref)->location = burin_at(m, match->root)->location;
    burin_insert_before(m, ref, match->root);
    const bool is_arithmetic = burin_op_table[burin_op_of(m, ref)].signature != NULL;
    const burin_ref constant = is_arithmetic ? burin_fold_constant(match->w->c, ref) : 0;
    if (constant) {
        burin_replace(m, ref, constant);
        return;
    }
    burin_note_new_uses(match->w, ref);
    burin_simplify_value(match->w, ref);
}

burin_ref burin_build_replacement(burin_match *match)
{
    burin_module *m = match->m;
    builder b;
    b.match = match;
    b.m = m;
    b.has_failed = false;
    b.pending_count = b.built_count = 0;

    const unsigned kind = match->root_view.kind;
    const burin_view view = build(&b, &burin_terms[match->rule->replacement], kind);
    const burin_ref value = b.has_failed ? 0 : value_of(&b, &view, kind);
    if (b.has_failed || burin_failed(m) || !burin_is_profitable(match, b.pending_count))
        return 0;
    if (b.pending_count && b.pending[b.pending_count - 1] == value)
        burin_at(m, value)->name = burin_at(m, match->root)->name;
    for (unsigned i = 0; i < b.pending_count && !burin_failed(m); i++)
        place(&b, b.pending[i]);
    return burin_failed(m) ? 0 : burin_resolve(m, value);
}
