/* Writes the declarations, and every type and constant that has been asked for, each after the ones
 * that it uses. */
#include "formats/spirv/writer.h"

#include <string.h>

enum { MAX_COMMON_OPERANDS = 12, MAX_COMMON_WORDS = 4 + MAX_COMMON_OPERANDS, MAX_COMMON_DEPTH = 6 };

typedef struct walk {
    burin_writer *w;
    burin_refs stack;
    burin_ref location; /* In force in the section of globals. */
    bool has_fast_path;
} walk;

static burin_section section_of(burin_op op)
{
    switch (op) {
    case BURIN_OP_CAPABILITY:
        return BURIN_SECTION_CAPABILITIES;
    case BURIN_OP_EXTENSION:
        return BURIN_SECTION_EXTENSIONS;
    case BURIN_OP_IMPORT:
        return BURIN_SECTION_IMPORTS;
    case BURIN_OP_MEMORY_MODEL:
    case BURIN_OP_HANDLE_WIDTH:
        return BURIN_SECTION_MEMORY_MODEL;
    case BURIN_OP_ENTRY_POINT:
        return BURIN_SECTION_ENTRY_POINTS;
    case BURIN_OP_EXECUTION_MODE:
    case BURIN_OP_EXECUTION_MODE_ID:
        return BURIN_SECTION_EXECUTION_MODES;
    case BURIN_OP_MODULE_PROCESSED:
        return BURIN_SECTION_PROCESSED;
    case BURIN_OP_FUNC:
        return BURIN_SECTION_FUNCTIONS;
    default:
        return burin_op_table[op].properties & BURIN_IS_DECLARATION ? BURIN_SECTION_STRINGS
                                                                    : BURIN_SECTION_GLOBALS;
    }
}

static bool has_mark(const burin_module *m, burin_ref ref, uint32_t bits)
{
    return burin_at(m, ref)->mark & bits;
}

static void declare_forward(burin_writer *w, burin_ref pointer)
{
    if (has_mark(w->m, pointer, BURIN_MARK_WRITTEN | BURIN_MARK_MOVED))
        return;
    uint32_t id = burin_id_of(w, pointer);
    burin_write_op(w, BURIN_SECTION_GLOBALS, OpTypeForwardPointer, id,
                   burin_literal_arg(w->m, pointer, 0));
    burin_at(w->m, pointer)->mark |= BURIN_MARK_MOVED;
}

static void need(walk *g, burin_ref user, burin_ref ref)
{
    const burin_module *m = g->w->m;
    burin_op op = burin_op_of(m, user);
    if (has_mark(m, ref, BURIN_MARK_WRITTEN) ||
        burin_is(m, ref, BURIN_IS_ANNOTATION | BURIN_IS_DECLARATION))
        return;
    /* Even with no cycle: only through such a pointer may a cast reach storage-only types. */
    if (burin_has_flag(m, ref, BURIN_RECURSIVE)) {
        declare_forward(g->w, ref);
        if (burin_is(m, user, BURIN_IS_TYPE) && op != BURIN_OP_TYPE_FUNCTION)
            return;
    }
    if (!has_mark(m, ref, BURIN_MARK_VISITED) &&
        !(op == BURIN_OP_EXT_INST_FORWARD && burin_has_flag(m, ref, BURIN_DECLARED)))
        burin_push(m->scratch, g->stack, ref);
}

static void need_all_it_uses(walk *g, burin_ref ref)
{
    const burin_module *m = g->w->m;
    for (uint32_t i = burin_arg_count(m, ref); i-- > 0;)
        if (burin_is_ref(burin_arg(m, ref, i)))
            need(g, ref, burin_arg(m, ref, i));
    if (burin_is(m, ref, BURIN_HAS_TYPE))
        need(g, ref, burin_type_of(m, ref));
    burin_for_decorations(decoration_node, m, ref)
        if (burin_op_of(m, decoration_node) == BURIN_OP_DECORATE_ID ||
            burin_op_of(m, decoration_node) == BURIN_OP_MEMBER_DECORATE_ID)
            burin_for_args(arg, m, decoration_node)
                need(g, ref, *arg);
}

