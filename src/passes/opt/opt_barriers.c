/* opt-barriers: joins neighbouring barriers, and drops the memory that they need not order.
 *
 * A joined barrier has the wider scopes and all the semantics of both, so it promises no less.
 * A barrier orders only the accesses of the invocations that run it, unless one of them also
 * signals to other shaders, whose accesses it may then order in turn. So buffers and images are
 * dropped only from a module that has no atomic, coherent or volatile access to either. */
#include "analysis/alias.h"
#include "analysis/pointers.h"
#include "ir/capabilities.h"
#include "ir/ir.h"
#include "ir/scopes.h"
#include "passes/passes.h"

enum {
    EXTERNAL = BURIN_SEMANTICS_BUFFERS | BURIN_SEMANTICS_IMAGES,
    DROPPABLE = EXTERNAL | BURIN_SEMANTICS_WORKGROUP,
    STORAGE = DROPPABLE | BURIN_SEMANTICS_OUTPUTS,
    ACQUIRES = BURIN_SEMANTICS_ACQUIRE | BURIN_SEMANTICS_ACQUIRE_RELEASE,
    RELEASES = BURIN_SEMANTICS_RELEASE | BURIN_SEMANTICS_ACQUIRE_RELEASE,
};

/* The kinds of memory that a module reads and writes, as bits of the semantics. */
typedef struct accesses {
    uint32_t read, written;
} accesses;

static uint32_t memory_behind(const burin_module *m, burin_ref pointer)
{
    const unsigned mode = burin_mode_of(m, pointer);
    if (mode == BURIN_MODE_SHARED)
        return BURIN_SEMANTICS_WORKGROUP;
    if (mode == BURIN_MODE_OTHER)
        return DROPPABLE;
    return mode & BURIN_BUFFER_MODES ? BURIN_SEMANTICS_BUFFERS : 0;
}

static void add_accesses(const burin_module *m, burin_ref ref, accesses *all)
{
    const burin_op op = burin_op_of(m, ref);
    const bool is_atomic = burin_category_of(op) == BURIN_CATEGORY_ATOMIC;
    const bool reads = op == BURIN_OP_LOAD || op == BURIN_OP_IMAGE_READ;
    uint32_t memory = 0;
    if (is_atomic || op == BURIN_OP_LOAD || op == BURIN_OP_STORE)
        memory = memory_behind(m, burin_arg(m, ref, 0));
    else if (op == BURIN_OP_IMAGE_READ || op == BURIN_OP_IMAGE_WRITE)
        memory = BURIN_SEMANTICS_IMAGES;
    else if (burin_category_of(op) == BURIN_CATEGORY_IMAGE_ACCESS &&
             !burin_op_is(op, BURIN_READS_IMAGES))
        all->read |= BURIN_SEMANTICS_IMAGES;
    else if (!burin_is_control(op) && burin_category_of(op) != BURIN_CATEGORY_BARRIER &&
             burin_op_is(op, BURIN_READS_POINTEE | BURIN_WRITES_POINTEE | BURIN_READS_IMAGES |
                                 BURIN_WRITES_IMAGES | BURIN_READS_ALL | BURIN_WRITES_ALL))
        all->written = DROPPABLE;
    if (memory & EXTERNAL && (is_atomic || burin_is_volatile(m, ref) || burin_is_coherent(m, ref)))
        all->written |= EXTERNAL;
    *(reads ? &all->read : &all->written) |= memory;
}

/* Other stages have memory that a barrier orders without naming it, and a library has callers. */
static uint32_t find_needless_memory(const burin_module *m)
{
    const uint64_t plain = burin_stage_bit(BURIN_EXECUTION_MODEL_GL_COMPUTE) |
                           burin_stage_bit(BURIN_EXECUTION_MODEL_VERTEX) |
                           burin_stage_bit(BURIN_EXECUTION_MODEL_FRAGMENT);
    if (!m->stages_seen || m->stages_seen & ~plain ||
        burin_find_capability(m, BURIN_CAPABILITY_LINKAGE))
        return 0;
    accesses all = {0};
    burin_for_functions(func, m)
        burin_for_body(ref, m, func)
            add_accesses(m, ref, &all);
    /* An image and a buffer may share their memory. */
    return DROPPABLE & ~(all.written | (all.written & EXTERNAL ? all.read & EXTERNAL : 0));
}

typedef struct barrier {
    burin_ref ref;
    bool waits;
    uint32_t execution, memory, semantics;
} barrier;

