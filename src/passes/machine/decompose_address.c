/* Follows derefs as sums of bytes. An index into an array is taken to be in range, and so not
 * negative: its product is a 32-bit offset, and no constant added to that can wrap. Only an index
 * with no such range is signed, and as wide as the address. */
#include "burin/link.h"
#include "passes/machine/addresses.h"

static bool picks_descriptor(const burin_module *m, const burin_decomposed_address *spot)
{
    return spot->var && !spot->is_open && burin_without_arrays(m, spot->type) != spot->type;
}

static void load_descriptor(const burin_site *s, burin_decomposed_address *spot)
{
    burin_module *m = s->m;
    const burin_ref type = burin_word_type(m, spot->format == BURIN_INDEX2_AND_OFFSET ? 2 : 1);
    spot->buffer = burin_site_intrinsic(s, BURIN_OP_LOAD_DESCRIPTOR, type, &spot->resource);
    burin_set_flag(m, spot->buffer, spot->is_non_uniform ? BURIN_NON_UNIFORM : 0);
    if (burin_has_device_base(spot)) {
        const unsigned bits = spot->format == BURIN_GLOBAL32 ? 32 : 64;
        const burin_ref number = burin_scalar_type(m, BURIN_CLASS_UINT, bits);
        /* Two words are for a machine that may have no wider integer. */
        const burin_ref given = spot->format == BURIN_GLOBAL2X32 ? burin_word_type(m, 2) : number;
        spot->base = burin_site_cast(
            s, number, burin_site_intrinsic(s, BURIN_OP_BUFFER_ADDRESS, given, &spot->buffer));
    }
    if (spot->format == BURIN_BOUNDED)
        spot->bound =
            burin_site_intrinsic(s, BURIN_OP_BUFFER_SIZE, burin_word_type(m, 1), &spot->buffer);
}

void burin_open_spot(const burin_site *s, burin_decomposed_address *spot)
{
    burin_module *m = s->m;
    if (spot->is_open)
        return;
    spot->is_open = true;
    if (!spot->var) {
        burin_unpack_spot(s, spot);
        return;
    }
    const burin_ref element = burin_site_add_constant(s, spot->element, 0);
    spot->resource =
        burin_site_intrinsic(s, BURIN_OP_RESOURCE_INDEX, burin_word_type(m, 1), &element);
    burin_set_index(m, spot->resource, BURIN_INDEX_SET,
                    burin_decorated_with(m, spot->var, BURIN_DECORATION_DESCRIPTOR_SET, 0));
    burin_set_index(m, spot->resource, BURIN_INDEX_BINDING,
                    burin_decorated_with(m, spot->var, BURIN_DECORATION_BINDING, 0));
    burin_set_index(m, spot->resource, BURIN_INDEX_TYPE,
                    spot->memory == BURIN_IN_UNIFORM ? BURIN_DESCRIPTOR_UNIFORM_BUFFER
                                                     : BURIN_DESCRIPTOR_STORAGE_BUFFER);
    load_descriptor(s, spot);
}

/* A vector is row-major only as a column of such a matrix. */
static uint32_t stride_within(burin_addresser *a, const burin_decomposed_address *spot)
{
    const burin_type_info info = burin_info(a->m, spot->type);
    if (!info.rows || !spot->matrix_stride)
        return burin_layout_of_type(&a->ruler, spot->type, spot->rule)->stride;
    return (info.columns != 0) != spot->is_row_major ? spot->matrix_stride : info.bits / 8U;
}

static void add_to_base(const burin_site *s, burin_decomposed_address *spot, burin_ref index,
                        uint32_t stride)
{
    burin_module *m = s->m;
    const burin_ref type = burin_type_of(m, spot->base);
    if (burin_value_info(m, index).bits != burin_info(m, type).bits)
        index = burin_site_op(s, BURIN_OP_S2S, type, index, 0);
    const burin_ref term =
        burin_site_op(s, BURIN_OP_IMUL, type, index, burin_const(m, type, stride));
    spot->base = burin_site_math(s, BURIN_OP_IADD, spot->base, term);
}

static void weaken_alignment(burin_decomposed_address *spot, uint32_t step)
{
    const uint32_t power = step & (0 - step);
    spot->align = power && power < spot->align ? power : spot->align;
}

void burin_step_to_member(burin_addresser *a, burin_decomposed_address *spot, uint32_t index)
{
    const burin_type_layout *measure = burin_layout_of_type(&a->ruler, spot->type, spot->rule);
    if (measure->members) {
        const burin_member_place *member = &measure->members[index];
        spot->constant += member->offset;
        spot->matrix_stride = member->matrix_stride;
        spot->is_row_major = member->is_row_major;
        spot->access |= member->access;
    } else {
        spot->constant += index * stride_within(a, spot);
    }
    spot->type = burin_member_type(a->m, spot->type, index);
}