/* A non-semantic instruction that names a function must come after it. */
static bool follows_functions(const burin_module *m, burin_ref ref)
{
    if (burin_op_of(m, ref) != BURIN_OP_EXT_INST && burin_op_of(m, ref) != BURIN_OP_DEBUG)
        return false;
    burin_for_args(arg, m, ref)
        if (burin_op_of(m, *arg) == BURIN_OP_FUNC ||
            (burin_is(m, *arg, BURIN_HAS_TYPE) && has_mark(m, *arg, BURIN_MARK_MOVED)))
            return true;
    return false;
}

static void write_global(walk *g, burin_ref ref)
{
    burin_module *m = g->w->m;
    burin_at(m, ref)->mark |= BURIN_MARK_WRITTEN;
    if (burin_is(m, ref, BURIN_IS_PASS_THROUGH) && burin_is(m, ref, BURIN_IS_TYPE))
        burin_check_type_sizes(m, ref);
    if (follows_functions(m, ref)) {
        burin_at(m, ref)->mark |= BURIN_MARK_MOVED;
        burin_write_node(g->w, BURIN_SECTION_TRAILER, ref);
        return;
    }
    burin_ref location = burin_at(m, ref)->location;
    if (location != g->location)
        burin_write_location(g->w, BURIN_SECTION_GLOBALS, g->location, location);
    g->location = location;
    burin_write_node(g->w, BURIN_SECTION_GLOBALS, ref);
}

static bool write_common(burin_writer *w, burin_ref ref, unsigned depth);

/* Returns the id of a global, after writing it by the fast path if need be; or 0. */
static inline uint32_t written_id(burin_writer *w, burin_ref ref, unsigned depth)
{
    return has_mark(w->m, ref, BURIN_MARK_WRITTEN) || (depth && write_common(w, ref, depth - 1))
               ? burin_at(w->m, ref)->mark & BURIN_ID_MASK
               : 0;
}

/* The fast path, which writes a common type, constant or variable, and what it uses up to `depth`
 * levels down, in the order of the walk. Returns false to leave the rest to the walk. */
static bool write_common(burin_writer *w, burin_ref ref, unsigned depth)
{
    const burin_module *m = w->m;
    burin_inst *inst = burin_at(m, ref);
    const bool is_type = burin_is(m, ref, BURIN_IS_TYPE);
    const uint32_t count = inst->count;
    if (inst->location || count > MAX_COMMON_OPERANDS)
        return false;
    uint32_t words[MAX_COMMON_WORDS];
    uint32_t length = 2;
    if (!is_type) {
        if (inst->op == BURIN_OP_VAR)
            words[3] = burin_storage_of(m, ref), length = 4;
        else if (inst->op == BURIN_OP_CONST && burin_info(m, inst->type).bits == 32)
            words[3] = inst->bits.low, length = 4;
        else if (inst->op == BURIN_OP_CONST_COMPOSITE)
            length = 3;
        else
            return false;
        words[1] = written_id(w, inst->type, depth);
        if (!words[1])
            return false;
    } else if (burin_is(m, ref, BURIN_IS_PASS_THROUGH)) {
        return false;
    }
    const burin_ref *args = burin_args(m, ref);
    for (uint32_t i = 0; i < count; i++) {
        const bool is_literal = args[i] > INT32_MAX;
        const uint32_t word =
            is_literal ? burin_literal_value(m, args[i]) : written_id(w, args[i], depth);
        if (!is_literal && !word)
            return false;
        words[length++] = word;
    }
    burin_words *out = &w->sections[BURIN_SECTION_GLOBALS];
    if (!burin_make_room(w, out, MAX_COMMON_WORDS))
        return false;
    inst->mark |= BURIN_MARK_WRITTEN | (inst->mark & BURIN_ID_MASK ? 0 : w->bound++);
    words[0] = length << 16 | burin_encodings[inst->op];
    words[2 - is_type] = inst->mark & BURIN_ID_MASK;
    /* Wider loads would stall, waiting for the stores above. */
    for (uint32_t i = 0; i < length; i++)
        out->items[out->count + i] = words[i];
    out->count += length;
    if (burin_has_annotations(inst))
        burin_write_annotations(w, ref);
    return true;
}

