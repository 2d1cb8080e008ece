/* Shadows and replaces the built-ins that lower-clip works on. */
#include "passes/lower/clip.h"

#include "analysis/alias.h"
#include "analysis/pointers.h"
#include "ir/capabilities.h"
#include "ir/names.h"
#include "ir/rewrite.h"

typedef struct shadowing {
    burin_built_in_place place;
    burin_ref shadow;
} shadowing;

static burin_ref use_shadow(burin_builder *b, burin_ref inst, void *state)
{
    const shadowing *s = state;
    burin_module *m = b->m;
    const bool narrows = burin_narrows_pointer(burin_op_of(m, inst));
    for (uint32_t i = 0; i < burin_arg_count(m, inst) && !burin_is(m, inst, BURIN_IS_DEBUG); i++) {
        if (burin_arg(m, inst, i) != s->place.var)
            continue;
        if (s->place.member != BURIN_NO_MEMBER) {
            if (!narrows || burin_arg_count(m, inst) < 2)
                burin_fail_unsupported(m, "lower-clip cannot take a built-in out of a block that "
                                          "is used whole");
            if (burin_failed(m) || !burin_is_index_of(m, burin_arg(m, inst, 1), s->place.member))
                return 0;
            burin_ref *args = burin_args(m, inst);
            for (uint32_t k = 2; k < burin_arg_count(m, inst); k++)
                args[k - 1] = args[k];
            burin_truncate(m, inst, burin_arg_count(m, inst) - 1);
        }
        burin_set_arg(m, inst, i, s->shadow);
    }
    if (narrows && burin_root_of(m, inst) == s->shadow) {
        const burin_ref type =
            burin_pointer_type(m, BURIN_STORAGE_CLASS_PRIVATE, burin_pointee_of(m, inst));
        burin_at(m, inst)->type = type;
        return inst;
    }
    const burin_category category = burin_category_of(burin_op_of(m, inst));
    if (category != BURIN_CATEGORY_MEMORY && !burin_is(m, inst, BURIN_IS_DEBUG))
        burin_for_args(arg, m, inst)
            if (burin_root_of(m, *arg) == s->shadow)
                burin_fail_unsupported(m, "lower-clip cannot follow a built-in into '%s'",
                                       burin_op_name(m, inst));
    return 0;
}

burin_ref burin_shadow_built_in(burin_module *m, burin_built_in_place place)
{
    shadowing s = {place,
                   burin_create(m, BURIN_OP_VAR,
                                burin_pointer_type(m, BURIN_STORAGE_CLASS_PRIVATE, place.type))};
    burin_declare(m, s.shadow, burin_first_function(m));
    burin_for_entry_points(entry, m)
        if (burin_interface_has(m, entry, place.var))
            burin_add_to_interface(m, entry, s.shadow);
    burin_replace_each(m, use_shadow, &s, 0);
    return s.shadow;
}

void burin_declare_clip_distances(burin_module *m, burin_ref entry, uint32_t storage,
                                  uint32_t count, burin_built_in_place *place)
{
    place->type = burin_array_type(m, burin_float_type(m, 32, 1), burin_const_u32(m, count));
    burin_require_capability(m, BURIN_CAPABILITY_CLIP_DISTANCE);
    if (!place->var) {
        *place = burin_add_built_in(m, entry, storage, BURIN_BUILT_IN_CLIP_DISTANCE, place->type);
        return;
    }
    burin_ref type = place->type;
    if (place->member != BURIN_NO_MEMBER) {
        type = burin_duplicate(m, burin_pointee_of(m, place->var));
        burin_set_arg(m, type, place->member, place->type);
        type = burin_finish_type(m, type);
    }
    type = burin_pointer_type(m, storage, type);
    burin_at(m, place->var)->type = type;
    burin_truncate(m, place->var, 0);
}

void burin_drop_clip_distances(burin_module *m, burin_built_in_place place)
{
    if (place.var && place.member == BURIN_NO_MEMBER) {
        burin_undeclare(m, place.var);
        burin_forget_undeclared(m);
    }
    /* A stage may still read those of the stage before. */
    burin_for_entry_points(entry, m)
        if (burin_entry_model(m, entry) != BURIN_EXECUTION_MODEL_VERTEX &&
            burin_entry_model(m, entry) != BURIN_EXECUTION_MODEL_FRAGMENT)
            return;
    const burin_ref capability = burin_find_capability(m, BURIN_CAPABILITY_CLIP_DISTANCE);
    if (capability && burin_single_entry_point(m, BURIN_ANY_MODEL))
        burin_undeclare(m, capability);
}

/* No less than the number of locations that it takes. */
static uint64_t locations_of(const burin_module *m, burin_ref type, uint32_t *budget)
{
    const burin_type_info info = burin_info(m, type);
    if (info.rows)
        return (uint64_t)(info.columns ? info.columns : 1U) *
               (info.bits == 64 && info.rows > 2 ? 2U : 1U);
    if (!*budget)
        return UINT16_MAX;
    --*budget;
    uint64_t sum = 0;
    if (burin_op_of(m, type) == BURIN_OP_TYPE_ARRAY)
        sum = burin_member_count(m, type) * locations_of(m, burin_arg(m, type, 0), budget);
    for (uint32_t i = 0;
         burin_op_of(m, type) == BURIN_OP_TYPE_STRUCT && i < burin_arg_count(m, type); i++)
        sum += locations_of(m, burin_arg(m, type, i), budget);
    return sum && sum < UINT16_MAX ? sum : UINT16_MAX;
}

static bool overlaps(const burin_module *m, burin_ref var, uint32_t first, uint64_t end)
{
    uint32_t budget = UINT16_MAX;
    const burin_ref type = burin_pointee_of(m, var);
    const uint64_t own = burin_get_decoration(m, var, BURIN_DECORATION_LOCATION, UINT32_MAX);
    if (own < end && own + locations_of(m, type, &budget) > first)
        return true;
    for (uint32_t i = 0;
         burin_op_of(m, type) == BURIN_OP_TYPE_STRUCT && i < burin_arg_count(m, type); i++) {
        const uint64_t start =
            burin_get_member_decoration(m, type, i, BURIN_DECORATION_LOCATION, UINT32_MAX);
        if (start < end && start + locations_of(m, burin_arg(m, type, i), &budget) > first)
            return true;
    }
    return false;
}

burin_ref burin_variable_at_locations(const burin_module *m, burin_ref entry, uint32_t storage,
                                      uint32_t first, uint32_t count)
{
    burin_for_args(var, m, entry)
        if (burin_op_of(m, *var) == BURIN_OP_VAR && burin_storage_of(m, *var) == storage &&
            overlaps(m, *var, first, (uint64_t)first + count))
            return *var;
    return 0;
}

bool burin_add_clip_varyings(burin_module *m, burin_ref entry, uint32_t storage, uint32_t location,
                             uint32_t count, burin_ref varyings[2])
{
    const uint32_t vectors = (count + 3) / 4;
    const burin_ref other = burin_variable_at_locations(m, entry, storage, location, vectors);
    if (other)
        return burin_report_failure(m->report, BURIN_ERROR_INVALID_ARGUMENT,
                                    "lower-clip needs %u free locations from %lu, but '%.60s' "
                                    "is there",
                                    (unsigned)vectors, (unsigned long)location,
                                    burin_name_of(m, other));
    for (uint32_t i = 0; i < vectors; i++) {
        varyings[i] = burin_add_global_variable(m, entry, storage, burin_float_type(m, 32, 4));
        burin_decorate_with(m, varyings[i], BURIN_DECORATION_LOCATION, location + i);
    }
    return !burin_failed(m);
}
