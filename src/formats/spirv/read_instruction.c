/* Reads one instruction by its row, and keeps track of the source location. */
#include "formats/spirv/reader.h"
#include "ir/builder.h"
#include "ir/calls.h"
#include "ir/validate.h"

enum { DEBUG_LINE_WORDS = 10 };

bool burin_is_debug_info_at(burin_reader *r, uint32_t at)
{
    if (burin_opcode_at(r, at) != OpExtInst || burin_length_at(r, at) < 5)
        return false;
    const burin_inst *set = burin_at(r->m, burin_id_at(r, r->words[at + 3])->ref);
    return set->op == BURIN_OP_IMPORT &&
           (set->mark == BURIN_SET_DEBUG || set->mark == BURIN_SET_DROPPED);
}

void burin_set_location(burin_reader *r, unsigned part, burin_ref value)
{
    burin_ref *parts = r->location_parts;
    parts[part] = value;
    r->location = 0;
    if (!parts[0] && !parts[1] && !parts[2])
        return;
    burin_ref location = burin_create(r->m, BURIN_OP_LOCATION, 0);
    for (unsigned i = 0; i < 3; i++)
        burin_append(r->m, location, parts[i]);
    r->location = burin_intern(r->m, location);
}

void burin_clear_location(burin_reader *r)
{
    r->location = r->location_parts[0] = r->location_parts[1] = r->location_parts[2] = 0;
}

static burin_ref read_location(burin_reader *r, unsigned part, burin_op op, uint32_t from,
                               uint32_t end)
{
    burin_ref value = burin_create(r->m, op, 0);
    if (burin_read_operands(r, value, burin_op_table[op].shape, from, end) &&
        burin_check_types(r->m, value))
        burin_set_location(r, part, burin_intern(r->m, value));
    return 0;
}

/* The OpLine ahead of a function lasts through its first block, unless a DebugLine overrides it. */
static void forget_line_of_function(burin_reader *r)
{
    const burin_ref head = burin_at(r->m, r->function.func)->location;
    if (r->location_parts[BURIN_LOCATION_LINE] == burin_arg(r->m, head, BURIN_LOCATION_LINE))
        r->location_parts[BURIN_LOCATION_LINE] = 0;
}

static bool has_only_global_operands(burin_reader *r, uint32_t from, uint32_t end)
{
    for (; from < end; from++) {
        const burin_ref operand = burin_id_at(r, r->words[from])->ref;
        if (operand && !burin_has_flag(r->m, operand, BURIN_GLOBAL))
            return false;
    }
    return true;
}

/* True if this instruction of the debug set says where the code that follows comes from. */
static bool read_debug_location(burin_reader *r, uint32_t at, uint32_t end)
{
    switch (r->words[at + 4]) {
    case BURIN_DEBUG_LINE:
        forget_line_of_function(r);
        /* Later versions of the set may add operands, and a location cannot hold a local one. */
        if (end - at > DEBUG_LINE_WORDS && !has_only_global_operands(r, at + DEBUG_LINE_WORDS, end))
            end = at + DEBUG_LINE_WORDS;
        read_location(r, BURIN_LOCATION_DEBUG_LINE, BURIN_OP_DEBUG_LINE, at + 3, end);
        return true;
    case BURIN_DEBUG_SCOPE:
        read_location(r, BURIN_LOCATION_DEBUG_SCOPE, BURIN_OP_DEBUG_SCOPE, at + 3, end);
        return true;
    case BURIN_DEBUG_NO_LINE:
        burin_set_location(r, BURIN_LOCATION_DEBUG_LINE, 0);
        return true;
    case BURIN_DEBUG_NO_SCOPE:
        burin_set_location(r, BURIN_LOCATION_DEBUG_SCOPE, 0);
        return true;
    default:
        return false;
    }
}

