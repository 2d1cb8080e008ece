/* Type inference, from an operation's signature or from rules for the operations that have none. */
#include "ir/infer.h"

#include "ir/ir.h"

#include <string.h>

/* The characters of one type in a signature; see ir/ops.def. */
enum { CLASS, WIDTH, ROWS, COLUMNS, PATTERN_SIZE };

/* An operation as inference sees it: a spec_op is the operation that it wraps. */
typedef struct operation {
    const burin_module *m;
    burin_op op;
    const burin_ref *args;
    uint32_t count;
    burin_ref stated;
    bool for_result; /* Otherwise constants give no evidence, as they may not have been read. */
} operation;

static const burin_inferred nothing = {BURIN_INFERRED_NOTHING, 0, 0, {0}};

burin_inferred burin_exactly(burin_ref type)
{
    return type ? (burin_inferred){.form = BURIN_INFERRED_TYPE, .type = type} : nothing;
}

static burin_inferred numeric(burin_type_info info)
{
    bool known = info.kind != BURIN_CLASS_OTHER && info.kind != BURIN_CLASS_ENCODED_FLOAT &&
                 info.bits && info.rows;
    return known ? (burin_inferred){.form = BURIN_INFERRED_NUMERIC, .info = info} : nothing;
}

burin_inferred burin_inferred_scalar(burin_class kind, unsigned bits)
{
    return numeric((burin_type_info){.kind = (uint8_t)kind, .bits = (uint8_t)bits, .rows = 1});
}

static operation operation_of(const burin_module *m, burin_ref ref)
{
    operation s = {m, burin_op_of(m, ref), burin_args(m, ref), burin_arg_count(m, ref), 0, false};
    if (s.op == BURIN_OP_SPEC_OP && s.count) {
        s.op = (burin_op)burin_literal_value(m, *s.args++);
        s.count--;
    }
    return s;
}

/* 0 unless the operand is a value that counts as evidence. */
static burin_ref operand_type(const operation *s, uint32_t index)
{
    if (index >= s->count || !burin_is_ref(s->args[index]))
        return 0;
    burin_ref value = s->args[index];
    bool counts = s->for_result || !burin_is_literal_op(burin_op_of(s->m, value));
    return counts && burin_is(s->m, value, BURIN_HAS_TYPE) ? burin_type_of(s->m, value) : 0;
}

static burin_ref either(burin_ref first, burin_ref second)
{
    return first ? first : second;
}

/* An operand of a type, provided that it is of this kind. */
static burin_ref part_of(const burin_module *m, burin_ref type, burin_op op, uint32_t index)
{
    bool has_it = burin_op_of(m, type) == op && index < burin_arg_count(m, type);
    return has_it ? burin_arg(m, type, index) : 0;
}

static burin_ref pointee(const burin_module *m, burin_ref type)
{
    return part_of(m, type, BURIN_OP_TYPE_POINTER, 1);
}

/* Follows the literal indices from operand `first` on. */
static burin_ref indexed_type(const operation *s, burin_ref type, uint32_t first)
{
    for (uint32_t i = first; i < s->count; i++)
        type = burin_member_type(s->m, type, burin_literal_value(s->m, s->args[i]));
    return type;
}

/* The size that a letter of a pattern has in another pattern, whose type is `info`; or 0. */
static uint8_t size_in(char letter, const char *pattern, burin_type_info info)
{
    if (letter == '*')
        return 0;
    if (pattern[ROWS] == letter)
        return info.rows;
    return pattern[COLUMNS] == letter ? info.columns : 0;
}

/* What a pattern says by itself. */
static burin_type_info fixed_by(const char *pattern)
{
    burin_type_info info = {0};
    if (pattern[WIDTH] == 'h')
        info.bits = 16;
    if (pattern[WIDTH] == 's' || pattern[WIDTH] == 'd')
        info.bits = pattern[WIDTH] == 's' ? 32 : 64;
    if (pattern[ROWS] >= '1' && pattern[ROWS] <= '9')
        info.rows = (uint8_t)(pattern[ROWS] - '0');
    if (pattern[CLASS] == 'b') {
        info.kind = BURIN_CLASS_BOOL;
        info.bits = 1;
    } else if (info.bits) {
        info.kind = pattern[CLASS] == 'f' ? BURIN_CLASS_FLOAT : BURIN_CLASS_UINT;
    }
    return info;
}

