/* Copy idiom recognition: an array that is copied element by element becomes one load and one
 * store. That is legal when the two arrays are disjoint and nothing else touches memory in between.
 * forward_copies.c runs first, and removes the copies that are not needed at all. */
#include "analysis/alias.h"
#include "analysis/pointers.h"
#include "ir/builder.h"
#include "ir/debug_info.h"
#include "ir/ir.h"
#include "passes/opt/parts.h"

enum { MAX_ARRAY_LENGTH = 256, STEPS_PER_ELEMENT = 8 };

static bool are_same_place(const burin_module *m, const burin_path *a, const burin_path *b)
{
    return burin_compare_paths(m, a, b) == BURIN_SAME_PLACE;
}

/* Removes the path's last index, and returns true if it was the constant `wanted`. */
static bool drop_index(const burin_module *m, burin_path *path, uint32_t wanted)
{
    return path->length - 1 < BURIN_MAX_PATH_LENGTH &&
           burin_is_index_of(m, path->indices[--path->length], wanted);
}

static bool is_element(const burin_module *m, burin_ref access, const burin_path *array,
                       uint32_t index)
{
    burin_path path;
    burin_find_path(m, burin_arg(m, access, 0), &path);
    return !burin_access_mask(m, access) && drop_index(m, &path, index) &&
           are_same_place(m, &path, array);
}

typedef struct array_copy {
    burin_path target, source;
    uint32_t length;
    burin_ref stores[MAX_ARRAY_LENGTH];
} array_copy;

/* Scans back from the last store to the first load. Returns true if every element is copied, and
 * nothing else touches memory. */
static bool find_elements(const burin_module *m, array_copy *copy, burin_ref ref)
{
    uint32_t missing = copy->length;
    uint32_t unseen_loads = 0;
    for (uint32_t steps = 0; steps < copy->length * STEPS_PER_ELEMENT && (missing || unseen_loads);
         steps++) {
        burin_ref value = burin_op_of(m, ref) == BURIN_OP_STORE ? burin_arg(m, ref, 1) : 0;
        if (missing && burin_op_of(m, value) == BURIN_OP_LOAD &&
            is_element(m, ref, &copy->target, missing - 1) &&
            is_element(m, value, &copy->source, missing - 1)) {
            copy->stores[--missing] = ref;
            unseen_loads++;
        } else if (burin_op_of(m, ref) == BURIN_OP_LOAD) {
            uint32_t i = missing;
            while (i < copy->length && burin_arg(m, copy->stores[i], 1) != ref)
                i++;
            if (i == copy->length)
                return false;
            unseen_loads--;
        } else if (!burin_is(m, ref, BURIN_REORDERABLE)) {
            return false;
        }
        ref = burin_prev_code(m, ref);
    }
    return !missing && !unseen_loads;
}

/* Buffers are excluded: one out-of-bounds element would put the whole access out of bounds, and
 * alignment would be lost. */
static bool merge_element_copies(burin_module *m, burin_ref store)
{
    const burin_ref load = burin_arg(m, store, 1);
    if (burin_op_of(m, load) != BURIN_OP_LOAD ||
        burin_op_of(m, burin_arg(m, store, 0)) != BURIN_OP_DEREF)
        return false;
    array_copy copy;
    burin_find_path(m, burin_arg(m, store, 0), &copy.target);
    burin_find_path(m, burin_arg(m, load, 0), &copy.source);
    if (copy.target.length - 1 >= BURIN_MAX_PATH_LENGTH)
        return false;
    const burin_ref type = burin_type_along(m, &copy.target, copy.target.length - 1);
    copy.length = burin_op_of(m, type) == BURIN_OP_TYPE_ARRAY ? burin_member_count(m, type) : 0;
    if (copy.length < 2 || copy.length > MAX_ARRAY_LENGTH || !burin_is_plain_data(m, type) ||
        (copy.target.mode | copy.source.mode) & BURIN_BUFFER_MODES ||
        !drop_index(m, &copy.target, copy.length - 1) ||
        !drop_index(m, &copy.source, copy.length - 1) ||
        burin_type_along(m, &copy.source, copy.source.length) != type ||
        burin_compare_paths(m, &copy.target, &copy.source) != BURIN_DISJOINT ||
        burin_is_volatile(m, store) || burin_is_volatile(m, load) ||
        !find_elements(m, &copy, store))
        return false;
    burin_builder builder = burin_builder_before(m, store), *b = &builder;
    const burin_ref whole = burin_load(b, burin_deref_path(b, &copy.source, copy.source.length));
    burin_store(b, burin_deref_path(b, &copy.target, copy.target.length), whole);
    for (uint32_t i = 0; i < copy.length; i++)
        burin_remove(m, copy.stores[i]);
    return true;
}

bool burin_find_array_copies(burin_pass_context *c, const burin_find_array_copies_options *options)
{
    burin_module *m = c->m;
    bool changed = burin_forward_array_copies(c);
    if (!options->join)
        return changed;
    burin_for_functions(func, m)
        burin_for_body(ref, m, func)
            changed |= burin_op_of(m, ref) == BURIN_OP_STORE && merge_element_copies(m, ref);
    return changed;
}
