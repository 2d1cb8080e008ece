/* What the parts of lower-explicit-io share. A pointer is followed as a spot, which stays in pieces
 * until an access needs them. Only one that escapes, as into a select, is packed into an address.
 */
#ifndef BURIN_PASSES_MACHINE_ADDRESSES_H
#define BURIN_PASSES_MACHINE_ADDRESSES_H

#include "analysis/type_layout.h"
#include "passes/context.h"

enum { BURIN_SCRATCH_MODES = BURIN_MODE_LOCAL | BURIN_MODE_PRIVATE };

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
    uint32_t matrix_stride;
    bool is_row_major, is_non_uniform;
    unsigned access;
} burin_decomposed_address;

typedef struct burin_addresser {
    burin_pass_context *c;
    burin_module *m;
    burin_layout_cache ruler;
    unsigned modes; /* Those whose every pointer is lowered. */
    burin_address_format formats[BURIN_MEMORY_COUNT];
    bool reads_rows;
    burin_layout_rule escaped_rule[2]; /* For a pointer of unknown origin: shared, then scratch. */
    burin_ref *new_types;              /* For each old type, once that is worked out. */
} burin_addresser;

static inline bool burin_has_device_base(const burin_decomposed_address *spot)
{
    return spot->format <= BURIN_BOUNDED ||
           (spot->format == BURIN_GENERIC &&
            (spot->memory <= BURIN_IN_DEVICE || spot->memory == BURIN_IN_ANY));
}

/* These name the type that they index, ahead of their pointer. */
static inline bool burin_is_untyped_deref(burin_op op)
{
    return op == BURIN_OP_UNTYPED_ACCESS_CHAIN_KHR ||
           op == BURIN_OP_UNTYPED_IN_BOUNDS_ACCESS_CHAIN_KHR ||
           op == BURIN_OP_UNTYPED_PTR_ACCESS_CHAIN_KHR ||
           op == BURIN_OP_UNTYPED_IN_BOUNDS_PTR_ACCESS_CHAIN_KHR;
}

/* address_formats.c */
void burin_choose_usual_formats(burin_addresser *a);

/* `asked` is for the chosen modes that it suits, and must suit one of them, if it is a format. */
bool burin_choose_formats(burin_addresser *a, uint32_t asked);

/* BURIN_MEMORY_COUNT unless every pointer of this type is lowered. */
burin_memory burin_memory_of_type(const burin_addresser *a, burin_ref type);

/* The type with addresses in place of such pointers, and the same for a constant. */
burin_ref burin_lowered_type(burin_addresser *a, burin_ref type);
burin_ref burin_lowered_constant(burin_addresser *a, burin_ref constant);

burin_ref burin_pack_spot(const burin_site *s, const burin_decomposed_address *spot);
void burin_unpack_spot(const burin_site *s, burin_decomposed_address *spot);

/* A device address with the spot's dynamic offset added, as wide as the format has it. */
burin_ref burin_flatten_spot(const burin_site *s, const burin_decomposed_address *spot,
                             uint32_t constant);

/* decompose_address.c */
void burin_open_spot(const burin_site *s, burin_decomposed_address *spot);
void burin_step_to_member(burin_addresser *a, burin_decomposed_address *spot, uint32_t index);
void burin_follow_deref(burin_addresser *a, const burin_site *s, burin_decomposed_address *spot,
                        burin_ref deref);

/* accesses.c. The spot is open. */
burin_ref burin_load_from(burin_addresser *a, const burin_site *s,
                          const burin_decomposed_address *spot);
void burin_store_to(burin_addresser *a, const burin_site *s, const burin_decomposed_address *spot,
                    burin_ref value);
burin_ref burin_atomic_at(burin_addresser *a, const burin_site *s,
                          const burin_decomposed_address *spot, burin_ref atomic);

/* constant_data.c */
bool burin_is_plain_constant(const burin_module *m, burin_ref constant);
uint32_t burin_constant_data_size(const burin_module *m);

/* Of a variable that has its place, which is then marked Constant. Returns where the data ends. */
uint32_t burin_declare_table(burin_layout_cache *ruler, burin_ref var);

/* explicit_layout.c: at the start of each entry point, clears these bytes and then waits. */
void burin_zero_shared(burin_pass_context *c, uint32_t start, uint32_t end);

/* explicit_io.c: for variables that have their places, and whose pointers do not escape. */
void burin_lower_variables(burin_pass_context *c, const burin_refs *vars);

#endif
