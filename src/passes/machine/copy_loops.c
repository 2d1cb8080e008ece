/* make-copy-loops: machine level stores an aggregate one vector at a time, so storing a large array
 * many times would cost the product of the two. Past a budget, such a store becomes a loop that
 * copies from where the value is: the memory that it was loaded from, if nothing has been written
 * since, or else a local variable that is filled once, where the value is defined. */
#include "analysis/alias.h"
#include "analysis/pointers.h"
#include "analysis/type_layout.h"
#include "passes/machine/machine.h"
#include "passes/passes.h"

/* In scalars and vectors: what is always stored in line, and what all larger stores may add up to.
 */
enum { SMALL_COPY = 64, INLINE_BUDGET = 1024 };

enum {
    COPIED_MODES = BURIN_MODE_LOCAL | BURIN_MODE_PRIVATE | BURIN_MODE_SHARED | BURIN_MODE_PUSH |
                   BURIN_BUFFER_MODES
};

typedef struct copier {
    burin_module *m;
    burin_ref func;
    burin_layout_cache layouts;
    uint64_t spent;
    /* Grows at each write, and wherever control flow branches or meets. */
    uint32_t epoch;
    burin_side_table epochs; /* For a load. */
    burin_side_table homes;  /* For a value: the local variable that holds it. */
    burin_side_table owners; /* For such a variable: its function. */
    burin_side_table is_stored;
} copier;

static uint64_t count_leaves(copier *self, burin_ref type)
{
    return burin_layout_of_type(&self->layouts, type, BURIN_LAYOUT_SCALAR)->leaves;
}

static bool is_plain_access(const burin_module *m, burin_ref access)
{
    const burin_ref pointer = burin_arg(m, access, 0);
    return burin_pointee_of(m, pointer) && burin_mode_of(m, pointer) & COPIED_MODES &&
           !(burin_access_mask(m, access) & ~(uint32_t)BURIN_MEMORY_ACCESS_ALIGNED) &&
           !burin_is_volatile(m, access);
}

/* No loop can step through a struct, and nested structs can hold exponentially many members. */
static bool has_few_members(copier *self, burin_ref type, uint32_t *budget)
{
    const burin_module *m = self->m;
    if (!--*budget)
        return false;
    if (count_leaves(self, type) <= SMALL_COPY)
        return true;
    const bool is_struct = burin_op_of(m, type) == BURIN_OP_TYPE_STRUCT;
    for (uint32_t i = 0; i < (is_struct ? burin_member_count(m, type) : 1); i++)
        if (!has_few_members(self, burin_member_type(m, type, i), budget))
            return false;
    return true;
}

/* `from` is 0 to store zeros. The two types differ at most in their layouts. */
static void build_copy(copier *self, burin_builder *b, burin_ref to, burin_ref from)
{
    burin_module *m = b->m;
    if (burin_failed(m))
        return;
    const burin_ref type = burin_pointee_of(m, to);
    if (count_leaves(self, type) <= SMALL_COPY) {
        const burin_ref value = from ? burin_load(b, from) : burin_const_null(m, type);
        burin_store(b, to,
                    burin_type_of(m, value) == type ? value : burin_copy_logical(b, type, value));
    } else if (burin_op_of(m, type) == BURIN_OP_TYPE_STRUCT) {
        for (uint32_t i = 0; i < burin_member_count(m, type); i++) {
            const burin_ref member = burin_deref_member(b, to, i);
            build_copy(self, b, member, from ? burin_deref_member(b, from, i) : 0);
        }
    } else {
        const burin_ref loop = burin_begin_loop(b);
        const burin_ref i = burin_loop_param(b, loop, burin_u32(b, 0));
        burin_break_if(b, loop, burin_uge(b, i, burin_u32(b, burin_member_count(m, type))));
        const burin_ref element = burin_deref(b, to, i);
        build_copy(self, b, element, from ? burin_deref(b, from, i) : 0);
        burin_begin_continue(b);
        burin_end_loop(b, burin_iadd(b, i, burin_u32(b, 1)));
    }
}

