/* Shared, scratch and constant memory. DXIL has typed arrays of one dimension, and no pointer casts
 * that drivers follow, so each segment of memory becomes an array of the one width that passes have
 * left its accesses. A driver can then keep a small local array in registers. */
#include "analysis/memory_segments.h"
#include "formats/dxil/code.h"
#include "support/bits.h"

#include <stdio.h>

enum { MAX_SHARED_SIZE = 32 << 10, MAX_MESH_SHARED_SIZE = 28 << 10 };

typedef struct array {
    burin_llvm_type element;
    uint32_t length;
    burin_llvm_value pointer; /* A global is made at its first access, since none may be unused. */
} array;

struct burin_dxil_memory {
    burin_segments segments;
    array *arrays;         /* One for each segment. */
    uint32_t global_count; /* Of all functions. */
    BURIN_VECTOR(uint32_t) constant_words;
};

static void gather_constant_data(burin_dxil_writer *w)
{
    const burin_module *m = w->m;
    struct burin_dxil_memory *memory = w->memory;
    burin_for_declared(table, m, BURIN_OP_CONSTANT_DATA) {
        const uint32_t first = burin_literal_arg(m, table, 0) / 4;
        const uint32_t count = burin_arg_count(m, table) - 1;
        while (memory->constant_words.count < first + count)
            if (!burin_push(m->scratch, memory->constant_words, 0))
                return;
        for (uint32_t i = 0; i < count; i++)
            memory->constant_words.items[first + i] = burin_literal_arg(m, table, i + 1);
    }
}

/* Constant data is in words or halves of words. */
static burin_llvm_value initializer_of(burin_dxil_writer *w, const burin_segment *segment,
                                       const array *a, burin_llvm_type type)
{
    const struct burin_dxil_memory *memory = w->memory;
    const uint32_t size = segment->widths / 8U;
    uint32_t *elements = burin_arena_zeroed(w->m->scratch, a->length, sizeof *elements);
    if (!memory->constant_words.count)
        gather_constant_data(w);
    for (uint32_t i = 0; elements && i < a->length; i++) {
        const uint32_t offset = segment->start + i * size;
        const uint32_t word = offset / 4 < memory->constant_words.count
                                  ? memory->constant_words.items[offset / 4]
                                  : 0;
        elements[i] = size == 2 ? word >> offset % 4 * 8 & 0xffff : word;
    }
    return elements ? burin_llvm_data(w->llvm, type, elements, a->length) : 0;
}

static burin_llvm_value make_global(burin_dxil_writer *w, const burin_segment *segment,
                                    const array *a)
{
    const bool is_shared = segment->mode == BURIN_MODE_SHARED;
    const uint32_t size = segment->widths / 8U;
    const burin_llvm_type type = burin_llvm_array_type(w->llvm, a->element, a->length);
    char name[32];
    snprintf(name, sizeof name, "%s.%u", is_shared ? "shared" : "constants",
             (unsigned)w->memory->global_count++);
    if (!is_shared)
        return burin_llvm_global(w->llvm, name, type, BURIN_LLVM_PRIVATE,
                                 initializer_of(w, segment, a, type), size);
    const uint64_t total = w->shared_size + (uint64_t)a->length * size;
    w->shared_size = (uint32_t)total;
    if (!burin_dxil_has_workgroups(w))
        burin_dxil_refuse(w, "Direct3D has no shared memory in this stage");
    if (total > (w->kind == BURIN_DXIL_MESH ? MAX_MESH_SHARED_SIZE : MAX_SHARED_SIZE))
        burin_dxil_refuse(w,
                          "Direct3D has only 32 KiB of shared memory, and 28 KiB in a mesh shader");
    return burin_llvm_global(w->llvm, name, type, BURIN_LLVM_SHARED, 0, size);
}

static bool is_typed(const burin_segment *segment)
{
    return segment->widths == 16 || segment->widths == 32 ||
           (segment->widths == 64 && segment->mode != BURIN_MODE_PRIVATE);
}

