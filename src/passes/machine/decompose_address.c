/* Address decomposition: follows derefs as sums of bytes. An index into an array is taken to be in
 * range, and so not negative: its product is a 32-bit offset, and no constant added to that can
 * wrap. Only an index with no such range is signed, and as wide as the address. */
#include "burin/link.h"
#include "passes/machine/addresses.h"

static bool picks_descriptor(const burin_module *m, const burin_decomposed_address *address)
{
    return address->var && !address->is_open &&
           burin_without_arrays(m, address->type) != address->type;
}

static void load_descriptor(burin_builder *b, burin_decomposed_address *address)
{
    burin_module *m = b->m;
    const burin_ref type =
        burin_uint_type(m, 32, address->format == BURIN_INDEX2_AND_OFFSET ? 2 : 1);
    address->buffer = burin_load_descriptor(b, type, address->resource);
    burin_set_flag(m, address->buffer, address->is_non_uniform ? BURIN_NON_UNIFORM : 0);
    if (burin_has_device_base(address)) {
        const unsigned bits = address->format == BURIN_GLOBAL32 ? 32 : 64;
        const burin_ref number = burin_scalar_type(m, BURIN_CLASS_UINT, bits);
        /* Two words are for a machine that may have no wider integer. */
        const burin_ref given =
            address->format == BURIN_GLOBAL2X32 ? burin_uint_type(m, 32, 2) : number;
        address->base = burin_cast(b, number, burin_buffer_address(b, given, address->buffer));
    }
    if (address->format == BURIN_BOUNDED)
        address->bound = burin_buffer_size(b, address->buffer);
}

void burin_open_address(burin_builder *b, burin_decomposed_address *address)
{
    burin_module *m = b->m;
    if (address->is_open)
        return;
    address->is_open = true;
    if (!address->var) {
        burin_unpack_address(b, address);
        return;
    }
    const burin_ref element = burin_add_constant(b, address->element, 0);
    address->resource = burin_resource_index(
        b, element,
        .set = burin_get_decoration(m, address->var, BURIN_DECORATION_DESCRIPTOR_SET, 0),
        .binding = burin_get_decoration(m, address->var, BURIN_DECORATION_BINDING, 0),
        .type = address->memory == BURIN_IN_UNIFORM ? BURIN_DESCRIPTOR_UNIFORM_BUFFER
                                                    : BURIN_DESCRIPTOR_STORAGE_BUFFER);
    load_descriptor(b, address);
}

/* A vector is row-major only as a column of such a matrix. */
static uint32_t stride_within(burin_address_lowering *a, const burin_decomposed_address *address)
{
    const burin_type_info info = burin_info(a->m, address->type);
    if (!info.rows || !address->matrix_stride)
        return burin_layout_of_type(&a->layouts, address->type, address->rule)->stride;
    return (info.columns != 0) != address->is_row_major ? address->matrix_stride : info.bits / 8U;
}

static void add_to_base(burin_builder *b, burin_decomposed_address *address, burin_ref index,
                        uint32_t stride)
{
    burin_module *m = b->m;
    const burin_ref type = burin_type_of(m, address->base);
    if (burin_value_info(m, index).bits != burin_info(m, type).bits)
        index = burin_s2s(b, type, index);
    const burin_ref term = burin_build(b, BURIN_OP_IMUL, type, index, burin_const(m, type, stride));
    address->base = burin_iadd(b, address->base, term);
}

static void weaken_alignment(burin_decomposed_address *address, uint32_t step)
{
    const uint32_t power = step & (0 - step);
    address->align = power && power < address->align ? power : address->align;
}

/* An index beyond one row of a nested array reaches the next on any GPU, so the outermost array is
 * what must stay in one piece. */
static void fix_range(const burin_address_lowering *a, burin_decomposed_address *address,
                      const burin_type_layout *layout)
{
    if (!a->c->target->typed_memory || address->memory < BURIN_IN_SHARED ||
        address->memory > BURIN_IN_CONSTANT || address->has_fixed_range || address->offset ||
        layout->members || layout->size > BURIN_MAX_BYTES)
        return;
    address->has_fixed_range = true;
    address->range_base = address->constant;
    address->range = (uint32_t)layout->size;
}

void burin_step_to_member(burin_address_lowering *a, burin_decomposed_address *address,
                          uint32_t index)
{
    const burin_type_layout *layout =
        burin_layout_of_type(&a->layouts, address->type, address->rule);
    fix_range(a, address, layout);
    if (layout->members) {
        const burin_member_place *member = &layout->members[index];
        address->constant += member->offset;
        address->matrix_stride = member->matrix_stride;
        address->is_row_major = member->is_row_major;
        address->access |= member->access;
    } else {
        address->constant += index * stride_within(a, address);
    }
    address->type = burin_member_type(a->m, address->type, index);
}

static bool is_pointed_to(const burin_decomposed_address *address)
{
    return address->memory == BURIN_IN_DEVICE || address->memory == BURIN_IN_ANY;
}

/* Returns the offset plus `index` elements. In small memory that has no bounds checks, the product
 * is an amul, which lower-amul may shorten. A power of two is a shift anyway. */
