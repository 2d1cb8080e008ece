/* Reads the types, constants, global variables and declarations outside functions. */
#include "formats/spirv/reader.h"
#include "ir/capabilities.h"
#include "ir/validate.h"

#include <string.h>

static bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static bool classify_import(burin_reader *r, uint32_t id, burin_ref import)
{
    burin_module *m = r->m;
    const char *name = burin_text_of(m, burin_arg(m, import, 0));
    if (strcmp(name, BURIN_GLSL_SET) == 0) {
        burin_at(m, import)->mark = BURIN_SET_GLSL;
        r->glsl_id = id;
    } else if (starts_with(name, BURIN_DEBUG_SET)) {
        burin_at(m, import)->mark = BURIN_SET_DEBUG;
    } else if (strcmp(name, "OpenCL.DebugInfo.100") == 0 || strcmp(name, "DebugInfo") == 0) {
        burin_at(m, import)->mark = BURIN_SET_DROPPED;
        burin_undeclare(m, import);
        m->report->warning = name[0] == 'O'
                                 ? "dropped the debug info in the OpenCL.DebugInfo.100 set; "
                                   "only NonSemantic.Shader.DebugInfo is kept"
                                 : "dropped the debug info in the DebugInfo set; "
                                   "only NonSemantic.Shader.DebugInfo is kept";
    } else if (!starts_with(name, "NonSemantic.") && !starts_with(name, "SPV_AMD_")) {
        /* Other sets mix literals with ids, and nothing in the module says which are which. */
        return burin_fail_unsupported(m, "the extended instruction set \"%.100s\" is not supported",
                                      name);
    }
    return true;
}

static bool check_capability(burin_module *m, burin_ref capability)
{
    return burin_literal_arg(m, capability, 0) != BURIN_CAPABILITY_KERNEL ||
           burin_fail_unsupported(
               m, "this is an OpenCL kernel (it declares the Kernel capability); burin "
                  "takes only Vulkan and OpenGL shaders");
}

/* Equal constants or types become one node, which takes the first name that any of them has. */
static bool define_as(burin_reader *r, uint32_t id, burin_ref ref, burin_ref name)
{
    if (!burin_at(r->m, ref)->name)
        burin_at(r->m, ref)->name = name;
    return burin_define(r, id, ref);
}

static bool finish_value(burin_reader *r, uint32_t id, burin_ref ref)
{
    burin_module *m = r->m;
    burin_ref name = burin_at(m, ref)->name;
    burin_set_flag(m, ref, BURIN_GLOBAL);
    if (!burin_check_types(m, ref))
        return false;
    if (burin_op_of(m, ref) == BURIN_OP_VAR)
        burin_at(m, ref)->location = r->location;
    if (burin_op_of(m, ref) == BURIN_OP_CONST_NULL && !burin_at(m, ref)->decorations)
        return define_as(r, id, burin_const_null(m, burin_type_of(m, ref)), name);
    return define_as(r, id, burin_finish_global(m, ref), name);
}

static bool read_scalar(burin_reader *r, uint32_t at)
{
    burin_module *m = r->m;
    const uint32_t opcode = burin_opcode_at(r, at);
    burin_ref type = burin_expect_words(r, at, 3) ? burin_read_id(r, r->words[at + 1], 't') : 0;
    if (!type)
        return false;
    burin_type_info info = burin_info(m, type);
    bool is_number = opcode == OpConstant || opcode == OpSpecConstant;
    uint32_t words = is_number ? (info.bits + 31U) / 32 : 0;
    if (!burin_is_scalar(info) || is_number == (info.kind == BURIN_CLASS_BOOL) ||
        burin_length_at(r, at) != 3 + words)
        return burin_fail_invalid(m, "%s does not suit its type", burin_opcode_name(opcode));

    uint32_t low =
        words ? r->words[at + 3] : opcode == OpConstantTrue || opcode == OpSpecConstantTrue;
    burin_ref ref =
        burin_create(m, opcode > OpConstant ? BURIN_OP_SPEC_CONST : BURIN_OP_CONST, type);
    if (burin_failed(m))
        return false;
    burin_at(m, ref)->bits.low = info.bits < 32 ? low & ((UINT32_C(1) << info.bits) - 1) : low;
    burin_at(m, ref)->bits.high = words == 2 ? r->words[at + 4] : 0;
    return burin_annotate(r, r->words[at + 2], ref) && finish_value(r, r->words[at + 2], ref);
}