void burin_dxil_begin_memory(burin_dxil_writer *w, burin_ref func)
{
    const burin_module *m = w->m;
    if (!burin_may_have_segments(m))
        return;
    if (!w->memory)
        w->memory = burin_arena_zeroed(m->scratch, 1, sizeof *w->memory);
    if (!w->memory || !burin_find_segments(m, func, &w->memory->segments))
        return;
    const burin_segments *segments = &w->memory->segments;
    array *arrays = burin_arena_zeroed(m->scratch, segments->all.count + 1, sizeof *arrays);
    for (uint32_t i = 0; arrays && i < segments->all.count; i++) {
        const burin_segment *segment = &segments->all.items[i];
        const uint32_t size = segment->widths / 8U;
        if (!is_typed(segment))
            continue;
        /* LLVM 3.7 has no arrays of data for halves. */
        const bool is_float =
            !segment->has_integers && (size > 2 || segment->mode != BURIN_MODE_PRIVATE);
        arrays[i].element = (is_float ? BURIN_LLVM_F16 : BURIN_LLVM_I16) + size / 4;
        arrays[i].length = (uint32_t)(((uint64_t)segment->end - segment->start + size - 1) / size);
        if (segment->mode == BURIN_MODE_LOCAL && arrays[i].length)
            arrays[i].pointer = burin_llvm_alloca(
                w->llvm, burin_llvm_array_type(w->llvm, arrays[i].element, arrays[i].length), size);
    }
    w->memory->arrays = arrays;
}

/* An access, once its byte offset is an index. */
typedef struct place {
    const burin_segment *segment;
    array *array;
    burin_llvm_value index;
    uint32_t first; /* Is added last, so that a driver sees neighbours as one base and constants. */
} place;

static place locate(burin_dxil_writer *w, burin_ref inst)
{
    const uint32_t position = w->memory->segments.by_ref[inst];
    place p = {&w->memory->segments.all.items[position], &w->memory->arrays[position], 0, 0};
    const int32_t size = p.segment->widths / 8;
    const int32_t distance =
        (int32_t)(burin_index(w->m, inst, BURIN_INDEX_BASE) - p.segment->start);
    const burin_llvm_value offset =
        burin_dxil_add(w, burin_dxil_arg(w, inst, 0, 0), (uint32_t)(distance % size));
    const burin_llvm_value shift = burin_dxil_i32(w, burin_count_trailing_zeros((uint32_t)size));
    uint64_t known = 0;
    /* The offset is negative where the base has taken too large a part of the sum. */
    p.index = burin_llvm_known(w->llvm, offset, &known)
                  ? burin_dxil_i32(w, (uint32_t)((int32_t)known / size))
                  : burin_llvm_binary(w->llvm, BURIN_LLVM_ASHR, offset, shift, false);
    p.first = (uint32_t)(distance / size);
    return p;
}

/* Returns 0 if the index is a constant that is out of range, which the validator would refuse. */
static burin_llvm_value pointer_to(burin_dxil_writer *w, const place *p, uint32_t component)
{
    const burin_llvm_value index = burin_dxil_add(w, p->index, p->first + component);
    uint64_t known = 0;
    if (!p->array->length ||
        (burin_llvm_known(w->llvm, index, &known) && known >= p->array->length))
        return 0;
    if (!p->array->pointer)
        p->array->pointer = make_global(w, p->segment, p->array);
    return burin_llvm_element(w->llvm, p->array->pointer, &index, 1);
}

static void write_load(burin_dxil_writer *w, burin_ref inst, const place *p)
{
    const burin_llvm_type type = burin_dxil_type_of(w, inst);
    if (p->segment->mode == BURIN_MODE_SHARED)
        burin_dxil_fence_volatile(w, burin_dxil_is_volatile(w->m, inst), true);
    for (uint32_t i = 0; i < burin_value_info(w->m, inst).rows; i++) {
        if (!burin_dxil_is_read(w, inst, i))
            continue;
        const burin_llvm_value pointer = pointer_to(w, p, i);
        burin_dxil_set(w, inst, i,
                       pointer ? burin_dxil_bitcast(w, burin_llvm_load(w->llvm, pointer), type)
                               : burin_llvm_constant(w->llvm, type, 0));
    }
}