static burin_ref add_elements(const burin_address_lowering *a, burin_builder *b,
                              const burin_decomposed_address *address, burin_ref index,
                              uint32_t stride, uint64_t size)
{
    enum { MAX_SHORT_SIZE = 1 << 23 };
    if (!(a->c->target->features & BURIN_FEATURE_BIT(IMUL24)) || !(stride & (stride - 1)) ||
        size >= MAX_SHORT_SIZE ||
        (address->memory != BURIN_IN_SHARED && address->memory != BURIN_IN_SCRATCH))
        return burin_add_scaled(b, address->offset, index, stride);
    const burin_ref product = burin_build(b, BURIN_OP_AMUL, burin_uint_type(b->m, 32, 1),
                                          burin_to_word(b, index), burin_u32(b, stride));
    return burin_add_scaled(b, address->offset, product, 1);
}

static void step_by(burin_address_lowering *a, burin_builder *b, burin_decomposed_address *address,
                    burin_ref index)
{
    const burin_module *m = a->m;
    const burin_type_layout *layout =
        burin_layout_of_type(&a->layouts, address->type, address->rule);
    const uint32_t stride = layout->members ? 0 : stride_within(a, address);
    uint32_t known = 0;
    if (burin_known_index(m, index, &known) &&
        (uint64_t)known * stride + address->constant <= BURIN_MAX_BYTES) {
        burin_step_to_member(a, address, known);
        return;
    }
    const bool is_sized = layout->size <= BURIN_MAX_BYTES;
    fix_range(a, address, layout);
    if (!address->offset && !address->has_fixed_range && is_sized &&
        !burin_info(m, address->type).rows) {
        address->range_base = address->constant;
        address->range = (uint32_t)layout->size;
    }
    if (is_pointed_to(address) && !is_sized)
        add_to_base(b, address, index, stride);
    else
        address->offset = add_elements(a, b, address, index, stride, layout->size);
    weaken_alignment(address, stride);
    address->type = burin_member_type(m, address->type, 0);
}

/* The first index of a ptr_access_chain, which may lead backwards. */
static void step_along(burin_address_lowering *a, burin_builder *b,
                       burin_decomposed_address *address, burin_ref index)
{
    burin_module *m = a->m;
    const burin_type_layout *layout =
        burin_layout_of_type(&a->layouts, address->type, address->rule);
    uint32_t stride = (uint32_t)burin_round_up(layout->size, layout->align);
    if (address->rule == BURIN_LAYOUT_DECLARED)
        stride =
            burin_get_decoration(m, address->pointer_type, BURIN_DECORATION_ARRAY_STRIDE, stride);
    burin_open_address(b, address);
    if (address->resource && burin_is_decorated(m, address->type, BURIN_DECORATION_BLOCK)) {
        const burin_ref delta = burin_to_word(b, index);
        address->resource = burin_resource_reindex(b, address->resource, delta);
        load_descriptor(b, address);
        return;
    }
    weaken_alignment(address, stride);
    address->range = address->range_base = 0;
    if (is_pointed_to(address)) {
        add_to_base(b, address, index, stride);
        return;
    }
    weaken_alignment(address, address->constant);
    address->offset = burin_add_constant(b, address->offset, address->constant);
    address->offset = burin_add_scaled(b, address->offset, index, stride);
    address->constant = 0;
}

static void step_to_descriptor(burin_builder *b, burin_decomposed_address *address, burin_ref index)
{
    const burin_module *m = b->m;
    const burin_ref outer =
        burin_add_scaled(b, 0, address->element, burin_member_count(m, address->type));
    address->element = burin_add_scaled(b, outer, index, 1);
    address->is_non_uniform |= burin_has_flag(m, index, BURIN_NON_UNIFORM);
    address->type = burin_member_type(m, address->type, 0);
}

void burin_follow_deref(burin_address_lowering *a, burin_builder *b,
                        burin_decomposed_address *address, burin_ref deref)
{
    const burin_module *m = a->m;
    const burin_op op = burin_op_of(m, deref);
    const bool is_untyped = burin_is_untyped_deref(op);
    uint32_t next = 1 + is_untyped;
    address->is_non_uniform |= burin_has_flag(m, deref, BURIN_NON_UNIFORM);
    address->type = is_untyped ? burin_arg(m, deref, 0) : address->type;
    if (op == BURIN_OP_PTR_ACCESS_CHAIN || op == BURIN_OP_IN_BOUNDS_PTR_ACCESS_CHAIN ||
        op == BURIN_OP_UNTYPED_PTR_ACCESS_CHAIN_KHR ||
        op == BURIN_OP_UNTYPED_IN_BOUNDS_PTR_ACCESS_CHAIN_KHR)
        step_along(a, b, address, burin_arg(m, deref, next++));
    for (; next < burin_arg_count(m, deref) && !burin_failed(m); next++) {
        const burin_ref index = burin_arg(m, deref, next);
        uint32_t member = UINT32_MAX;
        burin_known_index(m, index, &member);
        if (!burin_member_type(m, address->type, member)) {
            burin_fail_invalid(m, "the indices of %s lead nowhere", burin_op_name(m, deref));
        } else if (picks_descriptor(m, address)) {
            step_to_descriptor(b, address, index);
        } else {
            burin_open_address(b, address);
            step_by(a, b, address, index);
        }
    }
    address->packed = address->is_open ? 0 : address->packed;
    address->pointer_type = burin_type_of(m, deref);
}