/* Returns how wide a scope is, from 1; or 0 for one that is not nested with the others. */
static unsigned width_of(uint32_t scope)
{
    static const uint8_t widths[] = {[BURIN_SCOPE_INVOCATION] = 1,
                                     [BURIN_SCOPE_SUBGROUP] = 2,
                                     [BURIN_SCOPE_WORKGROUP] = 3,
                                     [BURIN_SCOPE_QUEUE_FAMILY] = 4,
                                     [BURIN_SCOPE_DEVICE] = 5};
    return scope < sizeof widths ? widths[scope] : 0;
}

static uint32_t wider(uint32_t a, uint32_t b)
{
    return width_of(a) > width_of(b) ? a : b;
}

/* False unless `ref` is a barrier whose operands are known and understood. */
static bool read_barrier(const burin_module *m, burin_ref ref, barrier *found)
{
    const burin_op op = burin_op_of(m, ref);
    const bool waits = op == BURIN_OP_CONTROL_BARRIER;
    *found = (barrier){.ref = ref, .waits = waits, .execution = BURIN_SCOPE_INVOCATION};
    return (waits ? burin_known_index(m, burin_arg(m, ref, 0), &found->execution)
                  : op == BURIN_OP_MEMORY_BARRIER) &&
           burin_known_index(m, burin_arg(m, ref, waits), &found->memory) &&
           burin_known_index(m, burin_arg(m, ref, waits + 1U), &found->semantics) &&
           width_of(found->execution) && width_of(found->memory) &&
           !(found->semantics & (BURIN_SEMANTICS_SEQUENTIAL | BURIN_SEMANTICS_VOLATILE));
}

static void write_barrier(burin_module *m, const barrier *b)
{
    if (b->waits)
        burin_set_arg(m, b->ref, 0, burin_const_u32(m, b->execution));
    burin_set_arg(m, b->ref, b->waits, burin_const_u32(m, b->memory));
    burin_set_arg(m, b->ref, b->waits + 1U, burin_const_u32(m, b->semantics));
}

/* Returns whether it changed. Only the workgroup can see shared memory. */
static bool weaken(barrier *b, uint32_t needless)
{
    const barrier old = *b;
    if (b->semantics & needless)
        b->semantics = b->semantics & STORAGE & ~needless ? b->semantics & ~needless : 0;
    if ((b->semantics & STORAGE) == BURIN_SEMANTICS_WORKGROUP &&
        width_of(b->memory) > width_of(BURIN_SCOPE_WORKGROUP))
        b->memory = BURIN_SCOPE_WORKGROUP;
    return b->semantics != old.semantics || b->memory != old.memory;
}

/* Removes one of the two, and returns the other. */
static barrier join(burin_module *m, const barrier *first, const barrier *second)
{
    barrier joined = second->waits ? *second : *first;
    burin_remove(m, second->waits ? first->ref : second->ref);
    joined.execution = wider(first->execution, second->execution);
    if (first->semantics || second->semantics)
        joined.memory = wider(first->semantics ? first->memory : second->memory,
                              second->semantics ? second->memory : first->memory);
    joined.semantics = first->semantics | second->semantics;
    if (joined.semantics & ACQUIRES && joined.semantics & RELEASES)
        joined.semantics =
            (joined.semantics & ~(uint32_t)(ACQUIRES | RELEASES)) | BURIN_SEMANTICS_ACQUIRE_RELEASE;
    return joined;
}

static bool optimize_function(burin_module *m, burin_ref func, uint32_t needless)
{
    bool changed = false;
    barrier last = {0};
    burin_for_body(ref, m, func) {
        barrier next;
        if (!read_barrier(m, ref, &next)) {
            if (!burin_is_reorderable(m, ref) && !burin_is(m, ref, BURIN_IS_DEBUG))
                last.ref = 0;
            continue;
        }
        const bool is_weaker = weaken(&next, needless);
        changed |= is_weaker || last.ref;
        if (is_weaker && !next.waits && !next.semantics) {
            burin_remove(m, ref);
            continue;
        }
        if (last.ref)
            next = join(m, &last, &next);
        if (last.ref || is_weaker)
            write_barrier(m, &next);
        last = next;
    }
    return changed;
}

bool burin_opt_barriers(burin_pass_context *c)
{
    burin_module *m = c->m;
    if (!burin_may_contain(m, BURIN_OP_CONTROL_BARRIER) &&
        !burin_may_contain(m, BURIN_OP_MEMORY_BARRIER))
        return false;
    const uint32_t needless = find_needless_memory(m);
    bool changed = false;
    burin_for_functions(func, m)
        changed |= optimize_function(m, func, needless);
    return changed;
}
