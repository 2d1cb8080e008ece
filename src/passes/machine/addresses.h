/* What the files of lower-explicit-io share. A pointer is tracked as a decomposed address: base,
 * dynamic offset and constant stay apart until an access needs them. Only a pointer that escapes,
 * as into a select, is packed into one value. */
#ifndef BURIN_PASSES_MACHINE_ADDRESSES_H
#define BURIN_PASSES_MACHINE_ADDRESSES_H

#include "analysis/type_layout.h"
#include "passes/context.h"
#include "passes/machine/machine.h"

enum { BURIN_SCRATCH_MODES = BURIN_MODE_LOCAL | BURIN_MODE_PRIVATE };

/* What a buffer, the push constants and each other kind of memory are taken to start at. */
enum { BURIN_START_ALIGNMENT = 16 };

/* In the order of BURIN_ADDRESS_FORMAT_NAMES. */
typedef enum burin_address_format {
    BURIN_GLOBAL32,
    BURIN_GLOBAL64,
    BURIN_GLOBAL2X32,
    BURIN_BASE_OFFSET,
    BURIN_BOUNDED,
    BURIN_INDEX_AND_OFFSET,
    BURIN_INDEX2_AND_OFFSET,
    BURIN_PACKED_INDEX,
    BURIN_OFFSET32,
    BURIN_OFFSET64,
    BURIN_GENERIC,
    BURIN_LOGICAL,
} burin_address_format;

typedef enum burin_memory {
    BURIN_IN_UNIFORM,
    BURIN_IN_STORAGE,
    BURIN_IN_DEVICE,
    BURIN_IN_PUSH,
    BURIN_IN_SHARED,
    BURIN_IN_SCRATCH,
    BURIN_IN_CONSTANT,
    BURIN_IN_ANY, /* The address's tag says which. */
    BURIN_MEMORY_COUNT
} burin_memory;

/* The top two bits of a generic address, which are alike for a device address. */
enum { BURIN_TAG_SHIFT = 62, BURIN_TAG_SHARED = 1, BURIN_TAG_SCRATCH = 2 };

typedef struct burin_decomposed_address {
    burin_ref pointer_type, type; /* The second is what it points to. Both are as they were. */
    burin_memory memory;
    burin_address_format format;
    burin_layout_rule rule;
    burin_ref packed; /* The address, if there is one yet. */
    bool is_open;     /* Otherwise only `packed` or `var` says where it is. */

    burin_ref var, element; /* A buffer's variable, and which of its descriptors, or 0. */
    burin_ref resource, buffer;
    burin_ref base, bound; /* A device address, and how many bytes there are from it. */

    burin_ref offset; /* Or 0. */
    uint32_t constant;
    uint32_t align; /* Of all but the constant. */
    uint32_t range_base, range;
    bool has_fixed_range; /* That of an array of typed memory, which no further step narrows. */
    uint32_t matrix_stride;
    bool is_row_major, is_non_uniform;
    unsigned access;
} burin_decomposed_address;

typedef struct burin_address_lowering {
    burin_pass_context *c;
    burin_module *m;
    burin_layout_cache layouts;
    unsigned modes; /* Those whose every pointer is lowered. */
    burin_address_format formats[BURIN_MEMORY_COUNT];
    bool reads_rows;
    burin_layout_rule escaped_rule[2]; /* For a pointer of unknown origin: shared, then scratch. */
    burin_ref *new_types;              /* For each old type, once that is worked out. */
} burin_address_lowering;

static inline bool burin_has_device_base(const burin_decomposed_address *address)
{
    return address->format <= BURIN_BOUNDED ||
           (address->format == BURIN_GENERIC &&
            (address->memory <= BURIN_IN_DEVICE || address->memory == BURIN_IN_ANY));
}

/* These name the type that they index, ahead of their pointer. */
static inline bool burin_is_untyped_deref(burin_op op)
{
    return op == BURIN_OP_UNTYPED_ACCESS_CHAIN_KHR ||
           op == BURIN_OP_UNTYPED_IN_BOUNDS_ACCESS_CHAIN_KHR ||
           op == BURIN_OP_UNTYPED_PTR_ACCESS_CHAIN_KHR ||
           op == BURIN_OP_UNTYPED_IN_BOUNDS_PTR_ACCESS_CHAIN_KHR;
}

/* Takes the address formats from the target. */
void burin_choose_default_formats(burin_address_lowering *a);

/* Uses the format `asked` for each chosen mode that it suits. Returns false, with an error, if it
 * is a format and suits none. */
bool burin_choose_formats(burin_address_lowering *a, uint32_t asked);

/* Returns the memory that a pointer type leads to, or BURIN_MEMORY_COUNT if it is not lowered. */
burin_memory burin_memory_of_type(const burin_address_lowering *a, burin_ref type);

/* Return the type, or the constant, with packed addresses in place of lowered pointers. */
burin_ref burin_lowered_type(burin_address_lowering *a, burin_ref type);
burin_ref burin_lowered_constant(burin_address_lowering *a, burin_ref constant);

/* Convert between an open address and the one value that its format makes of it. */
burin_ref burin_pack_address(burin_builder *b, const burin_decomposed_address *address);
void burin_unpack_address(burin_builder *b, burin_decomposed_address *address);

/* Returns the device address plus its dynamic offset and `constant`, at the format's width. */
burin_ref burin_flat_address(burin_builder *b, const burin_decomposed_address *address,
                             uint32_t constant);

/* Fills in the base or buffer, by loading the descriptor or unpacking the packed address. */
void burin_open_address(burin_builder *b, burin_decomposed_address *address);

/* Moves the address to one member, element, column or component. */
void burin_step_to_member(burin_address_lowering *a, burin_decomposed_address *address,
                          uint32_t index);

/* Moves the address along all the indices of a deref or access chain. */
void burin_follow_deref(burin_address_lowering *a, burin_builder *b,
                        burin_decomposed_address *address, burin_ref deref);

/* Build a load, a store or an atomic at an open address. */
burin_ref burin_load_from(burin_address_lowering *a, burin_builder *b,
                          const burin_decomposed_address *address);
void burin_store_to(burin_address_lowering *a, burin_builder *b,
                    const burin_decomposed_address *address, burin_ref value);
burin_ref burin_atomic_at(burin_address_lowering *a, burin_builder *b,
                          const burin_decomposed_address *address, burin_ref atomic);

/* True for a composite constant of moderate size that needs no specialization. */
bool burin_is_plain_constant(const burin_module *m, burin_ref constant);

/* Returns the bytes of constant data that the module has declared. */
uint32_t burin_constant_data_size(const burin_module *m);

/* Declares the initializer of a placed variable as constant data, and decorates the variable as
 * Constant. Returns where the data ends. */
uint32_t burin_declare_table(burin_layout_cache *layouts, burin_ref var);

/* Clears these bytes of shared memory at the start of each entry point, and then waits. */
void burin_zero_shared(burin_pass_context *c, uint32_t start, uint32_t end);

/* Lowers just these variables, which have their places and whose pointers do not escape. */
void burin_lower_variables(burin_pass_context *c, const burin_refs *vars);

#endif
