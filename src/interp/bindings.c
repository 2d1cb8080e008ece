/* Executes the descriptor intrinsics. Each is mapped back, through the layout that the module
 * declares, to a set, binding and element, and then acts as the descriptor of a variable would. So
 * a wrong offset names another resource, or none. */
#include "burin/link.h"
#include "interp/lowered.h"
#include "interp/memory.h"

enum {
    MAX_BINDINGS = 1 << (32 - BURIN_ITEM_BITS),
    WIDE_WINDOW = 33,
    NARROW_WINDOW = 24,
    NARROW_WINDOWS = 128
};

/* buffer_address gives each buffer a window of addresses, from here on. */
#define WIDE_START (UINT64_C(1) << 61)
#define NARROW_START (UINT64_C(1) << 31)

static burin_cell descriptor_of(burin_machine *x, burin_ref naming, bool is_handle, uint64_t item)
{
    burin_space space = {.kind = is_handle ? BURIN_SPACE_IMAGE : BURIN_SPACE_BUFFER,
                         .set = (uint16_t)burin_index(x->m, naming, BURIN_INDEX_SET),
                         .binding = burin_index(x->m, naming, BURIN_INDEX_BINDING)};
    space = burin_bound_space(x, space);
    uint32_t index = 0;
    while (index < x->variables.count &&
           (x->variables.items[index].ref ||
            !burin_same_space(x->variables.items[index].space, space)))
        index++;
    if (index >= MAX_BINDINGS || item >> BURIN_ITEM_BITS ||
        (index == x->variables.count &&
         !burin_push(x->inputs->arena, x->variables,
                     (burin_used_variable){0, BURIN_STORAGE_CLASS_UNIFORM, .space = space})))
        return BURIN_UNDEFINED;
    const uint64_t descriptor = (uint64_t)index << BURIN_ITEM_BITS | item;
    return burin_known(is_handle ? descriptor << 32 | descriptor : descriptor);
}

/* Which element of the declared binding the instruction means by `number`; or UINT64_MAX. */
static uint64_t element_of(const burin_machine *x, const burin_fact *f, burin_ref binding,
                           uint64_t number)
{
    const burin_module *m = x->m;
    const uint32_t type = burin_index(m, binding, BURIN_INDEX_TYPE);
    const uint32_t stride = burin_index(m, binding, BURIN_INDEX_STRIDE);
    const uint64_t from_base = number + burin_index(m, f->ref, BURIN_INDEX_BASE) -
                               burin_index(m, binding, BURIN_INDEX_BASE);
    const uint64_t bytes = number + burin_index(m, f->ref, BURIN_INDEX_OFFSET) -
                           burin_index(m, binding, BURIN_INDEX_OFFSET);
    const bool is_in_set =
        burin_index(m, f->ref, BURIN_INDEX_SET) == burin_index(m, binding, BURIN_INDEX_SET);
    const bool is_second =
        burin_op_of(m, f->repr->type) == BURIN_OP_TYPE_SAMPLER && type != BURIN_DESCRIPTOR_SAMPLER;
    if ((f->op == BURIN_OP_FLAT_HANDLE) != (burin_op_of(m, binding) == BURIN_OP_FLAT_BINDING))
        return UINT64_MAX;
    switch (f->op) {
    case BURIN_OP_DYNAMIC_DESCRIPTOR:
        return type == BURIN_DESCRIPTOR_UNIFORM_BUFFER_DYNAMIC ||
                       type == BURIN_DESCRIPTOR_STORAGE_BUFFER_DYNAMIC
                   ? from_base
                   : UINT64_MAX;
    case BURIN_OP_IMMUTABLE_SAMPLER:
        return type >= BURIN_DESCRIPTOR_IMMUTABLE_SAMPLER ? from_base : UINT64_MAX;
    case BURIN_OP_INLINE_BLOCK:
        return is_in_set && type == BURIN_DESCRIPTOR_INLINE_UNIFORM_BLOCK && !bytes ? 0
                                                                                    : UINT64_MAX;
    case BURIN_OP_SET_DESCRIPTOR:
        return is_in_set && stride && (bytes % stride != 0) == is_second ? bytes / stride
                                                                         : UINT64_MAX;
    default:
        return from_base;
    }
}