/* `position` 0 is the result. The earliest operand that can decide a matter does. */
static burin_inferred from_signature(const operation *s, uint32_t position)
{
    const char *signature = burin_op_table[s->op].signature;
    size_t patterns = signature ? strlen(signature) / PATTERN_SIZE : 0;
    if (position >= patterns || signature[(size_t)position * PATTERN_SIZE] == '?')
        return nothing;
    const char *wanted = signature + (size_t)position * PATTERN_SIZE;
    burin_type_info info = fixed_by(wanted);
    for (uint32_t i = 1; i <= patterns; i++) {
        const char *pattern = signature + i % patterns * PATTERN_SIZE;
        burin_ref type = i < patterns ? operand_type(s, i - 1) : s->stated;
        if (!type)
            continue;
        if (wanted[WIDTH] == 'w' && memcmp(pattern, wanted, PATTERN_SIZE) == 0)
            return burin_exactly(type);
        burin_type_info known = burin_info(s->m, type);
        if (!info.bits && wanted[WIDTH] == 'w' && memcmp(pattern, wanted, ROWS) == 0) {
            info.kind = known.kind;
            info.bits = known.bits;
        }
        if (!info.rows)
            info.rows = size_in(wanted[ROWS], pattern, known);
        if (!info.columns && wanted[COLUMNS] != '.')
            info.columns = size_in(wanted[COLUMNS], pattern, known);
    }
    if (!info.bits && !s->for_result && wanted[WIDTH] == '*') {
        info.kind = wanted[CLASS] == 'f' ? BURIN_CLASS_FLOAT : BURIN_CLASS_SINT;
        info.bits = 32;
    }
    bool well_formed = wanted[COLUMNS] == '.' || (info.columns && info.rows > 1);
    return well_formed ? numeric(info) : nothing;
}

static burin_inferred deref_result(const operation *s)
{
    burin_ref base = operand_type(s, 0);
    burin_ref type = pointee(s->m, base);
    for (uint32_t i = 1; i < s->count; i++) {
        uint32_t index = 0;
        if (!burin_known_index(s->m, s->args[i], &index))
            index = UINT32_MAX;
        type = burin_member_type(s->m, type, index);
    }
    if (!type)
        return nothing;
    return (burin_inferred){BURIN_INFERRED_POINTER, type, burin_literal_arg(s->m, base, 0), {0}};
}

static burin_inferred shuffle_result(const operation *s)
{
    burin_ref source = operand_type(s, 0);
    if (!source || s->count - 2 > BURIN_MAX_COMPONENTS)
        return nothing;
    burin_type_info info = burin_info(s->m, source);
    info.rows = (uint8_t)(s->count - 2);
    info.columns = 0;
    return numeric(info);
}

burin_inferred burin_infer_result(const burin_module *m, burin_ref ref)
{
    operation s = operation_of(m, ref);
    s.for_result = true;
    burin_ref first = operand_type(&s, 0);
    switch (s.op) {
    case BURIN_OP_CALL:
    case BURIN_OP_COPY:
    case BURIN_OP_MODF_STORE:
    case BURIN_OP_FREXP_STORE:
        return burin_exactly(first);
    case BURIN_OP_INSERT:
    case BURIN_OP_SELECT:
        return burin_exactly(operand_type(&s, 1));
    case BURIN_OP_LOAD:
    case BURIN_OP_LOAD_REGISTER:
    case BURIN_OP_INTERPOLATE_AT_CENTROID:
    case BURIN_OP_INTERPOLATE_AT_SAMPLE:
    case BURIN_OP_INTERPOLATE_AT_OFFSET:
        return burin_exactly(pointee(m, first));
    case BURIN_OP_DEREF:
        return deref_result(&s);
    case BURIN_OP_EXTRACT:
        return burin_exactly(indexed_type(&s, first, 1));
    case BURIN_OP_SHUFFLE:
        return shuffle_result(&s);
    case BURIN_OP_IMAGE:
        return burin_exactly(part_of(m, first, BURIN_OP_TYPE_SAMPLED_IMAGE, 0));
    case BURIN_OP_SAMPLED_IMAGE:
        return first ? (burin_inferred){.form = BURIN_INFERRED_SAMPLED, .type = first} : nothing;
    case BURIN_OP_EXT_INST:
    case BURIN_OP_EXT_INST_FORWARD:
    case BURIN_OP_DEBUG:
        return (burin_inferred){.form = BURIN_INFERRED_VOID};
    default:
        return from_signature(&s, 0);
    }
}