static void write_store(burin_dxil_writer *w, burin_ref inst, const place *p)
{
    const burin_ref data = burin_arg(w->m, inst, 1);
    for (uint32_t i = 0; i < burin_value_info(w->m, data).rows; i++) {
        const burin_llvm_value pointer = pointer_to(w, p, i);
        if (pointer)
            burin_llvm_store(w->llvm, pointer,
                             burin_dxil_bitcast(w, burin_dxil_get(w, data, i), p->array->element));
    }
}

static void write_atomic(burin_dxil_writer *w, burin_ref inst, const place *p)
{
    /* An exchange is 0, so each is one more than its number. */
    static const uint8_t ops[BURIN_ATOMIC_STORE + 1] = {
        [BURIN_ATOMIC_IADD] = BURIN_LLVM_ATOMIC_ADD + 1,
        [BURIN_ATOMIC_SMIN] = BURIN_LLVM_ATOMIC_MIN + 1,
        [BURIN_ATOMIC_UMIN] = BURIN_LLVM_ATOMIC_UMIN + 1,
        [BURIN_ATOMIC_SMAX] = BURIN_LLVM_ATOMIC_MAX + 1,
        [BURIN_ATOMIC_UMAX] = BURIN_LLVM_ATOMIC_UMAX + 1,
        [BURIN_ATOMIC_IAND] = BURIN_LLVM_ATOMIC_AND + 1,
        [BURIN_ATOMIC_IOR] = BURIN_LLVM_ATOMIC_OR + 1,
        [BURIN_ATOMIC_IXOR] = BURIN_LLVM_ATOMIC_XOR + 1,
        [BURIN_ATOMIC_EXCHANGE] = BURIN_LLVM_ATOMIC_XCHG + 1,
    };
    const burin_llvm_type type = burin_dxil_type_of(w, inst);
    const uint32_t operation = burin_index(w->m, inst, BURIN_INDEX_OPERATION);
    if ((type != BURIN_LLVM_I32 && type != BURIN_LLVM_I64) || operation > BURIN_ATOMIC_STORE ||
        !ops[operation] || burin_value_info(w->m, inst).rows != 1) {
        burin_dxil_refuse(w, "Direct3D has atomic operations only on integers of 32 and 64 bits");
        return;
    }
    const burin_llvm_value pointer = pointer_to(w, p, 0);
    const burin_llvm_value value = burin_dxil_arg(w, inst, 1, 0);
    if (pointer && type == BURIN_LLVM_I64)
        burin_dxil_require(w, BURIN_DXIL_USES_SHARED_ATOMIC64);
    if (!pointer)
        burin_dxil_set(w, inst, 0, burin_llvm_constant(w->llvm, type, 0));
    else if (burin_op_of(w->m, inst) == BURIN_OP_SHARED_ATOMIC_SWAP)
        burin_dxil_set(
            w, inst, 0,
            burin_llvm_compare_exchange(w->llvm, pointer, burin_dxil_arg(w, inst, 2, 0), value));
    else
        burin_dxil_set(w, inst, 0, burin_llvm_atomic(w->llvm, ops[operation] - 1, pointer, value));
}

bool burin_dxil_write_memory_op(burin_dxil_writer *w, burin_ref inst)
{
    const burin_op op = burin_op_of(w->m, inst);
    if (!w->memory || !burin_is_in_segment(op))
        return false;
    if (!w->memory->arrays[w->memory->segments.by_ref[inst]].element) {
        burin_dxil_type_of(w, burin_op_is(op, BURIN_HAS_TYPE) ? inst : burin_arg(w->m, inst, 1));
        burin_dxil_refuse(w,
                          "an array in Direct3D holds numbers of one width, of 16, 32 or 64 bits");
        return true;
    }
    const place p = locate(w, inst);
    if (op == BURIN_OP_SHARED_ATOMIC || op == BURIN_OP_SHARED_ATOMIC_SWAP)
        write_atomic(w, inst, &p);
    else if (burin_op_is(op, BURIN_HAS_TYPE))
        write_load(w, inst, &p);
    else
        write_store(w, inst, &p);
    return true;
}
