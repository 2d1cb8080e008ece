#include "analysis/refusal.h"

#include "analysis/descriptors.h"
#include "ir/ir.h"
#include "ir/location.h"
#include "ir/shape.h"

/* A declaration has no line of its own, but the first instruction that uses it may. */
static burin_ref first_user(const burin_module *m, burin_ref global)
{
    burin_for_functions(func, m)
        burin_for_body(ref, m, func)
            burin_for_args(arg, m, ref)
                if (*arg == global && !burin_is(m, ref, BURIN_IS_DEBUG))
                    return ref;
    return global;
}

static const char *name_of(const burin_module *m, burin_ref ref)
{
    if (burin_op_of(m, ref) == BURIN_OP_ENTRY_POINT)
        return burin_text_of(m, burin_arg(m, ref, BURIN_ENTRY_NAME));
    if (burin_op_of(m, ref) == BURIN_OP_VAR) {
        const burin_enumerant *built_in = burin_find_enumerant(
            burin_enumeration_of(BURIN_KIND_BUILT_IN), burin_built_in_of(m, ref));
        return built_in ? built_in->name : burin_resource_name(m, ref);
    }
    return burin_at(m, ref)->name ? burin_text_of(m, burin_at(m, ref)->name) : "";
}

bool burin_refuse_to(burin_module *m, const char *verb, burin_ref ref, const char *why)
{
    if (burin_failed(m))
        return false;
    const bool is_global = burin_has_flag(m, ref, BURIN_GLOBAL);
    char place[BURIN_MAX_LOCATION_LENGTH];
    burin_format_location(m, is_global ? first_user(m, ref) : ref, place, sizeof place);
    const char *name = is_global ? name_of(m, ref) : "";
    if (*name)
        return burin_fail_unsupported(m, "%scannot %s %s '%.60s': %s", place, verb,
                                      burin_op_name(m, ref), name, why);
    return burin_fail_unsupported(m, "%scannot %s %s: %s", place, verb, burin_op_name(m, ref), why);
}