static burin_ref argument_type(const operation *s, uint32_t index)
{
    burin_ref signature = part_of(s->m, s->args[0], BURIN_OP_FUNC, 1);
    return index ? part_of(s->m, signature, BURIN_OP_TYPE_FUNCTION, index) : 0;
}

static burin_inferred infer_operand(const operation *s, uint32_t index)
{
    const burin_module *m = s->m;
    burin_ref whole = either(operand_type(s, 1), s->stated);
    switch (s->op) {
    case BURIN_OP_CALL:
        return burin_exactly(argument_type(s, index));
    case BURIN_OP_VAR:
        return burin_exactly(pointee(m, s->stated));
    case BURIN_OP_STORE:
        return burin_exactly(index == 1 ? pointee(m, operand_type(s, 0)) : 0);
    case BURIN_OP_STORE_REGISTER:
        return burin_exactly(index == 1 && s->count < 3 ? pointee(m, operand_type(s, 0)) : 0);
    case BURIN_OP_COPY:
        return burin_exactly(s->stated);
    case BURIN_OP_SELECT:
        return burin_exactly(index ? either(operand_type(s, 3 - index), s->stated) : 0);
    case BURIN_OP_INSERT:
        return burin_exactly(index ? whole : indexed_type(s, whole, 2));
    case BURIN_OP_CONSTRUCT:
    case BURIN_OP_CONST_COMPOSITE:
    case BURIN_OP_SPEC_COMPOSITE:
        return burin_exactly(burin_member_type(m, s->stated, index));
    case BURIN_OP_DEBUG:
    case BURIN_OP_DEBUG_LINE:
    case BURIN_OP_DEBUG_SCOPE:
        return burin_inferred_scalar(BURIN_CLASS_UINT, 32);
    default:
        if (burin_op_table[s->op].properties & BURIN_IS_TYPE)
            return burin_inferred_scalar(BURIN_CLASS_UINT, 32);
        return from_signature(s, index + 1);
    }
}

burin_inferred burin_infer_operand(const burin_module *m, burin_ref ref, uint32_t index,
                                   burin_ref stated)
{
    operation s = operation_of(m, ref);
    s.stated = stated;
    return infer_operand(&s, index - (burin_arg_count(m, ref) - s.count));
}

static burin_ref make_numeric(burin_module *m, burin_type_info info)
{
    burin_ref column =
        burin_vector_type(m, burin_scalar_type(m, (burin_class)info.kind, info.bits), info.rows);
    if (!info.columns)
        return column;
    burin_ref matrix = burin_create(m, BURIN_OP_TYPE_MATRIX, 0);
    burin_append(m, matrix, column);
    burin_append(m, matrix, burin_literal(m, info.columns));
    return burin_finish_type(m, matrix);
}

burin_ref burin_make_inferred(burin_module *m, burin_inferred inferred)
{
    switch (inferred.form) {
    case BURIN_INFERRED_NUMERIC:
        return make_numeric(m, inferred.info);
    case BURIN_INFERRED_POINTER:
        return burin_pointer_type(m, inferred.storage, inferred.type);
    case BURIN_INFERRED_SAMPLED:
        return burin_sampled_image_type(m, inferred.type);
    case BURIN_INFERRED_VOID:
        return burin_void_type(m);
    default:
        return inferred.type;
    }
}
