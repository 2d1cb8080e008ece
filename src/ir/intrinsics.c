/* The table of intrinsics, access to their indices, and their type checks. */
#include "ir/intrinsics.h"

#include "ir/ir.h"
#include "ir/ops_seen.h"
#include "ir/pass_options.h"

#include <string.h>

#define INTRINSIC(id, name, result_type, source_types, indices, properties, facts)                 \
    [BURIN_OP_##id] = &(const burin_intrinsic_row){                                                \
        .result = BURIN_INTRINSIC_##result_type, .sources = {source_types 0}, facts},
#define SRC(name, type) BURIN_INTRINSIC_##type,
#define MODE(name) .mode = BURIN_MODE_##name,
#define STORED_BY(id) .store = BURIN_OP_##id,
#define UPDATED_BY(id) .atomic = BURIN_OP_##id,
#define SWAPPED_BY(id) .swap = BURIN_OP_##id,
#define DIVERGENCE(when) .divergence = BURIN_DIVERGENCE_##when,
#define RANGE(low, high) .has_range = true, .min = (low), .max = (high),

static const burin_intrinsic_row *const rows[] = {
#include "ir/intrinsics.def"
};

const burin_intrinsic_row *burin_intrinsic_row_of(burin_op op)
{
    static const burin_intrinsic_row none = {0};
    return burin_is_intrinsic(op) ? rows[op] : &none;
}

unsigned burin_intrinsic_mode(burin_op op)
{
    return burin_intrinsic_row_of(op)->mode;
}

uint32_t burin_offset_source(burin_op op)
{
    const uint8_t *sources = burin_intrinsic_row_of(op)->sources;
    uint32_t last_word = 0;
    for (uint32_t i = 0; sources[i]; i++)
        last_word = sources[i] == BURIN_INTRINSIC_WORD ? i : last_word;
    return last_word;
}

bool burin_has_index(burin_op op, int kind)
{
    return strchr(burin_op_table[op].shape, kind) != NULL;
}

static uint32_t position_of(const burin_module *m, burin_ref ref, int kind)
{
    const char *shape = burin_op_table[burin_op_of(m, ref)].shape;
    const char *found = strchr(shape, kind);
    return found ? (uint32_t)(found - shape) : UINT32_MAX;
}

uint32_t burin_index(const burin_module *m, burin_ref ref, int kind)
{
    const uint32_t position = position_of(m, ref, kind);
    return position < burin_arg_count(m, ref) ? burin_literal_arg(m, ref, position) : 0;
}

void burin_set_index(burin_module *m, burin_ref ref, int kind, uint32_t value)
{
    burin_set_arg(m, ref, position_of(m, ref, kind), burin_literal(m, value));
}

burin_ref burin_declare_intrinsic(burin_module *m, burin_op op)
{
    const burin_ref ref = burin_create(m, op, 0);
    const burin_ref zero = burin_literal(m, 0);
    for (const char *kind = burin_op_table[op].shape; *kind && *kind != '?'; kind++)
        burin_append(m, ref, zero);
    burin_declare(m, ref, burin_first_function(m));
    return ref;
}

burin_ref burin_find_declaration(const burin_module *m, burin_op op)
{
    if (!burin_may_contain(m, op))
        return 0;
    burin_for_declared(ref, m, op)
        return ref;
    return 0;
}

static burin_ref find_or_declare(burin_module *m, burin_op op)
{
    const burin_ref found = burin_find_declaration(m, op);
    return found ? found : burin_declare_intrinsic(m, op);
}

uint32_t burin_declared_number(const burin_module *m, burin_op op)
{
    return burin_index(m, burin_find_declaration(m, op), '#');
}

void burin_declare_number(burin_module *m, burin_op op, uint32_t number)
{
    if (number != burin_declared_number(m, op))
        burin_set_index(m, find_or_declare(m, op), '#', number);
}

uint32_t burin_steps_done(const burin_module *m)
{
    return burin_index(m, burin_find_declaration(m, BURIN_OP_LOWERED), BURIN_INDEX_STEPS);
}

uint32_t burin_modes_lowered(const burin_module *m)
{
    return burin_index(m, burin_find_declaration(m, BURIN_OP_LOWERED), BURIN_INDEX_MODES);
}

bool burin_record_steps(burin_module *m, uint32_t steps, uint32_t modes)
{
    const burin_ref lowered = find_or_declare(m, BURIN_OP_LOWERED);
    const uint32_t old_steps = burin_index(m, lowered, BURIN_INDEX_STEPS);
    const uint32_t old_modes = burin_index(m, lowered, BURIN_INDEX_MODES);
    burin_set_index(m, lowered, BURIN_INDEX_STEPS, old_steps | steps);
    burin_set_index(m, lowered, BURIN_INDEX_MODES, old_modes | modes);
    return (steps & ~old_steps) || (modes & ~old_modes);
}

static bool is_words(burin_type_info info, unsigned max)
{
    return burin_is_integer(info) && info.bits == 32 && info.rows <= max && !info.columns;
}

/* What the type would have to be, or NULL if it is that. */
static const char *type_fault(const burin_module *m, burin_ref ref, burin_intrinsic_type wanted,
                              burin_ref type)
{
    const burin_type_info info = burin_info(m, type);
    const bool is_handle = info.traits & BURIN_HOLDS_HANDLE;
    switch (wanted) {
    case BURIN_INTRINSIC_WORD:
        return is_words(info, 1) ? NULL : "an offset, index or count must be a 32-bit integer";
    case BURIN_INTRINSIC_BUFFER:
        return is_words(info, 2) ? NULL : "a buffer must be one or two 32-bit integers";
    case BURIN_INTRINSIC_ADDRESS:
        return is_words(info, 2) || (burin_is_integer(info) && info.bits == 64 && info.rows == 1)
                   ? NULL
                   : "an address must be an integer of 32 or 64 bits, or two of 32";
    case BURIN_INTRINSIC_FLOAT2:
        return info.kind == BURIN_CLASS_FLOAT && info.rows == 2 && !info.columns
                   ? NULL
                   : "it needs two floats";
    case BURIN_INTRINSIC_DATA:
        return burin_is_aggregate(m, type) || is_handle || info.kind == BURIN_CLASS_BOOL ||
                       burin_op_of(m, type) == BURIN_OP_TYPE_VOID
                   ? "data must be a number, or a vector of numbers"
                   : NULL;
    case BURIN_INTRINSIC_HANDLE:
        return is_words(info, 2) || (is_handle && !burin_is_aggregate(m, type) &&
                                     !burin_is_pointer_type(m, type))
                   ? NULL
                   : "it needs a handle, such as an image";
    case BURIN_INTRINSIC_LIKE_RESULT:
        return type == burin_type_of(m, ref) ? NULL : "its data must have the result's type";
    default:
        return NULL;
    }
}

const char *burin_intrinsic_fault(const burin_module *m, burin_ref ref)
{
    const burin_intrinsic_row *row = burin_intrinsic_row_of(burin_op_of(m, ref));
    const char *fault = type_fault(m, ref, row->result, burin_type_of(m, ref));
    for (uint32_t i = 0; !fault && row->sources[i]; i++)
        fault = type_fault(m, ref, row->sources[i], burin_type_of(m, burin_arg(m, ref, i)));
    const uint32_t align = burin_index(m, ref, BURIN_INDEX_ALIGN);
    if (!fault &&
        (align & (align - 1) || burin_index(m, ref, BURIN_INDEX_ALIGN_OFFSET) >= align + !align))
        return "align must be a power of two, and more than align_offset";
    return fault;
}

const char *burin_find_machine_operation(const burin_module *m)
{
    if (!burin_may_contain(m, BURIN_OP_PLACE) && !burin_may_contain_property(m, BURIN_IS_INTRINSIC))
        return NULL;
    burin_for_functions(func, m)
        burin_for_body(ref, m, func)
            if (burin_is_intrinsic(burin_op_of(m, ref)))
                return burin_op_name(m, ref);
    burin_for_declarations(ref, m)
        if (burin_is_intrinsic(burin_op_of(m, ref)))
            return burin_op_name(m, ref);
    return burin_may_contain(m, BURIN_OP_PLACE) ? burin_op_table[BURIN_OP_PLACE].name : NULL;
}
