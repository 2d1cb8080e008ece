/* fold-io-offsets, fold-offsets and lower-global-access, which move constants out of an access's
 * sources and into its base. The access adds its base without wrapping, so a 32-bit sum may be
 * taken apart only if it cannot wrap, or if the access is marked to wrap alike. */
#include "analysis/ranges.h"
#include "passes/machine/machine.h"
#include "passes/passes.h"

enum { MAX_TERMS = 8 };

typedef struct folder {
    unsigned modes;
    const burin_fold_offsets_options *limits; /* For offsets in bytes. */
} folder;

static bool is_zero(const burin_module *m, burin_ref offset)
{
    return burin_op_of(m, offset) == BURIN_OP_CONST && !burin_const_bits(m, offset);
}

/* Which operand of a sum is a constant, or 2. */
static uint32_t constant_side(const burin_module *m, burin_ref sum)
{
    uint32_t side = burin_op_of(m, sum) == BURIN_OP_IADD ? 0 : 2;
    while (side < 2 && burin_op_of(m, burin_arg(m, sum, side)) != BURIN_OP_CONST)
        side++;
    return side;
}

static bool cannot_wrap(const burin_module *m, burin_ref sum, burin_ref rest, uint64_t constant)
{
    return burin_is_decorated(m, sum, BURIN_DECORATION_NO_UNSIGNED_WRAP) ||
           burin_bounds_of(m, rest, 0).most + constant <= UINT32_MAX;
}

/* Takes up to `room` out of the offset, and returns what is left of it. */
static burin_ref take_constant(burin_module *m, burin_ref offset, uint64_t room, bool may_wrap,
                               uint32_t *taken)
{
    *taken = 0;
    for (unsigned i = 0; i < MAX_TERMS; i++) {
        const uint32_t side = constant_side(m, offset);
        const burin_ref term = side < 2 ? burin_arg(m, offset, side) : offset;
        const uint64_t constant =
            burin_op_of(m, term) == BURIN_OP_CONST ? burin_const_bits(m, term) : 0;
        if (!constant || *taken + constant > room)
            break;
        if (side < 2 && !may_wrap && !cannot_wrap(m, offset, burin_arg(m, offset, !side), constant))
            break;
        *taken += (uint32_t)constant;
        offset = side < 2 ? burin_arg(m, offset, !side) : burin_const_u32(m, 0);
    }
    return offset;
}

static burin_ref fold_slots(burin_builder *b, burin_ref ref, void *state)
{
    const folder *f = state;
    burin_module *m = b->m;
    const burin_op op = burin_op_of(m, ref);
    const uint32_t slots = burin_index(m, ref, BURIN_INDEX_SLOTS);
    if (slots <= 1 || !(burin_intrinsic_mode(op) & f->modes))
        return 0;
    const uint32_t source = burin_offset_source(op);
    const burin_type_info data =
        burin_value_info(m, burin_is_value(m, ref) ? ref : burin_arg(m, ref, source + 1));
    const uint32_t direct_slots =
        1U +
        (burin_index(m, ref, BURIN_INDEX_COMPONENT) + data.rows * (data.bits == 64 ? 2U : 1U) > 4);
    if (slots <= direct_slots)
        return 0;
    uint32_t taken = 0;
    const burin_ref rest =
        take_constant(m, burin_arg(m, ref, source), slots - direct_slots, false, &taken);
    const bool is_direct = is_zero(m, rest);
    burin_set_arg(m, ref, source, rest);
    burin_add_to_index(m, ref, BURIN_INDEX_BASE, taken);
    burin_add_to_index(m, ref, BURIN_INDEX_LOCATION, taken);
    burin_set_index(m, ref, BURIN_INDEX_SLOTS, is_direct ? direct_slots : slots - taken);
    return taken || is_direct ? ref : 0;
}

bool burin_fold_io_offsets(burin_pass_context *c, const burin_fold_io_offsets_options *options)
{
    return burin_replace_each_of(c->m, BURIN_CATEGORY_IO_INTRINSIC, fold_slots,
                                 &(folder){options->modes, NULL}, 0);
}

static uint32_t limit_for(const burin_fold_offsets_options *limits, unsigned mode)
{
    return mode == BURIN_MODE_LOCAL    ? limits->scratch
           : mode == BURIN_MODE_SHARED ? limits->shared
           : mode == BURIN_MODE_GLOBAL ? limits->global
                                       : limits->buffer;
}

