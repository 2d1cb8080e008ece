/* Store-to-load forwarding and redundant load elimination: gives a load the value that was last
 * stored or loaded there, as a whole or component by component. */
#include "analysis/pointers.h"
#include "ir/builder.h"
#include "passes/opt/simplify/memory_log.h"

static bool can_trust(const burin_lookback *look)
{
    const burin_module *m = look->w->m;
    const burin_ref value = look->found.value;
    /* A relaxed load may have lost bits that this one must have. */
    if (!value || !look->found.store)
        return value && (!burin_has_flag(m, value, BURIN_RELAXED) ||
                         burin_has_flag(m, look->ref, BURIN_RELAXED));
    /* A helper invocation's stores to buffers have no effect, nor do out-of-bounds stores with
     * robust access. */
    const unsigned lossy =
        look->w->robust_modes |
        (burin_may_be_stage(m, BURIN_EXECUTION_MODEL_FRAGMENT) ? BURIN_BUFFER_MODES : 0);
    return !(look->path.mode & lossy) && !burin_is_only_for_storing(m, value);
}

static burin_ref extract_member(const burin_lookback *look)
{
    burin_module *m = look->w->m;
    const burin_path *path = &look->path;
    uint32_t indices[BURIN_MAX_PATH_LENGTH];
    burin_ref type = burin_type_of(m, look->found.value);
    /* With robust access, an aggregate may be out of bounds while its member is not. A vector is
     * exempt: its components may be treated as out of bounds with it. */
    if (!burin_is_plain_data(m, type) ||
        (path->mode & look->w->robust_modes && !burin_is_vector(burin_info(m, type))))
        return 0;
    for (uint32_t i = look->found_path.length; i < path->length; i++) {
        if (!burin_known_index(m, path->indices[i], &indices[i]) ||
            indices[i] >= burin_member_count(m, type))
            return 0;
        type = burin_member_type(m, type, indices[i]);
    }
    burin_builder builder = burin_builder_before(m, look->ref), *b = &builder;
    const burin_ref part = burin_build(b, BURIN_OP_EXTRACT, type, look->found.value);
    burin_set_flag(m, part, burin_at(m, look->ref)->flags & BURIN_RELAXED);
    for (uint32_t i = look->found_path.length; i < path->length; i++)
        burin_append(m, part, burin_literal(m, indices[i]));
    return burin_simplify_value(look->w, part);
}

burin_ref burin_recall_value(burin_lookback *look)
{
    burin_module *m = look->w->m;
    burin_ref components[BURIN_MAX_COMPONENTS] = {0};
    uint32_t known = 0;
    while (burin_look_back(look)) {
        uint32_t component = 0;
        bool is_component = look->overlap == BURIN_INSIDE &&
                            look->found_path.length == look->path.length + 1 &&
                            burin_ends_in_component(m, &look->found_path, &component);
        if (is_component && components[component])
            continue;
        burin_ref whole = 0;
        if (can_trust(look) && look->overlap == BURIN_SAME_PLACE)
            whole = look->found.value;
        else if (can_trust(look) && look->overlap == BURIN_CONTAINS)
            whole = extract_member(look);
        if (whole)
            return burin_insert_components(look->w, look->ref, whole, components);
        if (!look->found.store)
            continue;
        if (!is_component || !can_trust(look))
            return 0;
        components[component] = look->found.value;
        if (++known == burin_value_info(m, look->ref).rows)
            return burin_insert_components(look->w, look->ref,
                                           burin_undef(m, burin_type_of(m, look->ref)), components);
    }
    return 0;
}
