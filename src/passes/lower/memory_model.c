/* Memory model lowering. Under Vulkan's model, moves MakeAvailable from barriers and atomics to the
 * writes that may come before them, and MakeVisible to the reads that may come after. Their
 * ordering stays.
 *
 * One invocation's barrier can carry another's writes further, so every access gets the widest
 * scope that any barrier gave its kind of memory. Private accesses are no barrier's concern. */
#include "analysis/alias.h"
#include "analysis/pointers.h"
#include "ir/access_operands.h"
#include "ir/calls.h"
#include "ir/rewrite.h"
#include "ir/scopes.h"
#include "ir/side_table.h"
#include "passes/lower/access.h"
#include "passes/lower/copies.h"
#include "passes/passes.h"
#include "target/target.h"

/* In the order of the option's names. */
static const uint32_t memories[] = {BURIN_SEMANTICS_BUFFERS, BURIN_SEMANTICS_WORKGROUP,
                                    BURIN_SEMANTICS_IMAGES};
enum { BUFFERS, SHARED, IMAGES, MEMORY_COUNT };

typedef struct walk_direction {
    uint32_t semantics, pointer_bit, texel_bit;
    bool is_of_writes;
} walk_direction;

static const walk_direction AVAILABILITY = {BURIN_SEMANTICS_MAKE_AVAILABLE,
                                            BURIN_MEMORY_ACCESS_MAKE_POINTER_AVAILABLE,
                                            BURIN_IMAGE_OPERANDS_MAKE_TEXEL_AVAILABLE, true};
static const walk_direction VISIBILITY = {BURIN_SEMANTICS_MAKE_VISIBLE,
                                          BURIN_MEMORY_ACCESS_MAKE_POINTER_VISIBLE,
                                          BURIN_IMAGE_OPERANDS_MAKE_TEXEL_VISIBLE, false};

typedef struct lowering {
    burin_module *m;
    const walk_direction *direction;
    unsigned chosen;
    unsigned anywhere; /* The memories that some barrier governs. */
    uint32_t scopes[MEMORY_COUNT];
    burin_side_table is_called; /* By function. */
} lowering;

/* Returns the memories for which this semantics operand is lowered. No access to an output can take
 * the place of a barrier. */
static unsigned lowered_at(const lowering *l, burin_ref ref, uint32_t operand)
{
    const burin_module *m = l->m;
    uint32_t scope = 0;
    uint32_t semantics = 0;
    if (!burin_known_index(m, burin_arg(m, ref, burin_first_semantics(m, ref) - 1), &scope) ||
        !burin_known_index(m, burin_arg(m, ref, operand), &semantics) ||
        scope > BURIN_SCOPE_SHADER_CALL || !(semantics & l->direction->semantics) ||
        semantics & BURIN_SEMANTICS_OUTPUTS)
        return 0;
    unsigned named = 0;
    for (unsigned i = 0; i < MEMORY_COUNT; i++)
        named |= semantics & memories[i] ? 1U << i : 0;
    return named & ~l->chosen ? 0 : named;
}

static unsigned governed_by(const lowering *l, burin_ref ref)
{
    unsigned governed = burin_function_used_by(l->m, ref) ? l->anywhere : 0;
    for (uint32_t i = burin_first_semantics(l->m, ref); i < burin_end_of_semantics(l->m, ref); i++)
        governed |= lowered_at(l, ref, i);
    return governed;
}

static uint32_t wider_scope(uint32_t a, uint32_t b)
{
    static const uint8_t ranks[] = {
        [BURIN_SCOPE_INVOCATION] = 0,  [BURIN_SCOPE_SUBGROUP] = 1,     [BURIN_SCOPE_WORKGROUP] = 2,
        [BURIN_SCOPE_SHADER_CALL] = 2, [BURIN_SCOPE_QUEUE_FAMILY] = 3, [BURIN_SCOPE_DEVICE] = 4,
        [BURIN_SCOPE_CROSS_DEVICE] = 5};
    const uint32_t high = ranks[a] > ranks[b] ? a : b;
    /* A shader call's invocations are neither within a subgroup nor around one. */
    const bool are_apart = a != b &&
                           (a == BURIN_SCOPE_SHADER_CALL || b == BURIN_SCOPE_SHADER_CALL) &&
                           ranks[a] && ranks[b] && ranks[high] == ranks[BURIN_SCOPE_SHADER_CALL];
    return are_apart ? BURIN_SCOPE_QUEUE_FAMILY : high;
}