BURIN_COLD static bool read_forward_pointer(burin_reader *r, uint32_t at)
{
    burin_module *m = r->m;
    if (!burin_expect_words(r, at, 3))
        return false;
    if (r->words[at + 2] != BURIN_STORAGE_CLASS_PHYSICAL_STORAGE_BUFFER)
        return burin_fail_invalid(m, "a forward pointer must point into PhysicalStorageBuffer");
    burin_ref pointer = burin_create(m, BURIN_OP_TYPE_POINTER, 0);
    burin_append(m, pointer, burin_literal(m, r->words[at + 2]));
    burin_set_flag(m, pointer, BURIN_RECURSIVE);
    return burin_define(r, r->words[at + 1], burin_finish_type(m, pointer)) &&
           burin_push(m->scratch, r->deferred, (burin_reference){pointer, at});
}

static bool is_open_pointer(const burin_module *m, burin_ref type)
{
    return burin_has_flag(m, type, BURIN_RECURSIVE) && burin_arg_count(m, type) == 1;
}

static bool finish_type(burin_reader *r, uint32_t id, burin_ref ref)
{
    burin_module *m = r->m;
    burin_inst read = *burin_at(m, ref);
    burin_ref declared_count = burin_id_at(r, id)->ref;
    if (is_open_pointer(m, declared_count) && read.op == BURIN_OP_TYPE_POINTER &&
        burin_arg(m, declared_count, 0) == read.args[0] &&
        burin_op_of(m, read.args[1]) == BURIN_OP_TYPE_STRUCT) {
        burin_append(m, declared_count, read.args[1]);
        burin_at(m, declared_count)->name = read.name;
        burin_at(m, declared_count)->decorations = read.decorations;
        return true;
    }
    burin_ref type = burin_finish_type(m, ref);
    r->has_wide_integers |= read.op == BURIN_OP_TYPE_INT && burin_info(m, type).bits == 64;
    return !burin_failed(m) && burin_check_types(m, type) && define_as(r, id, type, read.name);
}

static bool is_ext_inst(const burin_reader *r, uint32_t at)
{
    return burin_opcode_at(r, at) == OpExtInst ||
           burin_opcode_at(r, at) == OpExtInstWithForwardRefsKHR;
}

/* DXC writes debug info that refers forward as plain OpExtInst, and leaves it to its optimizer to
 * correct the opcode. */
static bool is_debug_info_with_forward_refs(burin_reader *r, uint32_t at)
{
    const uint32_t first_operand = 5;
    const burin_ref set =
        burin_length_at(r, at) > first_operand ? burin_id_at(r, r->words[at + 3])->ref : 0;
    if (burin_op_of(r->m, set) != BURIN_OP_IMPORT || burin_at(r->m, set)->mark != BURIN_SET_DEBUG)
        return false;
    for (uint32_t i = first_operand; i < burin_length_at(r, at); i++)
        if (!burin_id_at(r, r->words[at + i])->ref)
            return true;
    return false;
}

/* Keeps a declaration's place in the list until its operands can be read. */
static bool defer(burin_reader *r, uint32_t at)
{
    burin_module *m = r->m;
    burin_ref ref = burin_create(m, BURIN_OP_NONE, 0);
    burin_declare(m, ref, BURIN_DECLARATIONS);
    if (is_ext_inst(r, at)) {
        burin_ref type = burin_expect_words(r, at, 3) ? burin_read_id(r, r->words[at + 1], 't') : 0;
        burin_morph(m, ref, BURIN_OP_EXT_INST_FORWARD);
        burin_at(m, ref)->type = type;
        if (!type || !burin_define(r, r->words[at + 2], ref))
            return false;
    }
    return burin_push(m->scratch, r->deferred, (burin_reference){ref, at});
}

