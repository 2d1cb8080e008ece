#include "ir/decorations.h"

#include "ir/build.h"
#include "ir/types.h"

burin_ref burin_start_decoration(burin_module *m, burin_op op, burin_ref decorations)
{
    burin_ref note = burin_create(m, op, 0);
    burin_append(m, note, decorations);
    return note;
}

burin_ref burin_finish_decoration(burin_module *m, burin_ref note)
{
    uint32_t decoration = burin_failed(m) ? BURIN_NO_DECORATION : burin_decoration_kind(m, note);
    if (decoration < 64)
        m->decorations_seen |= UINT64_C(1) << decoration;
    return burin_intern(m, note);
}

static void add_decoration(burin_module *m, burin_ref ref, uint32_t decoration, burin_ref operand)
{
    burin_ref note = burin_start_decoration(m, BURIN_OP_DECORATE, burin_at(m, ref)->decorations);
    burin_append(m, note, burin_literal(m, decoration));
    if (operand)
        burin_append(m, note, operand);
    note = burin_finish_decoration(m, note);
    burin_at(m, ref)->decorations = note;
}

void burin_decorate(burin_module *m, burin_ref ref, uint32_t decoration)
{
    add_decoration(m, ref, decoration, 0);
}

void burin_decorate_with(burin_module *m, burin_ref ref, uint32_t decoration, uint32_t value)
{
    add_decoration(m, ref, decoration, burin_literal(m, value));
}

/* The newer float controls forbid NoContraction, and would let the module's default apply. */
void burin_make_exact(burin_module *m, burin_ref ref)
{
    burin_set_flag(m, ref, BURIN_EXACT);
    if (m->float_modes.has_defaults &&
        !burin_is_decorated(m, ref, BURIN_DECORATION_FP_FAST_MATH_MODE))
        burin_decorate_with(m, ref, BURIN_DECORATION_FP_FAST_MATH_MODE, 0);
}

burin_ref burin_find_decoration(const burin_module *m, burin_ref ref, uint32_t decoration)
{
    burin_for_decorations(note, m,
                          ref) if (burin_decoration_kind(m, note) == decoration) return note;
    return 0;
}

bool burin_is_decorated_anywhere(const burin_module *m, burin_ref var, uint32_t decoration)
{
    return burin_is_decorated(m, var, decoration) ||
           burin_is_decorated(m, burin_without_arrays(m, burin_pointee_of(m, var)), decoration);
}

uint32_t burin_built_in_of(const burin_module *m, burin_ref ref)
{
    burin_ref note = burin_find_decoration(m, ref, BURIN_DECORATION_BUILT_IN);
    return note && !burin_is_member_decoration(m, note) ? burin_literal_arg(m, note, 2)
                                                        : BURIN_NO_DECORATION;
}
