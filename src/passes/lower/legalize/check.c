/* Refuses what a module asks for and WebGPU cannot promise, where the text would otherwise just
 * leave it out. The target's `waives` lets each go. A point size of 1 is what WebGPU does anyway,
 * so its stores are dropped. */
#include "analysis/pointers.h"
#include "ir/shape.h"
#include "passes/lower/legalize/legalize.h"

#include <stdio.h>

/* In the order of BURIN_WAIVER_NAMES. */
typedef enum waiver { PRECISE, COHERENT, EARLY_TESTS, POINT_SIZE } waiver;

enum { ORDERINGS = 0x1e, ONE = 0x3f800000, READS = 1, WRITES = 2 };

typedef struct checking {
    burin_pass_context *c;
    uint8_t *plain_accesses; /* To each coherent variable. */
    bool has_effects, has_late_depth;
} checking;

static void refuse(const checking *k, waiver which, burin_ref ref, const char *why)
{
    static const char *const names[] = {"precise", "coherent", "early-tests", "point-size"};
    if (k->c->target->waives >> which & 1)
        return;
    char text[320];
    snprintf(text, sizeof text, "%s, or add \"%s\" to the target's waives", why, names[which]);
    burin_refuse(k->c->m, ref, text);
}

static uint32_t built_in_at(const burin_module *m, burin_ref pointer)
{
    uint32_t member = 0;
    if (burin_op_of(m, pointer) != BURIN_OP_DEREF)
        return burin_built_in_of(m, pointer);
    const burin_ref block = burin_pointee_of(m, burin_arg(m, pointer, 0));
    if (burin_arg_count(m, pointer) != 2 || burin_op_of(m, block) != BURIN_OP_TYPE_STRUCT ||
        !burin_known_index(m, burin_arg(m, pointer, 1), &member))
        return BURIN_NO_DECORATION;
    return burin_get_member_decoration(m, block, member, BURIN_DECORATION_BUILT_IN,
                                       BURIN_NO_DECORATION);
}

static burin_ref check_output(checking *k, burin_ref store)
{
    burin_module *m = k->c->m;
    const uint32_t built_in = built_in_at(m, burin_arg(m, store, 0));
    const burin_ref value = burin_arg(m, store, 1);
    k->has_late_depth |= built_in == BURIN_BUILT_IN_FRAG_DEPTH;
    if (built_in != BURIN_BUILT_IN_POINT_SIZE)
        return 0;
    if (burin_op_of(m, value) != BURIN_OP_CONST || burin_const_bits(m, value) != ONE)
        refuse(k, POINT_SIZE, store, "WebGPU's points are one pixel wide; draw quads instead");
    burin_remove(m, store);
    return store;
}

/* Other workgroups' writes can matter only to memory that is both read and written. */
static void check_access(checking *k, burin_ref inst, bool writes)
{
    const burin_module *m = k->c->m;
    burin_ref root = burin_root_of(m, burin_arg(m, inst, 0));
    if (burin_op_of(m, root) == BURIN_OP_LOAD)
        root = burin_root_of(m, burin_arg(m, root, 0));
    if (!burin_is_pointer(m, root) || !burin_has_flag(m, root, BURIN_GLOBAL))
        return;
    const uint32_t storage = burin_storage_of(m, root);
    if (storage != BURIN_STORAGE_CLASS_UNIFORM && storage != BURIN_STORAGE_CLASS_STORAGE_BUFFER &&
        storage != BURIN_STORAGE_CLASS_UNIFORM_CONSTANT)
        return;
    k->has_effects |= writes;
    if (!burin_is_coherent(m, inst) && !burin_is_volatile(m, inst))
        return;
    k->plain_accesses[root] |= writes ? WRITES : READS;
    if (k->plain_accesses[root] == (READS | WRITES))
        refuse(
            k, COHERENT, inst,
            "WebGPU has no coherent or volatile memory; use atomics, or a dispatch for each step");
}

