/* Redirects the accesses of an interface to the new places of their scalars. Each access is split
 * into scalars, and the forward walk later recombines what it can.
 *
 * Stores are delayed until their new vector is complete, or until anything but arithmetic comes
 * between them. A vector that is still incomplete then is stored component by component, since
 * another invocation may write the other components. */
#include "analysis/pointers.h"
#include "ir/builder.h"
#include "passes/link/interface.h"

/* The stores that are waiting to go into one variable. */
typedef struct pending {
    burin_ref values[BURIN_MAX_COMPONENTS];
    burin_ref vertex;
    burin_ref last; /* The old store that gave the latest of them, or 0 for none. */
} pending;

typedef struct rewriter {
    burin_interface *side;
    burin_module *m;
    burin_builder *b; /* It inserts before `access`. */
    pending *stores;  /* For each varying. */
    BURIN_VECTOR(uint32_t) waiting;
    burin_ref access, vertex; /* The access that is being rewritten. */
    uint32_t loaded_leaf;     /* The last vector or scalar that it has loaded, */
    burin_ref loaded;         /* and its value. */
} rewriter;

static void append_path(const burin_interface *side, burin_ref deref, uint32_t part)
{
    const uint32_t parent = burin_part_at(side, part)->parent;
    if (!parent)
        return;
    append_path(side, deref, parent);
    burin_append(side->m, deref,
                 burin_const_u32(side->m, part - burin_part_at(side, parent)->children));
}

burin_ref burin_part_pointer(burin_builder *b, const burin_interface *side, burin_ref var,
                             uint32_t part, burin_ref vertex)
{
    burin_module *m = side->m;
    if (burin_failed(m) || (!vertex && !burin_part_at(side, part)->parent))
        return var;
    burin_ref type =
        burin_pointer_type(m, burin_storage_of(m, var), burin_part_at(side, part)->type);
    burin_ref deref = burin_build(b, BURIN_OP_DEREF, type, var, vertex);
    append_path(side, deref, part);
    return deref;
}

/* Unlike burin_extract(), this folds nothing, so each scalar has an instruction of its deref. */
static burin_ref extract(const rewriter *r, burin_ref whole, uint32_t index)
{
    const burin_ref type = burin_member_type(r->m, burin_type_of(r->m, whole), index);
    return burin_build(r->b, BURIN_OP_EXTRACT, type, whole, burin_literal(r->m, index));
}

static burin_ref convert(const rewriter *r, burin_ref value, uint32_t scalar)
{
    return burin_cast(r->b, burin_part_at(r->side, scalar)->type, value);
}

static burin_ref fetch_leaf(rewriter *r, uint32_t scalar)
{
    burin_module *m = r->m;
    const uint32_t leaf = burin_leaf_of(r->side, scalar);
    if (leaf == r->loaded_leaf)
        return r->loaded;
    const burin_ref var = burin_varying_of(r->side, leaf)->var;
    const burin_ref pointer = burin_part_pointer(r->b, r->side, var, leaf, r->vertex);
    /* What is flat is the same everywhere, and may now be held as an integer. */
    const bool is_flat = burin_part_at(r->side, scalar)->qualifiers & BURIN_QUALIFIER_FLAT;
    const burin_op op = is_flat ? BURIN_OP_LOAD : burin_op_of(m, r->access);
    r->loaded_leaf = leaf;
    r->loaded = burin_build(r->b, op, burin_part_at(r->side, leaf)->type, pointer);
    if (op != BURIN_OP_LOAD)
        burin_append_from(m, r->loaded, r->access, 1);
    burin_set_flag(m, r->loaded, burin_at(m, var)->flags & BURIN_RELAXED);
    return r->loaded;
}

/* The deref of the uniform that stands for a scalar, or 0. */
static burin_ref uniform_of(const rewriter *r, uint32_t scalar)
{
    const burin_ref substitute = burin_part_at(r->side, scalar)->substitute;
    return burin_op_of(r->m, substitute) == BURIN_OP_DEREF ? substitute : 0;
}

/* Returns one of a deref's constant indices, counting from the last, which is 0. */
static uint32_t index_of(const burin_module *m, burin_ref deref, uint32_t levels)
{
    return burin_at(m, burin_arg(m, deref, burin_arg_count(m, deref) - 1 - levels))->bits.low;
}

/* The type of what holds the uniform, this many levels out; 0 for the whole block or beyond. */
static burin_ref type_around(const burin_module *m, burin_ref deref, uint32_t levels)
{
    burin_ref type = burin_pointee_of(m, burin_arg(m, deref, 0));
    if (levels + 1 >= burin_arg_count(m, deref))
        return 0;
    for (uint32_t i = burin_arg_count(m, deref) - 1; i-- > levels;)
        type = burin_member_type(m, type, index_of(m, deref, i));
    return type;
}

static bool share_path_prefix(const burin_module *m, burin_ref a, burin_ref b, uint32_t levels)
{
    if (!a || !b || burin_arg_count(m, a) != burin_arg_count(m, b))
        return false;
    for (uint32_t i = 0; i + levels < burin_arg_count(m, a); i++)
        if (burin_arg(m, a, i) != burin_arg(m, b, i))
            return false;
    return true;
}

