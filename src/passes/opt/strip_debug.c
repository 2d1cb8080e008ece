/* Strips debug information: names, source text, lines and NonSemantic debug info. Other
 * non-semantic instructions, such as debugPrintf, stay with the strings that they use. */
#include "ir/ir.h"
#include "ir/side_table.h"
#include "passes/opt/constant_buffer.h"
#include "passes/passes.h"

#include <string.h>

static bool has_text_like(const burin_module *m, burin_ref ref, burin_op op, const char *start)
{
    return burin_op_of(m, ref) == op &&
           strncmp(burin_text_of(m, burin_arg(m, ref, 0)), start, strlen(start)) == 0;
}

static bool is_debug_info(const burin_module *m, burin_ref ref)
{
    switch (burin_op_of(m, ref)) {
    case BURIN_OP_DEBUG:
    case BURIN_OP_SOURCE:
    case BURIN_OP_SOURCE_CONTINUED:
    case BURIN_OP_SOURCE_EXTENSION:
    case BURIN_OP_MODULE_PROCESSED:
        return true;
    case BURIN_OP_EXT_INST_FORWARD:
        return burin_is_debug_set(m, burin_arg(m, ref, 0));
    default:
        return false;
    }
}

/* Keeps the instruction's operands, but replaces debug info by an undef. Only a non-semantic
 * instruction can refer to debug info, and it accepts any id. */
static void want_operands(burin_module *m, burin_side_table *wanted, burin_ref ref)
{
    for (uint32_t i = 0; i < burin_arg_count(m, ref); i++) {
        const burin_ref arg = burin_arg(m, ref, i);
        if (burin_is_ref(arg) && is_debug_info(m, arg))
            burin_set_arg(m, ref, i, burin_undef(m, burin_uint_type(m, 32, 1)));
        else if (burin_is_ref(arg))
            burin_side_set(m, wanted, arg, true);
    }
}

static bool drop_member_names(burin_module *m, burin_ref type)
{
    burin_refs kept = {0};
    bool found = false;
    burin_for_decorations(decoration, m, type) {
        if (burin_op_of(m, decoration) == BURIN_OP_MEMBER_NAME)
            found = true;
        else
            burin_push(m->scratch, kept, decoration);
    }
    burin_ref decorations = 0;
    while (kept.count) {
        burin_ref old = burin_pop(kept);
        decorations = burin_start_decoration(m, burin_op_of(m, old), decorations);
        burin_append_from(m, decorations, old, 1);
        decorations = burin_finish_decoration(m, decorations);
    }
    burin_at(m, type)->decorations = decorations;
    return found;
}

static bool drop_names_and_locations(burin_module *m)
{
    bool changed = false;
    for (burin_ref ref = 0; ref < m->count; ref++) {
        burin_inst *inst = burin_at(m, ref);
        changed |= inst->name || inst->location;
        inst->name = inst->location = 0;
        if (inst->op == BURIN_OP_TYPE_STRUCT)
            changed |= drop_member_names(m, ref);
    }
    return changed;
}

bool burin_strip_debug(burin_pass_context *c)
{
    burin_module *m = c->m;
    burin_side_table wanted = {0}; /* Strings and imports that remaining instructions use. */
    bool changed = drop_names_and_locations(m);
    burin_for_functions(func, m)
        burin_for_body(ref, m, func) {
            changed |= is_debug_info(m, ref);
            if (is_debug_info(m, ref))
                burin_remove(m, ref);
            else if (burin_is(m, ref, BURIN_WRITES_ALL))
                want_operands(m, &wanted, ref);
        }
    burin_for_declarations(ref, m)
        if (!is_debug_info(m, ref))
            want_operands(m, &wanted, ref);
    burin_for_declarations(ref, m) {
        bool is_unwanted = (burin_op_of(m, ref) == BURIN_OP_STRING || burin_is_debug_set(m, ref) ||
                            is_debug_info(m, ref)) &&
                           !burin_side_get(&wanted, ref) &&
                           !has_text_like(m, ref, BURIN_OP_STRING, BURIN_CONSTANTS_HEADING);
        changed |= is_unwanted;
        if (is_unwanted)
            burin_undeclare(m, ref);
    }
    return changed;
}
