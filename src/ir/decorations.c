/* Adds and looks up decorations. */
#include "ir/decorations.h"

#include "ir/build.h"
#include "ir/types.h"

burin_ref burin_start_decoration(burin_module *m, burin_op op, burin_ref decorations)
{
    burin_ref decoration = burin_create(m, op, 0);
    burin_append(m, decoration, decorations);
    return decoration;
}

burin_ref burin_finish_decoration(burin_module *m, burin_ref decoration)
{
    if (!burin_failed(m))
        burin_track_decoration(m, burin_decoration_kind(m, decoration));
    return burin_intern(m, decoration);
}

static burin_ref extend(burin_module *m, burin_ref decorations, uint32_t kind, burin_ref operand)
{
    const burin_ref decoration = burin_start_decoration(m, BURIN_OP_DECORATE, decorations);
    burin_append(m, decoration, burin_literal(m, kind));
    if (operand)
        burin_append(m, decoration, operand);
    return burin_finish_decoration(m, decoration);
}

burin_ref burin_with_decoration(burin_module *m, burin_ref decorations, uint32_t kind,
                                uint32_t value)
{
    return extend(m, decorations, kind, value == BURIN_NO_DECORATION ? 0 : burin_literal(m, value));
}

void burin_decorate(burin_module *m, burin_ref ref, uint32_t kind)
{
    const burin_ref decorations = extend(m, burin_at(m, ref)->decorations, kind, 0);
    burin_at(m, ref)->decorations = decorations;
}

void burin_decorate_with(burin_module *m, burin_ref ref, uint32_t kind, uint32_t value)
{
    const burin_ref literal = burin_literal(m, value);
    const burin_ref decorations = extend(m, burin_at(m, ref)->decorations, kind, literal);
    burin_at(m, ref)->decorations = decorations;
}

/* The newer float controls forbid NoContraction, and would let the module's default apply. */
void burin_make_exact(burin_module *m, burin_ref ref)
{
    burin_set_flag(m, ref, BURIN_EXACT);
    if (m->float_modes.has_defaults &&
        !burin_is_decorated(m, ref, BURIN_DECORATION_FP_FAST_MATH_MODE))
        burin_decorate_with(m, ref, BURIN_DECORATION_FP_FAST_MATH_MODE, 0);
}

burin_ref burin_find_decoration(const burin_module *m, burin_ref ref, uint32_t kind)
{
    burin_for_decorations(decoration, m, ref)
        if (burin_decoration_kind(m, decoration) == kind)
            return decoration;
    return 0;
}

bool burin_is_decorated_anywhere(const burin_module *m, burin_ref var, uint32_t kind)
{
    return burin_is_decorated(m, var, kind) ||
           burin_is_decorated(m, burin_without_arrays(m, burin_pointee_of(m, var)), kind);
}

burin_ref burin_find_member_decoration(const burin_module *m, burin_ref ref, uint32_t member,
                                       uint32_t kind)
{
    burin_for_decorations(decoration, m, ref) {
        if (burin_decoration_kind(m, decoration) != kind)
            continue;
        const bool is_of_member = burin_is_member_decoration(m, decoration);
        if (member == (is_of_member ? burin_literal_arg(m, decoration, 1) : BURIN_NO_MEMBER))
            return decoration;
    }
    return 0;
}

uint32_t burin_get_member_decoration(const burin_module *m, burin_ref ref, uint32_t member,
                                     uint32_t kind, uint32_t otherwise)
{
    const burin_ref decoration = burin_find_member_decoration(m, ref, member, kind);
    if (!decoration)
        return otherwise;
    const uint32_t position = member == BURIN_NO_MEMBER ? 2 : 3;
    return position < burin_arg_count(m, decoration) ? burin_literal_arg(m, decoration, position)
                                                     : 1;
}

uint32_t burin_built_in_of(const burin_module *m, burin_ref ref)
{
    return burin_get_decoration(m, ref, BURIN_DECORATION_BUILT_IN, BURIN_NO_DECORATION);
}

void burin_set_member_offset(burin_module *m, burin_ref type, uint32_t member, uint32_t offset)
{
    burin_ref decoration =
        burin_start_decoration(m, BURIN_OP_MEMBER_DECORATE, burin_at(m, type)->decorations);
    burin_append(m, decoration, burin_literal(m, member));
    burin_append(m, decoration, burin_literal(m, BURIN_DECORATION_OFFSET));
    burin_append(m, decoration, burin_literal(m, offset));
    decoration = burin_finish_decoration(m, decoration);
    burin_at(m, type)->decorations = decoration;
}
