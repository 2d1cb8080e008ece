/* Finds copying that is spelt out. An array that is copied element by element is loaded and stored
 * once. A local that only ever holds a copy of fixed memory is not needed at all: its loads read
 * the original, which is also a fair value for any part that was never stored. */
#include "analysis/alias.h"
#include "analysis/locals.h"
#include "analysis/pointers.h"
#include "ir/debug_info.h"
#include "ir/ir.h"
#include "opt/passes.h"

enum { LONGEST_ARRAY = 256, STEPS_PER_ELEMENT = 8, MOST_ORIGIN_STEPS = 4096 };

static bool are_same_place(const burin_module *m, const burin_path *a, const burin_path *b)
{
    return burin_compare_paths(m, a, b) == BURIN_SAME_PLACE;
}

/* Takes a last index with this value off the path. */
static bool drop_index(const burin_module *m, burin_path *path, uint32_t wanted)
{
    uint32_t index = 0;
    return path->length - 1 < BURIN_LONGEST_PATH &&
           burin_known_index(m, path->indices[--path->length], &index) && index == wanted;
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
    burin_ref stores[LONGEST_ARRAY];
} array_copy;

/* Goes back from the last store, through code that does nothing else to memory, to the first load.
 */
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

/* Not in buffers, where a stray element would make the whole stray, and alignment would be lost. */
static bool join_elements(burin_module *m, burin_ref store)
{
    const burin_ref load = burin_arg(m, store, 1);
    if (burin_op_of(m, load) != BURIN_OP_LOAD ||
        burin_op_of(m, burin_arg(m, store, 0)) != BURIN_OP_DEREF)
        return false;
    array_copy copy;
    burin_find_path(m, burin_arg(m, store, 0), &copy.target);
    burin_find_path(m, burin_arg(m, load, 0), &copy.source);
    if (copy.target.length - 1 >= BURIN_LONGEST_PATH)
        return false;
    const burin_ref type = burin_type_along(m, &copy.target, copy.target.length - 1);
    copy.length = burin_op_of(m, type) == BURIN_OP_TYPE_ARRAY ? burin_member_count(m, type) : 0;
    if (copy.length < 2 || copy.length > LONGEST_ARRAY || !burin_is_plain_data(m, type) ||
        (copy.target.mode | copy.source.mode) & BURIN_BUFFER_MODES ||
        !drop_index(m, &copy.target, copy.length - 1) ||
        !drop_index(m, &copy.source, copy.length - 1) ||
        burin_type_along(m, &copy.source, copy.source.length) != type ||
        burin_compare_paths(m, &copy.target, &copy.source) != BURIN_DISJOINT ||
        burin_is_volatile(m, store) || burin_is_volatile(m, load) ||
        !find_elements(m, &copy, store))
        return false;
    burin_ref whole = burin_emit(m, store, BURIN_OP_LOAD, type,
                                 burin_emit_prefix(m, &copy.source, copy.source.length, store), 0);
    burin_emit(m, store, BURIN_OP_STORE, 0,
               burin_emit_prefix(m, &copy.target, copy.target.length, store), whole);
    for (uint32_t i = 0; i < copy.length; i++)
        burin_remove(m, copy.stores[i]);
    return true;
}

static bool add_index(burin_path *path, burin_ref index)
{
    if (path->length >= BURIN_LONGEST_PATH)
        return false;
    path->indices[path->length++] = index;
    return true;
}

/* Where in fixed memory the value is a copy of, layout aside. Recurses only into smaller types. */
static bool find_origin(burin_module *m, burin_ref value, burin_path *origin, uint32_t *steps)
{
    while (burin_op_of(m, value) == BURIN_OP_COPY_LOGICAL)
        value = burin_arg(m, value, 0);
    const burin_op op = burin_op_of(m, value);
    const uint32_t count = burin_arg_count(m, value);
    burin_ref whole = op == BURIN_OP_EXTRACT ? burin_arg(m, value, 0) : value;
    if (burin_op_of(m, whole) == BURIN_OP_LOAD) {
        burin_find_path(m, burin_arg(m, whole, 0), origin);
        for (uint32_t i = 1; whole != value && i < count; i++)
            if (!add_index(origin, burin_const_u32(m, burin_literal_arg(m, value, i))))
                return false;
        return origin->length <= BURIN_LONGEST_PATH && burin_loads_fixed_state(m, whole);
    }
    if (op != BURIN_OP_CONSTRUCT || !count ||
        count != burin_member_count(m, burin_type_of(m, value)))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        burin_path member;
        if (++*steps > MOST_ORIGIN_STEPS ||
            !find_origin(m, burin_arg(m, value, i), &member, steps) || !drop_index(m, &member, i) ||
            (i && !are_same_place(m, &member, origin)))
            return false;
        *origin = member;
    }
    return true;
}

