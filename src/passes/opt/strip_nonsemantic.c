/* Drops the instructions of every NonSemantic set, and the decorations that only HLSL's reflection
 * reads, with the extensions that allow them. Only another such instruction may use the result of
 * one. Names, strings and OpLine stay. */
#include "ir/edit_decorations.h"
#include "ir/ir.h"
#include "passes/passes.h"

#include <string.h>

/* The kinds of decoration that remain, and so keep their extensions. Interned types cannot lose
 * theirs, and not every string decoration is for reflection. */
typedef struct leftovers {
    bool reflection, strings;
} leftovers;

static bool is_nonsemantic(const burin_module *m, burin_ref ref)
{
    static const char prefix[] = "NonSemantic.";
    const burin_op op = burin_op_of(m, ref);
    if (op == BURIN_OP_EXT_INST || op == BURIN_OP_EXT_INST_FORWARD)
        ref = burin_arg(m, ref, 0);
    return burin_is(m, ref, BURIN_IS_DEBUG) ||
           (burin_op_of(m, ref) == BURIN_OP_IMPORT &&
            strncmp(burin_text_of(m, burin_arg(m, ref, 0)), prefix, sizeof prefix - 1) == 0);
}

static bool is_semantic_decoration(burin_module *m, burin_ref decoration, const void *user)
{
    const uint32_t kind = burin_decoration_kind(m, decoration);
    (void)user;
    return kind != BURIN_DECORATION_COUNTER_BUFFER && kind != BURIN_DECORATION_USER_SEMANTIC &&
           kind != BURIN_DECORATION_USER_TYPE_GOOGLE;
}

static bool strip_decorations(burin_module *m, burin_ref ref, leftovers *left)
{
    const bool changed = burin_at(m, ref)->decorations && !burin_has_flag(m, ref, BURIN_INTERNED) &&
                         burin_edit_decorations(m, ref, is_semantic_decoration, NULL);
    burin_for_decorations(decoration, m, ref) {
        const burin_op op = burin_op_of(m, decoration);
        left->reflection |= !is_semantic_decoration(m, decoration, NULL);
        left->strings |= op == BURIN_OP_DECORATE_STRING || op == BURIN_OP_MEMBER_DECORATE_STRING;
    }
    return changed;
}

static bool strip_location(burin_module *m, burin_ref ref)
{
    const burin_ref old = burin_at(m, ref)->location;
    burin_ref location = 0;
    if (old && burin_arg(m, old, BURIN_LOCATION_LINE)) {
        location = burin_create(m, BURIN_OP_LOCATION, 0);
        for (uint32_t i = 0; i < burin_arg_count(m, old); i++)
            burin_append(m, location, i == BURIN_LOCATION_LINE ? burin_arg(m, old, i) : 0);
        location = burin_intern(m, location);
    }
    burin_at(m, ref)->location = location;
    return location != old;
}

static bool is_needless_extension(const burin_module *m, burin_ref ref, leftovers left)
{
    if (burin_op_of(m, ref) != BURIN_OP_EXTENSION)
        return false;
    const char *name = burin_text_of(m, burin_arg(m, ref, 0));
    if (strcmp(name, "SPV_GOOGLE_decorate_string") == 0)
        return !left.strings;
    if (strcmp(name, "SPV_GOOGLE_hlsl_functionality1") == 0 ||
        strcmp(name, "SPV_GOOGLE_user_type") == 0)
        return !left.reflection;
    return strcmp(name, "SPV_KHR_non_semantic_info") == 0;
}

bool burin_strip_nonsemantic(burin_pass_context *c)
{
    burin_module *m = c->m;
    leftovers left = {0};
    bool changed = false;
    for (burin_ref ref = 0, count = m->count; ref < count && !burin_failed(m); ref++) {
        changed |= strip_decorations(m, ref, &left);
        changed |= strip_location(m, ref);
    }
    burin_for_functions(func, m)
        burin_for_body(ref, m, func) {
            changed |= is_nonsemantic(m, ref);
            if (is_nonsemantic(m, ref))
                burin_remove(m, ref);
        }
    burin_for_declarations(ref, m) {
        if (!is_nonsemantic(m, ref) && !is_needless_extension(m, ref, left))
            continue;
        burin_undeclare(m, ref);
        changed = true;
    }
    return changed;
}