static burin_ref load_uniform(const rewriter *r, burin_ref deref, uint32_t levels)
{
    burin_module *m = r->m;
    const burin_ref type = type_around(m, deref, levels);
    const burin_ref pointer_type = burin_pointer_type(m, burin_storage_of(m, deref), type);
    const burin_ref pointer = burin_duplicate(m, deref);
    burin_truncate(m, pointer, burin_arg_count(m, deref) - levels);
    burin_at(m, pointer)->type = pointer_type;
    burin_insert_before(m, pointer, r->access);
    return burin_load(r->b, pointer);
}

/* True if another component of this vector comes from the same uniform vector. */
static bool shares_uniform(const rewriter *r, burin_part vector, uint32_t scalar)
{
    const burin_ref deref = uniform_of(r, scalar);
    if (!deref || !burin_is_vector(burin_info(r->m, vector.type)) ||
        !burin_is_vector(burin_info(r->m, type_around(r->m, deref, 1))))
        return false;
    for (uint32_t other = vector.children; other < vector.children + vector.child_count; other++)
        if (share_path_prefix(r->m, deref, uniform_of(r, other), 1) &&
            !share_path_prefix(r->m, deref, uniform_of(r, other), 0))
            return true;
    return false;
}

/* If all of a matrix is one uniform matrix, the deref of a scalar of that; otherwise 0. */
static burin_ref find_uniform_matrix(const rewriter *r, burin_part matrix)
{
    const burin_module *m = r->m;
    if (!burin_info(m, matrix.type).columns)
        return 0;
    const burin_ref first = uniform_of(r, burin_part_at(r->side, matrix.children)->children);
    if (!first || type_around(m, first, 2) != matrix.type)
        return 0;
    for (uint32_t i = 0; i < matrix.child_count; i++) {
        const burin_part *column = burin_part_at(r->side, matrix.children + i);
        for (uint32_t j = 0; j < column->child_count; j++) {
            const burin_ref deref = uniform_of(r, column->children + j);
            if (!share_path_prefix(m, first, deref, 2) || index_of(m, deref, 1) != i ||
                index_of(m, deref, 0) != j)
                return 0;
        }
    }
    return first;
}

static burin_ref read_scalar(rewriter *r, uint32_t scalar)
{
    burin_module *m = r->m;
    const burin_part old = *burin_part_at(r->side, scalar);
    if (uniform_of(r, scalar))
        return load_uniform(r, old.substitute, 0);
    if (old.substitute)
        return old.substitute;
    if (!old.target)
        return old.is_read ? burin_const(m, old.type, 0) : burin_undef(m, old.type);
    burin_ref value = fetch_leaf(r, old.target);
    if (r->loaded_leaf != old.target)
        value = extract(r, value, old.target - burin_part_at(r->side, r->loaded_leaf)->children);
    return convert(r, value, scalar);
}

/* The forward walk merges the loads of one vector, and makes a shuffle of the extracts. */
static burin_ref read_uniform_component(const rewriter *r, uint32_t scalar)
{
    const burin_ref deref = uniform_of(r, scalar);
    return extract(r, load_uniform(r, deref, 1), index_of(r->m, deref, 0));
}

static burin_ref read_part(rewriter *r, uint32_t part)
{
    const burin_part old = *burin_part_at(r->side, part);
    if (!old.child_count)
        return read_scalar(r, part);
    const burin_ref matrix = find_uniform_matrix(r, old);
    if (matrix)
        return load_uniform(r, matrix, 2);
    burin_ref whole = burin_create(r->m, BURIN_OP_CONSTRUCT, old.type);
    for (uint32_t child = old.children; child < old.children + old.child_count; child++)
        burin_append(r->m, whole,
                     shares_uniform(r, old, child) ? read_uniform_component(r, child)
                                                   : read_part(r, child));
    burin_insert_before(r->m, whole, r->access);
    return whole;
}

static void flush(const rewriter *r, uint32_t varying)
{
    burin_module *m = r->m;
    const pending waiting = r->stores[varying];
    const burin_varying *target = &r->side->varyings.items[varying];
    const burin_part whole = *burin_part_at(r->side, target->first);
    if (!waiting.last)
        return;
    r->stores[varying] = (pending){0};

    burin_builder builder = burin_builder_before(m, waiting.last), *b = &builder;
    uint32_t present = 0;
    for (uint32_t i = 0; i < whole.child_count; i++)
        present += waiting.values[i] != 0;
    if (present < whole.child_count) {
        for (uint32_t i = 0; i < whole.child_count; i++)
            if (waiting.values[i])
                burin_store(
                    b,
                    burin_part_pointer(b, r->side, target->var, whole.children + i, waiting.vertex),
                    waiting.values[i]);
        return;
    }
    const burin_ref value = whole.child_count ? burin_build_array(b, BURIN_OP_CONSTRUCT, whole.type,
                                                                  waiting.values, whole.child_count)
                                              : waiting.values[0];
    burin_store(b, burin_part_pointer(b, r->side, target->var, target->first, waiting.vertex),
                value);
}

