/* Address formats: pointers as values. Each has a type, a null, and a way to pack an address:
 *
 *     global32, global64, global2x32   u32, u64, u32x2   the address             null is 0
 *     base-offset, bounded             u32x4             low, high, bound, offset          0
 *     index-offset, index2-offset      u32x2, u32x3      the buffer, then offset    all ones
 *     packed                           u64               the buffer above offset    all ones
 *     offset32, offset64               u32, u64          the offset                 all ones
 *     generic                          u64               a tag above either                0
 *
 * A device pointer can be stored, so as a value it always has its eight bytes. */
#include "analysis/alias.h"
#include "passes/machine/addresses.h"

enum { BOUND_COMPONENT = 2, OFFSET_COMPONENT = 3 };

static bool suits(burin_address_format format, burin_memory memory)
{
    if (format == BURIN_LOGICAL)
        return true;
    switch (memory) {
    case BURIN_IN_UNIFORM:
    case BURIN_IN_STORAGE:
        return format != BURIN_OFFSET32 && format != BURIN_OFFSET64;
    case BURIN_IN_DEVICE:
        return format <= BURIN_BASE_OFFSET || format == BURIN_GENERIC;
    case BURIN_IN_SHARED:
    case BURIN_IN_SCRATCH:
        return format >= BURIN_OFFSET32;
    default:
        return format == BURIN_OFFSET32 || format == BURIN_OFFSET64;
    }
}

void burin_choose_default_formats(burin_address_lowering *a)
{
    const burin_target *target = a->c->target;
    for (unsigned memory = 0; memory < BURIN_MEMORY_COUNT; memory++)
        a->formats[memory] = BURIN_OFFSET32;
    a->formats[BURIN_IN_UNIFORM] = a->formats[BURIN_IN_STORAGE] =
        (burin_address_format)target->buffer_addresses;
    a->formats[BURIN_IN_DEVICE] = (burin_address_format)target->device_addresses;
}

bool burin_choose_formats(burin_address_lowering *a, uint32_t asked)
{
    static const unsigned modes[BURIN_MEMORY_COUNT] = {BURIN_MODE_UNIFORM, BURIN_MODE_STORAGE,
                                                       BURIN_MODE_GLOBAL,  BURIN_MODE_PUSH,
                                                       BURIN_MODE_SHARED,  BURIN_SCRATCH_MODES};
    bool is_used = asked > BURIN_LOGICAL;
    bool all_suit = true;
    burin_choose_default_formats(a);
    for (burin_memory memory = 0; modes[memory]; memory++) {
        if (!(a->modes & modes[memory]))
            continue;
        if (asked <= BURIN_LOGICAL && suits((burin_address_format)asked, memory)) {
            a->formats[memory] = (burin_address_format)asked;
            is_used = true;
        }
        all_suit &= suits(a->formats[memory], memory);
        a->modes &= a->formats[memory] == BURIN_LOGICAL ? ~modes[memory] : ~0U;
    }
    a->formats[BURIN_IN_ANY] = BURIN_GENERIC;
    a->modes |= asked == BURIN_GENERIC ? BURIN_MODE_OTHER : 0;
    return (is_used && all_suit) ||
           burin_report_failure(a->m->report, BURIN_ERROR_INVALID_ARGUMENT,
                                "lower-explicit-io was given an address format that does not suit "
                                "the memory that it is to lower");
}