static burin_cell look_up(burin_machine *x, const burin_fact *f, burin_cell number)
{
    const bool is_handle = burin_scalar_class(f->repr->scalar) == BURIN_CLASS_OTHER;
    for (uint32_t i = 0; !number.unknown && i < x->lowered.bindings.count; i++) {
        const burin_ref binding = x->lowered.bindings.items[i];
        const uint64_t element = element_of(x, f, binding, number.bits);
        if (element < burin_index(x->m, binding, BURIN_INDEX_COUNT))
            return descriptor_of(x, binding, is_handle, element);
    }
    return BURIN_UNDEFINED;
}

static void give(const burin_machine *x, const burin_fact *f, uint64_t lane, burin_cell descriptor)
{
    burin_put(x, f, lane, 0, descriptor);
    burin_put(x, f, lane, 1, burin_known(0));
}

static void from_layout(burin_machine *x, const burin_fact *f)
{
    burin_cell last = BURIN_UNDEFINED;
    burin_cell found = BURIN_UNDEFINED;
    burin_for_active(lane, x) {
        const burin_cell number =
            f->op == BURIN_OP_INLINE_BLOCK ? burin_known(0) : burin_source_cell(x, f, 0, lane);
        if (number.bits != last.bits || number.unknown != last.unknown)
            found = look_up(x, f, last = number);
        give(x, f, lane, found);
    }
}

static void by_binding(burin_machine *x, const burin_fact *f)
{
    burin_for_active(lane, x) {
        burin_cell cell = burin_source_cell(x, f, 0, lane);
        if (f->op == BURIN_OP_RESOURCE_REINDEX) {
            const burin_cell delta = burin_source_cell(x, f, 1, lane);
            cell = (burin_cell){(uint32_t)(cell.bits + delta.bits), cell.unknown | delta.unknown};
        } else if (f->op != BURIN_OP_LOAD_DESCRIPTOR && !cell.unknown) {
            const bool is_handle = burin_scalar_class(f->repr->scalar) == BURIN_CLASS_OTHER;
            cell = descriptor_of(x, f->ref, is_handle, cell.bits);
        }
        give(x, f, lane, cell);
    }
}

static void size(burin_machine *x, const burin_fact *f)
{
    burin_for_active(lane, x) {
        const burin_cell buffer = burin_source_cell(x, f, 0, lane);
        burin_put(x, f, lane, 0,
                  buffer.unknown ? BURIN_UNDEFINED
                                 : burin_known((uint32_t)burin_bound_buffer_size(
                                       x, burin_descriptor_space(x, buffer.bits))));
    }
}

static void address(burin_machine *x, const burin_fact *f)
{
    const bool is_narrow = f->size == 1 && f->repr->format.bits == 32;
    burin_refs *windows = &x->lowered.windows;
    burin_for_active(lane, x) {
        const burin_cell buffer = burin_source_cell(x, f, 0, lane);
        uint64_t window = 0;
        while (window < windows->count && windows->items[window] != buffer.bits)
            window++;
        if (window == windows->count)
            burin_push(x->inputs->arena, *windows, (uint32_t)buffer.bits);
        if (is_narrow && window >= NARROW_WINDOWS)
            burin_fail_to_interpret(x, "the shader uses too many buffers for 32-bit addresses");
        const uint64_t bits =
            is_narrow ? NARROW_START | window << NARROW_WINDOW : WIDE_START | window << WIDE_WINDOW;
        for (uint32_t k = 0; k < f->size; k++)
            burin_put(x, f, lane, k,
                      buffer.unknown
                          ? BURIN_UNDEFINED
                          : burin_known(f->size == 1 ? bits : (uint32_t)(bits >> 32 * k)));
    }
}

bool burin_find_window(const burin_machine *x, uint64_t address, bool is_narrow, burin_place *place)
{
    const unsigned bits = is_narrow ? NARROW_WINDOW : WIDE_WINDOW;
    const uint64_t window = (address - (is_narrow ? NARROW_START : WIDE_START)) >> bits;
    if (window >= x->lowered.windows.count)
        return false;
    place->space = burin_descriptor_space(x, x->lowered.windows.items[window]);
    place->address = burin_truncate_bits(address, bits);
    return true;
}

burin_handler *burin_binding_handler(burin_machine *x, const burin_fact *f)
{
    (void)x;
    if (burin_category_of(f->op) == BURIN_CATEGORY_DESCRIPTOR_BY_BINDING)
        return by_binding;
    if (burin_category_of(f->op) == BURIN_CATEGORY_DESCRIPTOR_BY_LAYOUT)
        return from_layout;
    return f->op == BURIN_OP_BUFFER_SIZE ? size : f->op == BURIN_OP_BUFFER_ADDRESS ? address : NULL;
}