static burin_ref check_instruction(burin_builder *b, burin_ref inst, void *state)
{
    checking *k = state;
    const burin_module *m = b->m;
    const burin_op op = burin_op_of(m, inst);
    uint32_t semantics = 0;
    const bool is_plain = !burin_has_flag(m, inst, BURIN_EXACT) && !burin_at(m, inst)->decorations;
    if ((is_plain && burin_is_arithmetic(op)) || op == BURIN_OP_DEREF ||
        burin_is(m, inst, BURIN_IS_MARKER | BURIN_IS_JUMP) ||
        burin_category_of(op) == BURIN_CATEGORY_COMPOSITE ||
        !burin_check_carried_operands(b->m, inst))
        return 0;
    if (burin_is(m, inst, BURIN_HAS_TYPE) &&
        (burin_has_flag(m, inst, BURIN_EXACT) ||
         burin_is_decorated(m, inst, BURIN_DECORATION_FP_ROUNDING_MODE)) &&
        burin_op_table[op].signature && burin_value_info(m, inst).kind == BURIN_CLASS_FLOAT)
        refuse(
            k, PRECISE, inst,
            "WGSL may fuse, reorder and round arithmetic as it likes; drop the precise qualifier");
    k->has_late_depth |=
        burin_is(m, inst, BURIN_ENDS_INVOCATION) || op == BURIN_OP_DEMOTE_TO_HELPER_INVOCATION;
    if (op == BURIN_OP_STORE &&
        burin_storage_of(m, burin_arg(m, inst, 0)) == BURIN_STORAGE_CLASS_OUTPUT)
        return check_output(k, inst);
    if ((op == BURIN_OP_LOAD && !(burin_value_info(m, inst).traits & BURIN_HOLDS_HANDLE)) ||
        op == BURIN_OP_IMAGE_READ)
        check_access(k, inst, false);
    if (op == BURIN_OP_STORE || op == BURIN_OP_IMAGE_WRITE)
        check_access(k, inst, true);
    if (burin_category_of(op) == BURIN_CATEGORY_ATOMIC) {
        k->has_effects = true;
        if (burin_known_index(m, burin_arg(m, inst, 2), &semantics) && semantics & ORDERINGS)
            refuse(k, COHERENT, inst,
                   "WebGPU's atomics order no other memory; use relaxed ones and barriers");
    }
    return 0;
}

static void check_mode(const checking *k, burin_ref mode)
{
    burin_module *m = k->c->m;
    const uint32_t which = burin_literal_arg(m, mode, 1);
    const burin_enumerant *named =
        burin_find_enumerant(burin_enumeration_of(BURIN_KIND_EXECUTION_MODE), which);
    char why[160];
    snprintf(why, sizeof why, "WebGPU has nothing like %s; do without it",
             named ? named->name : "this mode");
    switch (which) {
    case BURIN_EXECUTION_MODE_ORIGIN_UPPER_LEFT:
    case BURIN_EXECUTION_MODE_LOCAL_SIZE:
    case BURIN_EXECUTION_MODE_LOCAL_SIZE_ID:
    case BURIN_EXECUTION_MODE_DEPTH_REPLACING:
    case BURIN_EXECUTION_MODE_DEPTH_GREATER:
    case BURIN_EXECUTION_MODE_DEPTH_LESS:
    case BURIN_EXECUTION_MODE_DEPTH_UNCHANGED:
        break;
    case BURIN_EXECUTION_MODE_EARLY_FRAGMENT_TESTS:
        if (k->has_effects || k->has_late_depth)
            refuse(k, EARLY_TESTS, mode,
                   "WebGPU cannot test depth ahead of a shader that writes memory or depth, or "
                   "discards; test against a depth texture");
        break;
    case BURIN_EXECUTION_MODE_DENORM_PRESERVE:
    case BURIN_EXECUTION_MODE_DENORM_FLUSH_TO_ZERO:
    case BURIN_EXECUTION_MODE_SIGNED_ZERO_INF_NAN_PRESERVE:
    case BURIN_EXECUTION_MODE_ROUNDING_MODE_RTE:
    case BURIN_EXECUTION_MODE_ROUNDING_MODE_RTZ:
    case BURIN_EXECUTION_MODE_FP_FAST_MATH_DEFAULT:
        refuse(k, PRECISE, mode, why);
        break;
    default:
        burin_refuse(m, mode, why);
    }
}

bool burin_check_webgpu(burin_pass_context *c)
{
    burin_module *m = c->m;
    checking k = {c, burin_arena_zeroed(m->scratch, m->count, 1), false, false};
    burin_for_entry_points(entry, m) {
        const uint32_t model = burin_entry_model(m, entry);
        if (model != BURIN_EXECUTION_MODEL_VERTEX && model != BURIN_EXECUTION_MODEL_FRAGMENT &&
            model != BURIN_EXECUTION_MODEL_GL_COMPUTE)
            burin_refuse(
                m, entry,
                "WebGPU has only vertex, fragment and compute stages; do the work in one of those");
    }
    const bool changed = burin_replace_each(m, check_instruction, &k, 0);
    burin_for_declarations(ref, m)
        if (burin_is_execution_mode(m, ref))
            check_mode(&k, ref);
    return changed;
}
