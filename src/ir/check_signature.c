/* Checks arithmetic against the signature in its row, whose notation ops.def explains. */
#include "ir/types.h"
#include "ir/validate.h"

#include <string.h>

enum { SLOT_LENGTH = 4, LETTERS = 'z' - 'a' + 1 };

/* The size that each letter stands for, or 0 until its first use. Widths start out bound. */
typedef struct bindings {
    uint8_t of[LETTERS];
} bindings;

static bool class_matches(char wanted, burin_type_info info)
{
    switch (wanted) {
    case 'f':
        return info.kind == BURIN_CLASS_FLOAT || info.kind == BURIN_CLASS_ENCODED_FLOAT;
    case 'i':
        return burin_is_integer(info);
    case 'b':
        return info.kind == BURIN_CLASS_BOOL;
    default:
        return info.kind != BURIN_CLASS_OTHER;
    }
}

static bool size_matches(bindings *bound, char wanted, uint8_t size)
{
    if (wanted == '.' || wanted == '*')
        return wanted == '*' || size == 0;
    if (wanted <= '9')
        return size == wanted - '0';
    uint8_t *variable = &bound->of[wanted - 'a'];
    *variable = *variable ? *variable : size;
    return size && *variable == size;
}

/* Cooperative matrices and long vectors take part in arithmetic by rules of their own. */
static bool is_cooperative(const burin_module *m, burin_ref type)
{
    burin_op op = burin_op_of(m, type);
    return burin_info(m, type).traits & BURIN_HOLDS_UNKNOWN_SIZE && op != BURIN_OP_TYPE_STRUCT &&
           op != BURIN_OP_TYPE_ARRAY && op != BURIN_OP_TYPE_RUNTIME_ARRAY;
}

static bool slot_matches(const burin_module *m, bindings *bound, const char *slot, burin_ref type)
{
    burin_type_info info = burin_info(m, type);
    if (slot[0] == '?')
        return true;
    if (info.kind == BURIN_CLASS_OTHER)
        return is_cooperative(m, type);
    return class_matches(slot[0], info) && size_matches(bound, slot[1], info.bits) &&
           size_matches(bound, slot[2], info.rows) && size_matches(bound, slot[3], info.columns);
}

/* Most arithmetic has one slot and one type throughout, so that one match proves it all. */
static bool is_uniform(const burin_module *m, burin_ref ref, const char *signature)
{
    const burin_ref *arg = burin_args(m, ref);
    for (const char *slot = signature + SLOT_LENGTH; *slot; slot += SLOT_LENGTH, arg++)
        if (memcmp(slot, signature, SLOT_LENGTH) != 0 ||
            burin_type_of(m, *arg) != burin_type_of(m, ref))
            return false;
    return true;
}

BURIN_NOINLINE bool burin_check_signature(burin_module *m, burin_ref ref)
{
    const burin_op_row *row = &burin_op_table[burin_op_of(m, ref)];
    const burin_ref *args = burin_args(m, ref);
    const bool takes_any_number = is_cooperative(m, burin_type_of(m, ref));
    bindings bound = {{['h' - 'a'] = 16, ['s' - 'a'] = 32, ['d' - 'a'] = 64}};
    if (is_uniform(m, ref, row->signature) &&
        slot_matches(m, &bound, row->signature, burin_type_of(m, ref)))
        return true;
    const char *slot = row->signature + SLOT_LENGTH;
    for (unsigned i = 0; *slot; i++, slot += SLOT_LENGTH)
        if (!slot_matches(m, &bound, takes_any_number && *slot != '?' ? "****" : slot,
                          burin_type_of(m, args[i])))
            return burin_fail_invalid(m, "operand %u of %s has the wrong type", i + 1, row->name);
    return slot_matches(m, &bound, row->signature, burin_type_of(m, ref)) ||
           burin_fail_invalid(m, "the result type of %s does not suit its operands", row->name);
}