burin_memory burin_memory_of_type(const burin_address_lowering *a, burin_ref type)
{
    static const struct {
        uint32_t storage;
        unsigned mode;
        burin_memory memory;
    } homes[] = {
        {BURIN_STORAGE_CLASS_FUNCTION, BURIN_MODE_LOCAL, BURIN_IN_SCRATCH},
        {BURIN_STORAGE_CLASS_PRIVATE, BURIN_MODE_PRIVATE, BURIN_IN_SCRATCH},
        {BURIN_STORAGE_CLASS_WORKGROUP, BURIN_MODE_SHARED, BURIN_IN_SHARED},
        {BURIN_STORAGE_CLASS_UNIFORM, BURIN_MODE_UNIFORM, BURIN_IN_UNIFORM},
        {BURIN_STORAGE_CLASS_PUSH_CONSTANT, BURIN_MODE_PUSH, BURIN_IN_PUSH},
        {BURIN_STORAGE_CLASS_STORAGE_BUFFER, BURIN_MODE_STORAGE, BURIN_IN_STORAGE},
        {BURIN_STORAGE_CLASS_PHYSICAL_STORAGE_BUFFER, BURIN_MODE_GLOBAL, BURIN_IN_DEVICE},
        {BURIN_STORAGE_CLASS_GENERIC, BURIN_MODE_OTHER, BURIN_IN_ANY},
    };
    const burin_module *m = a->m;
    if (!burin_is_pointer_type(m, type))
        return BURIN_MEMORY_COUNT;
    const bool is_typed = burin_op_of(m, type) == BURIN_OP_TYPE_POINTER;
    for (size_t i = 0; i < sizeof homes / sizeof *homes; i++) {
        if (homes[i].storage != burin_literal_arg(m, type, 0) || !(homes[i].mode & a->modes))
            continue;
        const bool is_opaque = homes[i].memory == BURIN_IN_SCRATCH && is_typed &&
                               burin_info(m, burin_arg(m, type, 1)).traits & BURIN_HOLDS_HANDLE;
        return is_opaque ? BURIN_MEMORY_COUNT : homes[i].memory;
    }
    return BURIN_MEMORY_COUNT;
}

static burin_ref wide_type(burin_module *m)
{
    return burin_scalar_type(m, BURIN_CLASS_UINT, 64);
}

static burin_ref address_type(burin_module *m, burin_address_format format, burin_memory memory)
{
    /* In words, or 0 for a u64. */
    static const uint8_t components[] = {1, 0, 2, 4, 4, 2, 3, 0, 1, 0, 0, 0};
    const bool is_wide =
        memory == BURIN_IN_DEVICE ? format != BURIN_GLOBAL2X32 : !components[format];
    return is_wide ? wide_type(m) : burin_uint_type(m, 32, components[format]);
}

burin_ref burin_lowered_type(burin_address_lowering *a, burin_ref type)
{
    burin_module *m = a->m;
    if (type >= a->layouts.type_count || burin_info(m, type).rows ||
        !burin_is(m, type, BURIN_IS_TYPE))
        return type;
    if (a->new_types[type])
        return a->new_types[type];
    const burin_memory memory = burin_memory_of_type(a, type);
    if (memory != BURIN_MEMORY_COUNT)
        return a->new_types[type] = address_type(m, a->formats[memory], memory);
    a->new_types[type] = type;
    if (burin_has_flag(m, type, BURIN_RECURSIVE))
        return type;
    burin_ref copy = 0;
    for (uint32_t i = 0; i < burin_arg_count(m, type) && !burin_failed(m); i++) {
        const burin_ref old = burin_arg(m, type, i);
        const burin_ref member = burin_is_ref(old) ? burin_lowered_type(a, old) : old;
        if (member == old)
            continue;
        copy = copy ? copy : burin_duplicate(m, type);
        burin_set_arg(m, copy, i, member);
    }
    return copy ? (a->new_types[type] = burin_finish_type(m, copy)) : type;
}

static burin_ref null_address(burin_module *m, burin_address_format format, burin_ref type)
{
    if (format < BURIN_INDEX_AND_OFFSET || format == BURIN_GENERIC)
        return burin_const_null(m, type);

    return burin_const_splat(m, type, UINT64_MAX);
}

burin_ref burin_lowered_constant(burin_address_lowering *a, burin_ref constant)
{
    burin_module *m = a->m;
    const burin_ref old = burin_type_of(m, constant);
    const burin_ref type = burin_lowered_type(a, old);
    if (type == old)
        return constant;
    if (burin_is_undef(m, constant))
        return burin_undef(m, type);
    const burin_memory memory = burin_memory_of_type(a, old);
    if (burin_op_of(m, constant) == BURIN_OP_CONST_NULL)
        return memory == BURIN_MEMORY_COUNT ? burin_const_null(m, type)
                                            : null_address(m, a->formats[memory], type);
    if (burin_op_of(m, constant) != BURIN_OP_CONST_COMPOSITE) {
        burin_fail_unsupported(m, "a pointer made by %s cannot be lowered",
                               burin_op_name(m, constant));
        return BURIN_POISON;
    }
    if (a->new_types[constant])
        return a->new_types[constant];
    const uint32_t count = burin_arg_count(m, constant);
    burin_ref *members = burin_arena_allocate(m->scratch, count, sizeof *members);
    for (uint32_t i = 0; members && i < count; i++)
        members[i] = burin_lowered_constant(a, burin_arg(m, constant, i));
    return a->new_types[constant] =
               burin_failed(m) ? BURIN_POISON : burin_const_composite(m, type, members, count);
}

