/* Changes an image type wherever it occurs: in variables, in the pointers and handles that come
 * from them, and in the signatures of functions. */
#include "passes/lower/texture/texture.h"

#include "ir/retype.h"
#include "ir/side_table.h"

typedef struct retyping {
    burin_module *m;
    burin_image_changer *change;
    const void *user;
    burin_side_table done; /* Structs are nominal, so each type is changed only once. */
} retyping;

static burin_ref changed_type(retyping *r, burin_ref type)
{
    burin_module *m = r->m;
    if (burin_op_of(m, type) == BURIN_OP_TYPE_IMAGE)
        return r->change(m, type, r->user);
    const burin_ref held =
        burin_op_of(m, type) == BURIN_OP_TYPE_POINTER ? burin_arg(m, type, 1) : type;
    if (!(burin_info(m, held).traits & BURIN_HOLDS_HANDLE))
        return type;
    if (burin_side_get(&r->done, type))
        return burin_side_get(&r->done, type);
    burin_side_set(m, &r->done, type, type);
    burin_ref copy = 0;
    for (uint32_t i = 0; i < burin_arg_count(m, type) && !burin_failed(m); i++) {
        const burin_ref old = burin_arg(m, type, i);
        const burin_ref part =
            burin_is_ref(old) && burin_is(m, old, BURIN_IS_TYPE) ? changed_type(r, old) : old;
        if (part == old)
            continue;
        copy = copy ? copy : burin_duplicate(m, type);
        burin_set_arg(m, copy, i, part);
    }
    const burin_ref result = copy ? burin_finish_type(m, copy) : type;
    burin_side_set(m, &r->done, type, result);
    return result;
}

static bool retype(retyping *r, burin_ref ref)
{
    const burin_ref old = burin_is(r->m, ref, BURIN_HAS_TYPE) ? burin_type_of(r->m, ref) : 0;
    const burin_ref type = old ? changed_type(r, old) : 0;
    if (type == old)
        return false;
    burin_at(r->m, ref)->type = type;
    return true;
}

bool burin_change_image_types(burin_module *m, burin_image_changer *change, const void *user)
{
    retyping r = {.m = m, .change = change, .user = user};
    bool changed = false;
    burin_for_declarations(ref, m)
        changed |= burin_op_of(m, ref) == BURIN_OP_VAR && retype(&r, ref);
    burin_for_functions(func, m) {
        bool has_new_params = false;
        burin_for_params(param, m, burin_body(m, func))
            has_new_params |= retype(&r, param);
        if (has_new_params)
            burin_update_signature(m, func);
        burin_for_body(ref, m, func)
            changed |= retype(&r, ref);
    }
    return changed;
}