/* BURIN_OP_NONE if there is nothing more to read. */
static burin_op decode_extended(burin_reader *r, uint32_t at, uint32_t end)
{
    burin_ref set = burin_expect_words(r, at, 5) ? burin_read_id(r, r->words[at + 3], 'i') : 0;
    if (!set || burin_op_of(r->m, set) != BURIN_OP_IMPORT)
        return set ? BURIN_OP_EXT_INST : BURIN_OP_NONE;
    if (burin_at(r->m, set)->mark == BURIN_SET_DEBUG)
        return read_debug_location(r, at, end) ? BURIN_OP_NONE : BURIN_OP_DEBUG;
    if (burin_at(r->m, set)->mark == BURIN_SET_DROPPED) {
        /* A non-semantic instruction may still name it, and any id will do for that. */
        burin_define(r, r->words[at + 2],
                     burin_undef(r->m, burin_scalar_type(r->m, BURIN_CLASS_UINT, 32)));
        return BURIN_OP_NONE;
    }
    if (burin_at(r->m, set)->mark != BURIN_SET_GLSL)
        return BURIN_OP_EXT_INST;
    burin_op op = burin_decode_glsl(r->words[at + 4]);
    if (op == BURIN_OP_NONE)
        burin_fail_unsupported(r->m, "unknown " BURIN_GLSL_SET " instruction %u",
                               (unsigned)r->words[at + 4]);
    return op;
}

static void fail_opcode(burin_module *m, uint32_t opcode)
{
    const char *name = burin_opcode_name(opcode);
    if (!name)
        burin_fail_unsupported(m, "unknown opcode %u", (unsigned)opcode);
    else if (opcode <= OpNoLine)
        burin_fail_invalid(m, "%s is out of place", name);
    else
        burin_fail_unsupported(m, "%s is not supported", name);
}

static burin_op decode_without_row(burin_reader *r, uint32_t opcode)
{
    switch (opcode) {
    case OpInBoundsAccessChain:
        return BURIN_OP_DEREF;
    case OpReturnValue:
        return BURIN_OP_RETURN;
    case OpNoLine:
        burin_set_location(r, BURIN_LOCATION_LINE, 0);
        return BURIN_OP_NONE;
    case OpNop:
        return BURIN_OP_NONE;
    default:
        fail_opcode(r->m, opcode);
        return BURIN_OP_NONE;
    }
}

/* The IR keeps texture and sampler apart, however the module joined them. */
static bool read_texture(burin_reader *r, burin_ref ref, uint32_t id)
{
    burin_module *m = r->m;
    burin_ref combined = burin_read_id(r, id, 'v');
    burin_ref source = combined;
    unsigned flags = burin_at(m, source)->flags;
    while (burin_op_of(m, source) == BURIN_OP_COPY) {
        source = burin_arg(m, source, 0);
        flags |= burin_at(m, source)->flags;
    }
    bool is_pair = burin_op_of(m, source) == BURIN_OP_SAMPLED_IMAGE;
    burin_append(m, ref, is_pair ? burin_arg(m, source, 0) : combined);
    burin_append(m, ref, is_pair ? burin_arg(m, source, 1) : combined);
    if (is_pair && flags & BURIN_NON_UNIFORM)
        burin_set_flag(m, ref, BURIN_NON_UNIFORM_TEXTURE);
    return combined != 0;
}

/* A variable's storage class is already in its type. */
static bool skip_storage_class(burin_reader *r, burin_ref var, uint32_t storage)
{
    return (burin_is_pointer_type(r->m, burin_type_of(r->m, var)) &&
            burin_storage_of(r->m, var) == storage) ||
           burin_fail_invalid(r->m, "OpVariable needs a pointer type of its own storage class");
}

static burin_ref decode_by_row(burin_reader *r, uint32_t at, uint32_t *id)
{
    burin_module *m = r->m;
    const uint32_t opcode = burin_opcode_at(r, at);
    const uint32_t end = at + burin_length_at(r, at);
    burin_op op = burin_decode_core(opcode);
    if (op == BURIN_OP_EXT_INST)
        op = decode_extended(r, at, end);
    else if (op == BURIN_OP_NONE)
        op = decode_without_row(r, opcode);
    else if (op == BURIN_OP_LINE)
        return read_location(r, BURIN_LOCATION_LINE, op, at + 1, end);
    if (op == BURIN_OP_NONE)
        return 0;

    const uint32_t properties = burin_op_table[op].properties;
    if (properties & BURIN_IS_ANNOTATION)
        return burin_fail_invalid(m, "%s is out of place", burin_opcode_name(opcode));
    const bool has_type = properties & BURIN_HAS_TYPE;
    const bool has_result = properties & BURIN_HAS_RESULT;
    const bool has_special_operand = properties & BURIN_IS_TEXTURE || op == BURIN_OP_VAR;
    if (!burin_expect_words(r, at, 1U + has_type + has_result + has_special_operand))
        return 0;
    uint32_t from = at + 1;
    burin_ref type = has_type ? burin_read_id(r, r->words[from++], 't') : 0;
    *id = has_result ? r->words[from++] : 0;
    if (has_result && !burin_check_id(r, *id))
        return 0;

    burin_ref ref = burin_create(m, op, type);
    const char *shape = burin_op_table[op].shape;
    if (properties & BURIN_IS_TEXTURE) {
        read_texture(r, ref, r->words[from++]);
        shape += 2;
    } else if (op == BURIN_OP_VAR) {
        skip_storage_class(r, ref, r->words[from++]);
    } else if (opcode == OpExtInst && burin_encodings[op] >= BURIN_FIRST_GLSL_ENCODING &&
               op != BURIN_OP_DEBUG) {
        from += 2;
    } else if (opcode == OpInBoundsAccessChain) {
        burin_set_flag(m, ref, BURIN_IN_BOUNDS);
    }
    return burin_read_operands(r, ref, shape, from, end) ? ref : 0;
}