static burin_ref resized(burin_builder *b, burin_ref value, burin_ref type)
{
    return burin_type_of(b->m, value) == type ? value : burin_u2u(b, type, value);
}

burin_ref burin_flat_address(burin_builder *b, const burin_decomposed_address *address,
                             uint32_t constant)
{
    burin_module *m = b->m;
    const burin_ref type = burin_type_of(m, address->base);
    burin_ref packed = address->base;
    if (address->offset)
        packed = burin_iadd(b, packed, resized(b, address->offset, type));
    if (constant)
        packed = burin_iadd(b, packed, burin_const(m, type, constant));
    return packed;
}

static burin_ref pack_generic(burin_builder *b, const burin_decomposed_address *address,
                              burin_ref offset)
{
    burin_module *m = b->m;
    const uint64_t tag = address->memory == BURIN_IN_SHARED ? BURIN_TAG_SHARED : BURIN_TAG_SCRATCH;
    const burin_ref wide = resized(b, offset, wide_type(m));
    return burin_ior(b, wide, burin_const(m, wide_type(m), tag << BURIN_TAG_SHIFT));
}

burin_ref burin_pack_address(burin_builder *b, const burin_decomposed_address *address)
{
    burin_module *m = b->m;
    const burin_ref type = address_type(m, address->format, address->memory);
    const bool keeps_offset =
        address->memory != BURIN_IN_DEVICE &&
        (address->format == BURIN_BASE_OFFSET || address->format == BURIN_BOUNDED);
    if (burin_has_device_base(address) && !keeps_offset) {
        const burin_ref packed = burin_flat_address(b, address, address->constant);
        return address->format == BURIN_GLOBAL2X32 ? burin_cast(b, type, packed)
                                                   : resized(b, packed, type);
    }
    const burin_ref offset = burin_add_constant(b, address->offset, address->constant);
    switch (address->format) {
    case BURIN_BASE_OFFSET:
    case BURIN_BOUNDED: {
        const burin_ref halves = burin_cast(b, burin_uint_type(m, 32, 2), address->base);
        const burin_ref bound = address->bound ? address->bound : burin_const_u32(m, 0);
        return burin_construct(b, type, halves, bound, offset);
    }
    case BURIN_INDEX_AND_OFFSET:
    case BURIN_INDEX2_AND_OFFSET:
        return burin_construct(b, type, address->buffer, offset);
    case BURIN_PACKED_INDEX:
        return burin_cast(b, type,
                          burin_construct(b, burin_uint_type(m, 32, 2), offset, address->buffer));
    case BURIN_GENERIC:
        return pack_generic(b, address, offset);
    default:
        return resized(b, offset, type);
    }
}

void burin_unpack_address(burin_builder *b, burin_decomposed_address *address)
{
    burin_module *m = b->m;
    const burin_ref packed = address->packed;
    const uint32_t components = burin_value_info(m, packed).rows;
    if (address->format == BURIN_GLOBAL32) {
        address->base = resized(b, packed, burin_uint_type(m, 32, 1));
    } else if (burin_has_device_base(address) && components < BURIN_MAX_COMPONENTS) {
        address->base = burin_cast(b, wide_type(m), packed);
    } else if (burin_has_device_base(address)) {
        address->base = burin_cast(b, wide_type(m), burin_slice(b, packed, 0, 2));
        address->bound =
            address->format == BURIN_BOUNDED ? burin_extract(b, packed, BOUND_COMPONENT) : 0;
        address->offset = burin_extract(b, packed, OFFSET_COMPONENT);
    } else if (address->format == BURIN_PACKED_INDEX) {
        const burin_ref halves = burin_cast(b, burin_uint_type(m, 32, 2), packed);
        address->offset = burin_extract(b, halves, 0);
        address->buffer = burin_extract(b, halves, 1);
    } else if (components > 1) {
        address->buffer = burin_slice(b, packed, 0, components - 1);
        address->offset = burin_extract(b, packed, components - 1);
    } else {
        address->offset = resized(b, packed, burin_uint_type(m, 32, 1));
    }
}
