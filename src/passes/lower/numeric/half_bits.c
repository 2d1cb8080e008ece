/* Bit-exact moves of halves. A lowered half is held in a float, and a driver's conversion between
 * the two may change a NaN or flush a denormal. That is harmless next to arithmetic, which may do
 * the same. But bits that are only moved must come out as they went in, so those take a longer
 * conversion, in integers.
 *
 * Values and variables that are connected by moves form a web, found by union-find. A web carries
 * bits if bits both enter and leave it: by a cast, a buffer or a payload. */
#include "passes/lower/numeric/expansions.h"
#include "passes/lower/numeric/removal.h"

enum { ENTERS = 1 << 0, LEAVES = 1 << 1, MEETS_BUFFER = 1 << 2, IS_SEEN = 1 << 3 };
enum { CARRIES = ENTERS | LEAVES };
enum { HALF_SIZE_MASK = 0x7fff, MIN_NORMAL_HALF = 0x400, HALF_INFINITY = 0x7c00 };

struct burin_web_node {
    burin_ref parent; /* 0 for a root, which has the web's flags. */
    uint8_t flags;
};

static burin_ref root_of(const burin_type_survey *s, burin_ref ref)
{
    struct burin_web_node *nodes = s->webs;
    while (nodes[ref].parent) {
        const burin_ref parent = nodes[ref].parent;
        nodes[ref].parent = nodes[parent].parent ? nodes[parent].parent : parent;
        ref = nodes[ref].parent;
    }
    return ref;
}

static void add_flags(const burin_type_survey *s, burin_ref ref, unsigned flags)
{
    s->webs[root_of(s, ref)].flags |= (uint8_t)flags;
}

/* Of a value, a function's result, or a pointer into the shader's own memory. */
static bool holds_halves(const burin_type_survey *s, burin_ref ref)
{
    const burin_module *m = s->m;
    if (!burin_is(m, ref, BURIN_HAS_TYPE))
        return false;
    burin_ref type = burin_type_of(m, ref);
    while (burin_op_of(m, type) == BURIN_OP_TYPE_POINTER && !burin_is_external(s, type))
        type = burin_arg(m, type, 1);
    return !burin_is_pointer_type(m, type) && burin_info(m, type).traits & BURIN_HOLDS_FLOAT16;
}

static bool has_nan_or_denormal(const burin_type_survey *s, burin_ref constant)
{
    const burin_module *m = s->m;
    if (!holds_halves(s, constant))
        return false;
    if (burin_op_of(m, constant) == BURIN_OP_CONST) {
        const uint64_t magnitude = burin_const_bits(m, constant) & HALF_SIZE_MASK;
        return magnitude > HALF_INFINITY || (magnitude && magnitude < MIN_NORMAL_HALF);
    }
    struct burin_web_node *node = &s->webs[constant];
    if (!node->flags) {
        node->flags = IS_SEEN;
        burin_for_args(arg, m, constant)
            node->flags |= has_nan_or_denormal(s, *arg) ? ENTERS : 0;
    }
    return node->flags & ENTERS;
}

/* A constant is in no web, or it would connect all that use it. */
static bool is_constant(const burin_module *m, burin_ref ref)
{
    return burin_is(m, ref, BURIN_IS_CONSTANT | BURIN_IS_SPECIALIZABLE) || burin_is_undef(m, ref);
}

static void merge_webs(const burin_type_survey *s, burin_ref ref, burin_ref source)
{
    if (!holds_halves(s, source))
        return;
    if (is_constant(s->m, source)) {
        add_flags(s, ref, has_nan_or_denormal(s, source) ? ENTERS : 0);
        return;
    }
    const burin_ref kept = root_of(s, source);
    const burin_ref merged = root_of(s, ref);
    if (kept == merged)
        return;
    s->webs[merged].parent = kept;
    s->webs[kept].flags |= s->webs[merged].flags;
}

static void merge_params(const burin_type_survey *s, burin_ref label, burin_ref ref, uint32_t first)
{
    burin_for_params(param, s->m, label)
        merge_webs(s, param, burin_arg(s->m, ref, first++));
}

static bool is_external_load(const burin_type_survey *s, burin_ref ref)
{
    return burin_op_of(s->m, ref) == BURIN_OP_LOAD &&
           burin_is_external(s, burin_type_of(s->m, burin_arg(s->m, ref, 0)));
}