static bool have_same_shape(const burin_module *m, burin_ref a, burin_ref b, uint32_t *steps)
{
    const burin_op op = burin_op_of(m, a);
    if (a == b || op != burin_op_of(m, b) ||
        (op != BURIN_OP_TYPE_ARRAY && op != BURIN_OP_TYPE_STRUCT))
        return a == b;
    const uint32_t count = burin_member_count(m, a);
    for (uint32_t i = 0;
         count == burin_member_count(m, b) && i < (op == BURIN_OP_TYPE_STRUCT ? count : 1); i++)
        if (++*steps > MOST_ORIGIN_STEPS ||
            !have_same_shape(m, burin_member_type(m, a, i), burin_member_type(m, b, i), steps))
            return false;
    return count && count == burin_member_count(m, b);
}

/* What the whole variable would be a copy of, going by this store. */
static bool find_original(burin_module *m, burin_ref store, burin_path *original)
{
    burin_path target;
    uint32_t steps = 0;
    burin_find_path(m, burin_arg(m, store, 0), &target);
    if (target.length > BURIN_LONGEST_PATH ||
        !find_origin(m, burin_arg(m, store, 1), original, &steps))
        return false;
    for (uint32_t i = target.length, index = 0; i-- > 0;)
        if (!burin_known_index(m, target.indices[i], &index) || !drop_index(m, original, index))
            return false;
    /* Any other index might not be in scope at the loads, or have changed by then. */
    for (uint32_t i = 0; i < original->length; i++)
        if (!burin_has_flag(m, original->indices[i], BURIN_GLOBAL))
            return false;
    return true;
}

static bool redirected(const burin_module *m, burin_ref load, burin_path *path)
{
    burin_path own;
    burin_find_path(m, burin_arg(m, load, 0), &own);
    for (uint32_t i = 0; i < own.length; i++)
        if (own.length > BURIN_LONGEST_PATH || !add_index(path, own.indices[i]))
            return false;
    /* Vulkan wants an index into push constants to be dynamically uniform. */
    for (uint32_t i = 0; path->mode == BURIN_MODE_PUSH && i < path->length; i++)
        if (!burin_has_flag(m, path->indices[i], BURIN_GLOBAL))
            return false;
    return burin_type_along(m, path, path->length) == burin_type_of(m, load);
}

static bool read_original(burin_module *m, const burin_local *local)
{
    burin_path original;
    burin_path path;
    uint32_t steps = 0;
    if (local->has_other_uses || burin_arg_count(m, local->var) || !local->stores.count ||
        !find_original(m, local->stores.items[0], &original) ||
        !have_same_shape(m, burin_pointee_of(m, local->var),
                         burin_type_along(m, &original, original.length), &steps))
        return false;
    /* An array of descriptors may be indexed only as the shader's capabilities and decorations say.
     */
    if (original.mode & BURIN_ROBUST_MODES && !original.length)
        return false;
    burin_for_items(i, local->stores)
        if (!find_original(m, local->stores.items[i], &path) ||
            !are_same_place(m, &path, &original))
            return false;
    burin_for_items(i, local->loads) {
        path = original;
        if (!redirected(m, local->loads.items[i], &path))
            return false;
    }
    burin_for_items(i, local->loads) {
        burin_ref load = local->loads.items[i];
        path = original;
        redirected(m, load, &path);
        burin_set_arg(m, load, 0, burin_emit_prefix(m, &path, path.length, load));
        burin_truncate(m, load, 1);
    }
    burin_for_items(i, local->stores)
        burin_remove(m, local->stores.items[i]);
    return true;
}

bool burin_forward_array_copies(burin_module *m)
{
    bool changed = false;
    burin_for_functions(func, m) {
        burin_locals locals = m->may_have_locals ? burin_list_locals(m, func) : (burin_locals){0};
        burin_for_items(i, locals)
            changed |= !burin_failed(m) && read_original(m, &locals.items[i]);
    }
    return changed;
}

bool burin_find_array_copies(burin_module *m)
{
    bool changed = burin_forward_array_copies(m);
    burin_for_functions(func, m)
        burin_for_body(ref, m, func)
            changed |= burin_op_of(m, ref) == BURIN_OP_STORE && join_elements(m, ref);
    return changed;
}