static bool try_fast_path(const walk *g, burin_ref ref)
{
    return burin_writes_fast(g->w) && g->has_fast_path && !g->location &&
           write_common(g->w, ref, MAX_COMMON_DEPTH);
}

static void write_with_operands(walk *g, burin_ref root)
{
    burin_module *m = g->w->m;
    if (has_mark(m, root, BURIN_MARK_WRITTEN) || try_fast_path(g, root))
        return;
    need(g, 0, root);
    while (g->stack.count && !burin_failed(m)) {
        burin_ref ref = burin_top(g->stack);
        if (has_mark(m, ref, BURIN_MARK_WRITTEN) || try_fast_path(g, ref)) {
            g->stack.count--;
        } else if (!has_mark(m, ref, BURIN_MARK_VISITED)) {
            burin_at(m, ref)->mark |= BURIN_MARK_VISITED;
            need_all_it_uses(g, ref);
        } else {
            g->stack.count--;
            write_global(g, ref);
        }
    }
}

static bool is_all_zeros(const burin_module *m, burin_ref value)
{
    if (burin_op_of(m, value) != BURIN_OP_CONST_COMPOSITE)
        return burin_op_of(m, value) == BURIN_OP_CONST_NULL ||
               (burin_op_of(m, value) == BURIN_OP_CONST && !burin_const_bits(m, value));
    burin_for_args(member, m, value)
        if (!is_all_zeros(m, *member))
            return false;
    return true;
}

/* The IR spells out the zeros of a scalar, vector or matrix, but Vulkan lets nothing other than
 * OpConstantNull initialise shared memory. */
static void write_declared(walk *g, burin_ref ref)
{
    burin_module *m = g->w->m;
    const burin_op op = burin_op_of(m, ref);
    const uint32_t index = op == BURIN_OP_VAR ? 0 : 2;
    const bool is_variable = op == BURIN_OP_VAR || op == BURIN_OP_UNTYPED_VARIABLE_KHR;
    const burin_ref initializer = is_variable && index < burin_arg_count(m, ref) &&
                                          burin_storage_of(m, ref) == BURIN_STORAGE_CLASS_WORKGROUP
                                      ? burin_arg(m, ref, index)
                                      : 0;
    if (!initializer || burin_value_info(m, initializer).kind == BURIN_CLASS_OTHER ||
        !is_all_zeros(m, initializer)) {
        write_with_operands(g, ref);
        return;
    }
    const burin_ref null = burin_create(m, BURIN_OP_CONST_NULL, burin_type_of(m, initializer));
    burin_set_flag(m, null, BURIN_GLOBAL);
    burin_set_arg(m, ref, index, null);
    write_with_operands(g, ref);
    burin_set_arg(m, ref, index, initializer);
}

void burin_write_globals(burin_writer *w)
{
    burin_module *m = w->m;
    /* Only the walk can declare a pointer forward, or find what a decoration uses. */
    walk g = {.w = w,
              .has_fast_path = !w->has_recursive_types &&
                               !burin_may_contain(m, BURIN_OP_DECORATE_ID) &&
                               !burin_may_contain(m, BURIN_OP_MEMBER_DECORATE_ID)};
    burin_for_declarations(ref, m) {
        burin_section section = section_of(burin_op_of(m, ref));
        if (section == BURIN_SECTION_GLOBALS)
            write_declared(&g, ref);
        else if (section != BURIN_SECTION_FUNCTIONS)
            burin_write_node(w, section, ref);
        /* Tools find where decorations end by looking for one of the core types. */
        if (burin_op_of(m, ref) == BURIN_OP_ENTRY_POINT)
            write_with_operands(&g, burin_type_of(m, burin_arg(m, ref, BURIN_ENTRY_FUNCTION)));
        /* The workgroup's size must come before any cooperative matrix that spans it. */
        if (burin_op_of(m, ref) == BURIN_OP_EXECUTION_MODE_ID)
            for (uint32_t i = 2; i < burin_arg_count(m, ref); i++)
                if (burin_is_ref(burin_arg(m, ref, i)))
                    write_with_operands(&g, burin_arg(m, ref, i));
    }
    burin_for_items(i, w->wanted)
        write_with_operands(&g, w->wanted.items[i]);
    burin_write_location(w, BURIN_SECTION_GLOBALS, g.location, 0);
}