static burin_ref make_home(copier *self, burin_ref value)
{
    burin_module *m = self->m;
    const bool is_global = burin_has_flag(m, value, BURIN_GLOBAL);
    const burin_ref type =
        burin_pointer_type(m, BURIN_STORAGE_CLASS_FUNCTION, burin_type_of(m, value));
    burin_builder b =
        is_global ? burin_builder_at_start(m, self->func) : burin_builder_after(m, value);
    const burin_ref home = burin_var(&b, type, is_global && !burin_is_undef(m, value) ? value : 0);
    if (burin_op_of(m, value) == BURIN_OP_LOAD && is_plain_access(m, value))
        build_copy(self, &b, home, burin_arg(m, value, 0));
    else if (!is_global)
        burin_store(&b, home, value);
    burin_side_set(m, &self->homes, value, home);
    burin_side_set(m, &self->owners, home, self->func);
    return home;
}

/* Two buffers may overlap in part, and then the order of a copy's steps would show. */
static bool can_copy_directly(const copier *self, burin_ref load, burin_ref to)
{
    const burin_module *m = self->m;
    if (burin_op_of(m, load) != BURIN_OP_LOAD || !is_plain_access(m, load))
        return false;
    return burin_loads_fixed_state(m, load) ||
           (burin_side_get(&self->epochs, load) == self->epoch &&
            burin_compare_pointers(m, burin_arg(m, load, 0), to) == BURIN_DISJOINT);
}

/* Returns true if the store became a loop. */
static bool convert(copier *self, burin_ref store)
{
    burin_module *m = self->m;
    const burin_ref to = burin_arg(m, store, 0);
    burin_ref value = burin_arg(m, store, 1);
    const burin_ref type = burin_type_of(m, value);
    if (!burin_is_aggregate(m, type) || !is_plain_access(m, store) ||
        burin_info(m, type).traits & (BURIN_HOLDS_HANDLE | BURIN_HOLDS_UNKNOWN_SIZE))
        return false;
    const uint64_t leaves = count_leaves(self, type);
    uint32_t budget = INLINE_BUDGET;
    if (leaves <= SMALL_COPY || (self->spent += leaves) <= INLINE_BUDGET ||
        !has_few_members(self, type, &budget))
        return false;
    while (burin_op_of(m, value) == BURIN_OP_COPY_LOGICAL)
        value = burin_arg(m, value, 0);
    burin_ref from = burin_side_get(&self->homes, value);
    from = burin_side_get(&self->owners, from) == self->func ? from : 0;
    if (!from && can_copy_directly(self, value, to)) {
        from = burin_arg(m, value, 0);
    } else if (!from && burin_op_of(m, value) != BURIN_OP_CONST_NULL) {
        /* A computed value must be stored in line once anyway. */
        const bool is_first = !burin_side_get(&self->is_stored, value);
        burin_side_set(m, &self->is_stored, value, true);
        if (is_first && burin_op_of(m, value) != BURIN_OP_LOAD)
            return false;
        from = make_home(self, value);
    }
    burin_builder b = burin_builder_before(m, store);
    build_copy(self, &b, to, from);
    burin_remove(m, store);
    return true;
}

bool burin_make_copy_loops(burin_pass_context *c)
{
    burin_module *m = c->m;
    copier self = {.m = m, .layouts = {.m = m, .type_count = m->count}};
    bool changed = false;
    burin_for_functions(func, m) {
        self.func = func;

        burin_for_body(ref, m, func) {
            const burin_op op = burin_op_of(m, ref);
            if (op == BURIN_OP_LOAD && burin_is_aggregate(m, burin_type_of(m, ref)))
                burin_side_set(m, &self.epochs, ref, self.epoch);
            changed |= op == BURIN_OP_STORE && convert(&self, ref);
            self.epoch += !burin_is(m, ref, BURIN_ELIMINABLE | BURIN_IS_DEBUG);
        }
    }
    return changed;
}