static bool read_deferred(burin_reader *r, burin_ref ref, uint32_t at)
{
    burin_module *m = r->m;
    burin_read_at(r, at);
    if (burin_opcode_at(r, at) == OpTypeForwardPointer)
        return !is_open_pointer(m, ref) ||
               burin_fail_invalid(m,
                                  "the forward pointer is never defined as a pointer to a struct");
    burin_op op =
        is_ext_inst(r, at) ? BURIN_OP_EXT_INST_FORWARD : burin_decode_core(burin_opcode_at(r, at));
    uint32_t from = at + (op == BURIN_OP_EXT_INST_FORWARD ? 3 : 1);
    burin_morph(m, ref, op);
    if (!burin_read_operands(r, ref, burin_op_table[op].shape, from, at + burin_length_at(r, at)) ||
        !burin_check_types(m, ref))
        return false;
    burin_remove(m, ref);
    burin_declare(m, ref, burin_next(m, ref));
    return true;
}

bool burin_read_deferred_globals(burin_reader *r)
{
    burin_for_items(i, r->deferred)
        if (!read_deferred(r, r->deferred.items[i].ref, r->deferred.items[i].at))
            return false;
    return burin_read_late_decorations(r);
}

static bool read_by_row(burin_reader *r, uint32_t at)
{
    burin_module *m = r->m;
    uint32_t id = 0;
    burin_ref ref = burin_read_node(r, at, &id);
    if (!ref)
        return !burin_failed(m);
    if (!burin_may_be_global(m, ref))
        return burin_fail_invalid(m, "%s is outside any function",
                                  burin_opcode_name(burin_opcode_at(r, at)));
    if (burin_is(m, ref, BURIN_IS_TYPE))
        return finish_type(r, id, ref);
    if (burin_is(m, ref, BURIN_HAS_TYPE))
        return finish_value(r, id, ref);

    burin_op op = burin_op_of(m, ref);
    burin_declare(m, ref, BURIN_DECLARATIONS);
    return (op != BURIN_OP_IMPORT || classify_import(r, id, ref)) &&
           (op != BURIN_OP_CAPABILITY || check_capability(m, ref)) &&
           (!id || burin_define(r, id, ref));
}

bool burin_read_global(burin_reader *r, uint32_t at)
{
    switch (burin_opcode_at(r, at)) {
    case OpName:
    case OpMemberName:
    case OpDecorate:
    case OpDecorateId:
    case OpDecorateString:
    case OpMemberDecorate:
    case OpMemberDecorateIdEXT:
    case OpMemberDecorateString:
    case OpDecorationGroup:
    case OpGroupDecorate:
    case OpGroupMemberDecorate:
        return burin_read_annotation(r, at);
    case OpTypeVoid:
    case OpTypeBool:
    case OpTypeInt:
    case OpTypeFloat:
    case OpTypeVector:
    case OpTypePointer:
    case OpVariable:
    case OpConstant:
        if (burin_reads_globals_fast(r) && burin_read_common_global(r, at))
            return true;
        return !burin_failed(r->m) &&
               (burin_opcode_at(r, at) == OpConstant ? read_scalar(r, at) : read_by_row(r, at));
    case OpConstantTrue:
    case OpConstantFalse:
    case OpSpecConstantTrue:
    case OpSpecConstantFalse:
    case OpSpecConstant:
        return read_scalar(r, at);
    case OpTypeForwardPointer:
        return read_forward_pointer(r, at);
    case OpEntryPoint:
    case OpExecutionMode:
    case OpExecutionModeId:
    case OpExtInstWithForwardRefsKHR:
        return defer(r, at);
    case OpExtInst:
        if (!is_debug_info_with_forward_refs(r, at))
            return read_by_row(r, at);
        burin_require_extension(r->m, BURIN_FORWARD_REFERENCES_EXTENSION);
        return defer(r, at);
    default:
        return read_by_row(r, at);
    }
}