static bool is_pointed_to(const burin_decomposed_address *spot)
{
    return spot->memory == BURIN_IN_DEVICE || spot->memory == BURIN_IN_ANY;
}

static void step_by(burin_addresser *a, const burin_site *s, burin_decomposed_address *spot,
                    burin_ref index)
{
    const burin_module *m = a->m;
    const burin_type_layout *measure = burin_layout_of_type(&a->ruler, spot->type, spot->rule);
    const uint32_t stride = measure->members ? 0 : stride_within(a, spot);
    uint32_t known = 0;
    if (burin_known_index(m, index, &known) &&
        (uint64_t)known * stride + spot->constant <= BURIN_MAX_BYTES) {
        burin_step_to_member(a, spot, known);
        return;
    }
    const bool is_sized = measure->size <= BURIN_MAX_BYTES;
    if (!spot->offset && is_sized && !burin_info(m, spot->type).rows) {
        spot->range_base = spot->constant;
        spot->range = (uint32_t)measure->size;
    }
    if (is_pointed_to(spot) && !is_sized)
        add_to_base(s, spot, index, stride);
    else
        spot->offset = burin_site_add_scaled(s, spot->offset, index, stride);
    weaken_alignment(spot, stride);
    spot->type = burin_member_type(m, spot->type, 0);
}

/* The first index of a ptr_access_chain, which may lead backwards. */
static void step_along(burin_addresser *a, const burin_site *s, burin_decomposed_address *spot,
                       burin_ref index)
{
    burin_module *m = a->m;
    const burin_type_layout *measure = burin_layout_of_type(&a->ruler, spot->type, spot->rule);
    uint32_t stride = (uint32_t)burin_round_up(measure->size, measure->align);
    if (spot->rule == BURIN_LAYOUT_DECLARED)
        stride = burin_decorated_with(m, spot->pointer_type, BURIN_DECORATION_ARRAY_STRIDE, stride);
    burin_open_spot(s, spot);
    if (spot->resource && burin_is_decorated(m, spot->type, BURIN_DECORATION_BLOCK)) {
        const burin_ref delta = burin_site_word(s, index);
        spot->resource = burin_site_intrinsic(s, BURIN_OP_RESOURCE_REINDEX, burin_word_type(m, 1),
                                              BURIN_SOURCES(spot->resource, delta));
        load_descriptor(s, spot);
        return;
    }
    weaken_alignment(spot, stride);
    spot->range = spot->range_base = 0;
    if (is_pointed_to(spot)) {
        add_to_base(s, spot, index, stride);
        return;
    }
    weaken_alignment(spot, spot->constant);
    spot->offset = burin_site_add_constant(s, spot->offset, spot->constant);
    spot->offset = burin_site_add_scaled(s, spot->offset, index, stride);
    spot->constant = 0;
}

static void step_to_descriptor(const burin_site *s, burin_decomposed_address *spot, burin_ref index)
{
    const burin_module *m = s->m;
    const burin_ref outer =
        burin_site_add_scaled(s, 0, spot->element, burin_member_count(m, spot->type));
    spot->element = burin_site_add_scaled(s, outer, index, 1);
    spot->is_non_uniform |= burin_has_flag(m, index, BURIN_NON_UNIFORM);
    spot->type = burin_member_type(m, spot->type, 0);
}

void burin_follow_deref(burin_addresser *a, const burin_site *s, burin_decomposed_address *spot,
                        burin_ref deref)
{
    const burin_module *m = a->m;
    const burin_op op = burin_op_of(m, deref);
    const bool is_untyped = burin_is_untyped_deref(op);
    uint32_t next = 1 + is_untyped;
    spot->is_non_uniform |= burin_has_flag(m, deref, BURIN_NON_UNIFORM);
    spot->type = is_untyped ? burin_arg(m, deref, 0) : spot->type;
    if (op == BURIN_OP_PTR_ACCESS_CHAIN || op == BURIN_OP_IN_BOUNDS_PTR_ACCESS_CHAIN ||
        op == BURIN_OP_UNTYPED_PTR_ACCESS_CHAIN_KHR ||
        op == BURIN_OP_UNTYPED_IN_BOUNDS_PTR_ACCESS_CHAIN_KHR)
        step_along(a, s, spot, burin_arg(m, deref, next++));
    for (; next < burin_arg_count(m, deref) && !burin_failed(m); next++) {
        const burin_ref index = burin_arg(m, deref, next);
        uint32_t member = UINT32_MAX;
        burin_known_index(m, index, &member);
        if (!burin_member_type(m, spot->type, member)) {
            burin_fail_invalid(m, "the indices of %s lead nowhere", burin_op_name(m, deref));
        } else if (picks_descriptor(m, spot)) {
            step_to_descriptor(s, spot, index);
        } else {
            burin_open_spot(s, spot);
            step_by(a, s, spot, index);
        }
    }
    spot->packed = spot->is_open ? 0 : spot->packed;
    spot->pointer_type = burin_type_of(m, deref);
}