static void survey(lowering *l, burin_ref ref)
{
    const burin_module *m = l->m;
    const burin_ref used = burin_function_used_by(m, ref);
    const unsigned governed = used ? 0 : governed_by(l, ref);
    if (used)
        burin_side_set(m, &l->is_called, used, true);
    for (unsigned i = 0; i < MEMORY_COUNT; i++)
        if (governed >> i & 1)
            l->scopes[i] = wider_scope(
                l->scopes[i], (uint32_t)burin_const_bits(
                                  m, burin_arg(m, ref, burin_first_semantics(m, ref) - 1)));
    l->anywhere |= governed;
}

static unsigned memory_of(const burin_module *m, burin_ref access, int kind)
{
    if (kind == BURIN_KIND_IMAGE_OPERANDS ||
        burin_storage_of(m, burin_arg(m, access, 0)) == BURIN_STORAGE_CLASS_IMAGE)
        return IMAGES;
    return burin_mode_of(m, burin_arg(m, access, 0)) & BURIN_BUFFER_MODES ? BUFFERS : SHARED;
}

static void make_coherent(const lowering *l, burin_ref ref, unsigned governed)
{
    burin_module *m = l->m;
    const bool may_access = burin_is(m, ref,
                                     BURIN_READS_POINTEE | BURIN_WRITES_POINTEE |
                                         BURIN_READS_IMAGES | BURIN_WRITES_IMAGES);
    if (!may_access || burin_is_value(m, ref) == l->direction->is_of_writes)
        return;
    const burin_access_operands operands = burin_find_access_operands(m, ref);
    const int kind = operands.kind;
    const bool is_image = kind == BURIN_KIND_IMAGE_OPERANDS;
    if (!kind || (!is_image && !burin_is_pointer(m, burin_arg(m, ref, 0))))
        return;
    const uint32_t mask = operands.mask;
    const uint32_t bit = is_image ? l->direction->texel_bit : l->direction->pointer_bit;
    const unsigned memory = memory_of(m, ref, kind);
    const uint32_t is_shared = is_image ? (uint32_t)BURIN_IMAGE_OPERANDS_NON_PRIVATE_TEXEL
                                        : (uint32_t)BURIN_MEMORY_ACCESS_NON_PRIVATE_POINTER;
    if (!(mask & is_shared) || !((mask & bit ? l->anywhere : governed) >> memory & 1))
        return;
    const uint32_t parameter = burin_access_parameter(operands, bit);
    uint32_t scope = BURIN_SCOPE_INVOCATION;
    if (mask & bit && (!burin_known_index(m, burin_arg(m, ref, parameter), &scope) ||
                       scope > BURIN_SCOPE_SHADER_CALL))
        scope = BURIN_SCOPE_QUEUE_FAMILY;
    burin_set_access_bit(m, ref, bit, burin_const_u32(m, wider_scope(scope, l->scopes[memory])));
}

static burin_ref step(const lowering *l, burin_ref ref)
{
    return l->direction->is_of_writes ? burin_prev(l->m, ref) : burin_next(l->m, ref);
}

/* The marker at the far side of the loop that the walk enters here, or 0. */
static burin_ref other_end_of_loop(const lowering *l, burin_ref ref)
{
    const burin_module *m = l->m;
    if (!l->direction->is_of_writes)
        return burin_op_of(m, ref) == BURIN_OP_LOOP ? burin_end_of(m, ref) : 0;
    const bool ends_loop =
        burin_op_of(m, ref) == BURIN_OP_END && burin_op_of(m, burin_peer(m, ref)) == BURIN_OP_LOOP;
    return ends_loop ? burin_peer(m, ref) : 0;
}