burin_ref burin_read_node(burin_reader *r, uint32_t at, uint32_t *id)
{
    burin_ref ref = burin_reads_globals_fast(r) ? burin_decode_common_node(r, at, id) : 0;
    if (!ref)
        ref = decode_by_row(r, at, id);
    return ref && !burin_failed(r->m) && burin_annotate(r, *id, ref) ? ref : 0;
}

static bool has_length_by_id(const burin_module *m, burin_ref value)
{
    return burin_op_of(m, burin_type_of(m, value)) == BURIN_OP_TYPE_VECTOR_ID_EXT;
}

/* Passes count a shuffle's components by its types, so one of vectors whose lengths are ids is
 * taken apart. */
BURIN_COLD static void expand_shuffle(burin_module *m, burin_ref shuffle)
{
    const burin_ref old = burin_duplicate(m, shuffle);
    const burin_ref component = burin_member_type(m, burin_type_of(m, old), 0);
    const uint64_t split = burin_known_length(m, burin_type_of(m, burin_arg(m, old, 0)));
    if (!split || !component) {
        burin_fail_unsupported(m,
                               "OpVectorShuffle needs vectors, and a first one of a fixed length");
        return;
    }
    burin_morph(m, shuffle, BURIN_OP_CONSTRUCT);
    burin_builder b = burin_builder_before(m, shuffle);
    for (uint32_t i = 2; i < burin_arg_count(m, old) && !burin_failed(m); i++) {
        const uint32_t index = burin_literal_arg(m, old, i);
        const burin_ref part =
            index == BURIN_UNDEFINED_COMPONENT
                ? burin_undef(m, component)
                : burin_build(&b, BURIN_OP_EXTRACT, component, burin_arg(m, old, index >= split),
                              burin_literal(m, index < split ? index : index - (uint32_t)split));
        burin_append(m, shuffle, part);
        burin_check_types(m, part);
    }
}

bool burin_read_instruction(burin_reader *r, uint32_t at, burin_ref before)
{
    burin_module *m = r->m;
    uint32_t id = 0;
    burin_read_at(r, at);
    burin_ref ref = burin_read_node(r, at, &id);
    if (!ref)
        return !burin_failed(m);
    if (burin_is_undef(m, ref))
        return burin_define(r, id, burin_undef(m, burin_type_of(m, ref)));
    /* Some front ends give even a void function a variable for its result, and never use it. */
    if (burin_op_of(m, ref) == BURIN_OP_VAR &&
        burin_op_of(m, burin_pointee_of(m, ref)) == BURIN_OP_TYPE_VOID)
        return burin_define(r, id, burin_undef(m, burin_type_of(m, ref)));
    if (!burin_may_be_in_body(burin_op_of(m, ref)))
        return burin_fail_invalid(m, "%s is out of place",
                                  burin_opcode_name(burin_opcode_at(r, at)));
    burin_at(m, ref)->location = r->location;
    burin_insert_before(m, ref, before);
    if (burin_op_of(m, ref) == BURIN_OP_SHUFFLE &&
        (has_length_by_id(m, ref) || has_length_by_id(m, burin_arg(m, ref, 0)) ||
         has_length_by_id(m, burin_arg(m, ref, 1))))
        expand_shuffle(m, ref);
    if (burin_function_used_by(m, ref))
        burin_push(m->scratch, r->function_uses, (burin_reference){ref, at});
    return (burin_check_types(m, ref) || burin_excuse_pointer_types(r, ref)) &&
           (!id || burin_define(r, id, ref));
}