/* What is stored just as it was loaded is never converted. */
static void visit_access(const burin_type_survey *s, burin_ref ref)
{
    const burin_module *m = s->m;
    const bool is_load = burin_op_of(m, ref) == BURIN_OP_LOAD;
    const burin_ref pointer = burin_arg(m, ref, 0);
    const burin_ref value = is_load ? ref : burin_arg(m, ref, 1);
    if (!holds_halves(s, value))
        return;
    if (!burin_is_external(s, burin_type_of(m, pointer))) {
        merge_webs(s, pointer, value);
        merge_webs(s, ref, pointer);
    } else if (!burin_is_varying(m, burin_type_of(m, pointer)) &&
               (is_load || !is_external_load(s, value))) {
        merge_webs(s, ref, value);
        add_flags(s, ref, MEETS_BUFFER | (is_load ? ENTERS : LEAVES));
    }
}

static void visit(const burin_type_survey *s, burin_ref func, burin_ref ref)
{
    const burin_module *m = s->m;
    const burin_op op = burin_op_of(m, ref);
    if (burin_is_edge(m, ref)) {
        merge_params(s, burin_target_of(m, ref), ref, burin_first_value(m, ref));
    } else if (op == BURIN_OP_CALL) {
        merge_params(s, burin_body(m, burin_arg(m, ref, 0)), ref, 1);
        merge_webs(s, ref, burin_arg(m, ref, 0));
    } else if (op == BURIN_OP_RETURN) {
        merge_webs(s, func, burin_arg(m, ref, 0));
    } else if (op == BURIN_OP_LOAD || op == BURIN_OP_STORE) {
        visit_access(s, ref);
    } else if (op == BURIN_OP_BITCAST) {
        merge_webs(s, ref, burin_arg(m, ref, 0));
        add_flags(s, ref,
                  (holds_halves(s, ref) ? ENTERS : 0) |
                      (holds_halves(s, burin_arg(m, ref, 0)) ? LEAVES : 0));
    } else if (holds_halves(s, ref) && (burin_only_moves_values(op) || op == BURIN_OP_TRANSPOSE ||
                                        burin_is_subgroup_move(op))) {
        burin_for_args(arg, m, ref)
            merge_webs(s, ref, *arg);
    }
}

bool burin_find_half_webs(burin_type_survey *s)
{
    const burin_module *m = s->m;
    if (!(s->widths & BURIN_HALF))
        return false;
    s->webs = burin_arena_zeroed(m->scratch, m->count, sizeof *s->webs);
    s->web_count = s->webs ? m->count : 0;
    if (!s->webs)
        return false;
    burin_for_declarations(ref, m) {
        if (burin_op_of(m, ref) != BURIN_OP_VAR || !holds_halves(s, ref))
            continue;
        merge_webs(s, ref, burin_arg(m, ref, 0));
        add_flags(s, ref, burin_is_payload(m, burin_type_of(m, ref)) ? CARRIES : 0);
    }
    burin_for_functions(func, m)
        burin_for_body(ref, m, func)
            visit(s, func, ref);
    for (burin_ref ref = 0; ref < s->web_count; ref++)
        if (s->webs[ref].flags == (CARRIES | MEETS_BUFFER))
            return true;
    return false;
}

static bool carries_bits(const burin_type_survey *s, burin_ref ref)
{
    return ref < s->web_count && (s->webs[root_of(s, ref)].flags & CARRIES) == CARRIES;
}

burin_ref burin_half_from_bits(const burin_type_survey *s, burin_builder *b, burin_ref words)
{
    burin_module *m = b->m;
    if (carries_bits(s, b->before))
        return burin_build_expansion(&(burin_expander){.c = s->c, .m = m}, b,
                                     &burin_expansion_half_from_bits, &words);
    const unsigned count = burin_value_info(m, words).rows;
    burin_ref components[BURIN_MAX_COMPONENTS] = {0};
    for (unsigned i = 0; i < count; i++)
        components[i] = burin_extract(b, burin_unpack_half2x16(b, burin_extract(b, words, i)), 0);
    return burin_construct_array(b, 0, components, count);
}

burin_ref burin_bits_of_half(const burin_type_survey *s, burin_builder *b, burin_ref floats)
{
    burin_module *m = b->m;
    if (carries_bits(s, b->before))
        return burin_build_expansion(&(burin_expander){.c = s->c, .m = m}, b,
                                     &burin_expansion_bits_of_half, &floats);
    const unsigned count = burin_value_info(m, floats).rows;
    burin_ref components[BURIN_MAX_COMPONENTS] = {0};
    for (unsigned i = 0; i < count; i++) {
        const burin_ref x = burin_extract(b, floats, i);
        components[i] = burin_pack_half2x16(b, burin_vec(b, x, burin_float_like(b, x, 0)));
    }
    return burin_construct_array(b, 0, components, count);
}