/* A barrier anywhere in a loop governs all of it, so the walk looks ahead through each. */
static void propagate(const lowering *l, burin_ref func)
{
    burin_module *m = l->m;
    const burin_ref ends[] = {burin_body(m, func), burin_peer(m, burin_body(m, func))};
    unsigned governed = burin_side_get(&l->is_called, func) ? l->anywhere : 0;
    burin_ref seen_to = 0;
    for (burin_ref ref = ends[l->direction->is_of_writes];
         ref != ends[!l->direction->is_of_writes] && !burin_failed(m); ref = step(l, ref)) {
        if (!seen_to && (seen_to = other_end_of_loop(l, ref)) != 0)
            for (burin_ref inner = ref; inner != seen_to; inner = step(l, inner))
                governed |= governed_by(l, inner);
        seen_to = ref == seen_to ? 0 : seen_to;
        make_coherent(l, ref, governed);
        governed |= governed_by(l, ref);
    }
}

static void strip_barrier(const lowering *l, burin_ref ref)
{
    burin_module *m = l->m;
    for (uint32_t i = burin_first_semantics(m, ref); i < burin_end_of_semantics(m, ref); i++) {
        const burin_ref old = burin_arg(m, ref, i);
        if (lowered_at(l, ref, i))
            burin_set_arg(
                m, ref, i,
                burin_const(m, burin_type_of(m, old),
                            burin_const_bits(m, old) & ~(uint64_t)l->direction->semantics));
    }
}

/* A copy is both a read and a write, each with its own memory operands. */
static burin_ref split_copy(burin_builder *b, burin_ref copy, void *state)
{
    (void)state;
    return burin_split_copy(b->m, copy) ? copy : 0;
}

static bool can_split_all_copies(const burin_module *m)
{
    burin_for_functions(func, m)
        burin_for_body(ref, m, func) {
            const burin_op op = burin_op_of(m, ref);
            if (op == BURIN_OP_COPY_MEMORY_SIZED ||
                (op == BURIN_OP_COPY_MEMORY && !burin_can_split_copy(m, ref)))
                return false;
        }
    return true;
}

static bool lower(burin_pass_context *c, const walk_direction *direction, unsigned chosen)
{
    burin_module *m = c->m;
    lowering l = {.m = m, .direction = direction, .chosen = chosen};
    for (unsigned i = 0; i < MEMORY_COUNT; i++)
        l.scopes[i] = BURIN_SCOPE_INVOCATION;
    burin_for_functions(func, m) {
        if (burin_is_decorated(m, func, BURIN_DECORATION_LINKAGE_ATTRIBUTES))
            burin_side_set(m, &l.is_called, func, true);
        burin_for_body(ref, m, func)
            if (!burin_is_arithmetic(burin_op_of(m, ref)))
                survey(&l, ref);
    }
    if (!l.anywhere)
        return false;
    if (!can_split_all_copies(m))
        return burin_pass_needs(c, "copies that can become loads and stores");
    burin_replace_each_op(m, BURIN_OP_COPY_MEMORY, split_copy, NULL);
    burin_for_functions(func, m)
        propagate(&l, func);
    burin_for_functions(func, m)
        burin_for_body(ref, m, func)
            strip_barrier(&l, ref);
    return true;
}

bool burin_lower_memory_model(burin_pass_context *c,
                              const burin_lower_memory_model_options *options)
{
    burin_module *m = c->m;
    const unsigned chosen = options->memory;
    /* A library's barriers govern accesses that are not here. */
    if (!chosen || !m->stages_seen)
        return false;
    const bool changed = lower(c, &AVAILABILITY, chosen);
    return lower(c, &VISIBILITY, chosen) || changed;
}