static void flush_all(rewriter *r)
{
    burin_for_items(i, r->waiting)
        flush(r, r->waiting.items[i]);
    r->waiting.count = 0;
}

static void write_part(rewriter *r, uint32_t part, burin_ref value)
{
    const burin_part old = *burin_part_at(r->side, part);
    for (uint32_t i = 0; i < old.child_count && !burin_failed(r->m); i++)
        if (burin_part_at(r->side, old.children + i)->target)
            write_part(r, old.children + i, extract(r, value, i));
    if (old.child_count || !old.target)
        return;

    const burin_part *target = burin_part_at(r->side, old.target);
    pending *waiting = &r->stores[target->varying];
    if (!waiting->last)
        burin_push(r->m->scratch, r->waiting, target->varying);
    else if (waiting->vertex != r->vertex)
        flush(r, target->varying);
    waiting->vertex = r->vertex;
    waiting->last = r->access;
    uint32_t index = target->parent ? old.target - target->parent - 1 : 0;
    waiting->values[index] = convert(r, value, old.target);
}

/* How many vertices the access covers, if it covers them all; otherwise 0. */
static uint32_t count_vertices(const rewriter *r, const burin_use *use)
{
    const burin_varying *varying = burin_varying_of(r->side, use->part);
    return varying->vertices && !use->vertex
               ? burin_member_count(r->m, burin_pointee_of(r->m, varying->var))
               : 0;
}

static void rewrite_store(rewriter *r, const burin_use *use)
{
    const burin_ref value = burin_arg(r->m, use->ref, 1);
    const uint32_t count = count_vertices(r, use);
    if (!count)
        write_part(r, use->part, value);
    for (uint32_t i = 0; i < count; i++) {
        r->vertex = burin_const_u32(r->m, i);
        write_part(r, use->part, extract(r, value, i));
    }
}

static void rewrite_load(rewriter *r, const burin_use *use)
{
    burin_module *m = r->m;
    const uint32_t count = count_vertices(r, use);
    burin_ref value = count ? burin_create(m, BURIN_OP_CONSTRUCT, burin_type_of(m, use->ref))
                            : read_part(r, use->part);
    for (uint32_t i = 0; i < count; i++) {
        r->vertex = burin_const_u32(m, i);
        r->loaded_leaf = 0;
        burin_append(m, value, read_part(r, use->part));
    }
    if (count)
        burin_insert_before(m, value, use->ref);
    burin_morph(m, use->ref, BURIN_OP_COPY);
    burin_append(m, use->ref, value);
}

static bool is_fetch(burin_op op)
{
    return op == BURIN_OP_LOAD || op == BURIN_OP_INTERPOLATE_AT_CENTROID ||
           op == BURIN_OP_INTERPOLATE_AT_SAMPLE || op == BURIN_OP_INTERPOLATE_AT_OFFSET;
}

static void rewrite_use(rewriter *r, burin_use *use)
{
    const burin_varying *varying = burin_varying_of(r->side, use->part);
    const burin_op op = burin_op_of(r->m, use->ref);
    r->access = use->ref;
    burin_move_builder(r->b, use->ref);
    r->vertex = use->vertex;
    r->loaded_leaf = 0;
    if (varying->action == BURIN_VARYING_KEPT)
        return;
    if (op == BURIN_OP_STORE && !varying->pin) {
        rewrite_store(r, use);
    } else if (is_fetch(op)) {
        flush_all(r);
        rewrite_load(r, use);
        use->ref = 0;
    }
}

static void remove_use(const rewriter *r, const burin_use *use)
{
    burin_module *m = r->m;
    const burin_op op = burin_op_of(m, use->ref);
    if (burin_varying_of(r->side, use->part)->action != BURIN_VARYING_REPLACED)
        return;
    if (op == BURIN_OP_VAR) {
        burin_undeclare(m, use->ref);
    } else if (op == BURIN_OP_STORE || op == BURIN_OP_DEBUG || burin_narrows_pointer(op)) {
        burin_remove(m, use->ref);
        /* Debug info may name two of them. */
        burin_morph(m, use->ref, BURIN_OP_NONE);
    }
}

bool burin_rewrite_interface(burin_interface *side)
{
    burin_module *m = side->m;
    bool has_work = false;
    burin_for_varyings(varying, side)
        has_work |= varying->action != BURIN_VARYING_KEPT;
    if (!has_work)
        return false;
    burin_builder b = {.m = m};
    rewriter r = {.side = side, .m = m, .b = &b};
    r.stores = burin_arena_zeroed(m->scratch, side->varyings.count, sizeof *r.stores);
    for (uint32_t i = 0; i < side->uses.count && !burin_failed(m); i++) {
        rewrite_use(&r, &side->uses.items[i]);
        if (i + 1 == side->uses.count ||
            side->uses.items[i + 1].store_group != side->uses.items[i].store_group)
            flush_all(&r);
    }
    for (uint32_t i = 0; i < side->uses.count && !burin_failed(m); i++)
        remove_use(&r, &side->uses.items[i]);
    burin_forget_undeclared(m);
    return true;
}