static burin_ref fold_bytes(burin_builder *b, burin_ref ref, void *state)
{
    const folder *f = state;
    burin_module *m = b->m;
    const burin_op op = burin_op_of(m, ref);
    const uint32_t source = burin_offset_source(op);
    if (op == BURIN_OP_LOAD_UBO_ROW || is_zero(m, burin_arg(m, ref, source)))
        return 0;
    const unsigned mode = burin_intrinsic_mode(op);
    const uint32_t limit = limit_for(f->limits, mode);
    const uint32_t base = burin_index(m, ref, BURIN_INDEX_BASE);
    const uint32_t access = burin_index(m, ref, BURIN_INDEX_ACCESS);
    const bool wraps =
        access & BURIN_ACCESS_WRAPS ||
        (mode & f->modes && burin_has_index(op, BURIN_INDEX_ACCESS) && mode != BURIN_MODE_GLOBAL);
    uint32_t taken = 0;
    const burin_ref rest =
        take_constant(m, burin_arg(m, ref, source), limit > base ? limit - base : 0, wraps, &taken);
    if (!taken)
        return 0;
    burin_set_arg(m, ref, source, rest);
    burin_add_to_index(m, ref, BURIN_INDEX_BASE, taken);
    burin_set_index(m, ref, BURIN_INDEX_ACCESS, access | (wraps ? BURIN_ACCESS_WRAPS : 0));
    return ref;
}

bool burin_fold_offsets(burin_pass_context *c, const burin_fold_offsets_options *options)
{
    return burin_replace_each_of(c->m, BURIN_CATEGORY_MEMORY_INTRINSIC, fold_bytes,
                                 &(folder){options->wraps, options}, 0);
}

/* A 64-bit address as a sum. */
typedef struct terms {
    burin_ref others[MAX_TERMS];
    uint32_t count, budget;
    burin_ref
        offset; /* One word that it extends with zeros. Two could carry, so they stay apart. */
    uint64_t constant;
} terms;

static void collect(const burin_module *m, burin_ref value, terms *sum)
{
    const burin_op op = burin_op_of(m, value);
    if (op == BURIN_OP_IADD && sum->budget) {
        sum->budget--;
        collect(m, burin_arg(m, value, 0), sum);
        collect(m, burin_arg(m, value, 1), sum);
    } else if (op == BURIN_OP_CONST) {
        sum->constant += burin_const_bits(m, value);
    } else if (op == BURIN_OP_U2U && !sum->offset &&
               burin_value_info(m, burin_arg(m, value, 0)).bits == 32) {
        sum->offset = burin_arg(m, value, 0);
    } else {
        sum->others[sum->count++] = value;
    }
}

static burin_ref split_address(burin_builder *b, burin_ref ref, void *state)
{
    burin_module *m = b->m;
    if (burin_intrinsic_mode(burin_op_of(m, ref)) != BURIN_MODE_GLOBAL ||
        burin_value_info(m, burin_arg(m, ref, 0)).bits != 64)
        return 0;
    const burin_ref old_offset = burin_arg(m, ref, 1);
    const bool has_offset = !is_zero(m, old_offset);
    const uint32_t base = burin_index(m, ref, BURIN_INDEX_BASE);
    const uint32_t limit = *(const uint32_t *)state;
    terms sum = {.budget = MAX_TERMS - 1, .offset = has_offset ? old_offset : 0};
    collect(m, burin_arg(m, ref, 0), &sum);
    /* One that is negative is huge, and stays in the address. */
    const bool fits = sum.constant && sum.constant <= limit && sum.constant + base <= limit;
    if (!sum.count || (!fits && (has_offset || !sum.offset)))
        return 0;

    burin_ref address = sum.others[0];
    for (uint32_t i = 1; i < sum.count; i++)
        address = burin_iadd(b, address, sum.others[i]);
    if (sum.constant && !fits)
        address = burin_iadd(b, address, burin_const(m, burin_type_of(m, address), sum.constant));
    burin_set_arg(m, ref, 0, address);
    burin_set_arg(m, ref, 1, sum.offset ? sum.offset : old_offset);
    burin_add_to_index(m, ref, BURIN_INDEX_BASE, fits ? (uint32_t)sum.constant : 0);
    return ref;
}

bool burin_lower_global_access(burin_pass_context *c,
                               const burin_lower_global_access_options *options)
{
    uint32_t limit = options->largest;
    return burin_replace_each(c->m, split_address, &limit,
                              BURIN_INHERIT_NO_FLAGS | BURIN_ONLY_INTRINSICS);
}
