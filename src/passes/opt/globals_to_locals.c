/* Global variable localization: turns a Private variable into a local of each entry point that uses
 * it. An entry point that nothing calls runs once in an invocation, and never together with
 * another, so each can have its own copy. */
#include "analysis/pointers.h"
#include "ir/calls.h"
#include "ir/debug_info.h"
#include "ir/ir.h"
#include "ir/side_table.h"
#include "passes/opt/debug_calls.h"
#include "passes/passes.h"

enum { CANDIDATE = BURIN_POISON };

typedef struct localizer {
    burin_module *m;
    /* For a variable that can move: its local in the latest function, or else CANDIDATE. */
    burin_side_table locals;
    burin_side_table runs_once; /* For a function: it is an entry point that nothing calls. */
} localizer;

static bool is_private(const burin_module *m, burin_ref ref)
{
    return burin_op_of(m, ref) == BURIN_OP_VAR &&
           burin_storage_of(m, ref) == BURIN_STORAGE_CLASS_PRIVATE;
}

static bool find_candidates(localizer *l)
{
    burin_module *m = l->m;
    bool found = false;
    burin_for_declarations(ref, m) {
        bool is_candidate = is_private(m, ref) && burin_is_temporary(m, ref) &&
                            burin_is_plain_data(m, burin_pointee_of(m, ref));
        if (is_candidate)
            burin_side_set(m, &l->locals, ref, CANDIDATE);
        found |= is_candidate;
    }
    return found;
}

/* Finds the functions that run just once, and rules out variables that a global value names. */
static void find_entry_functions(localizer *l)
{
    burin_module *m = l->m;
    uint32_t functions = 0;
    burin_for_declarations(ref, m) {
        functions += burin_op_of(m, ref) == BURIN_OP_FUNC;
        if (burin_op_of(m, ref) == BURIN_OP_ENTRY_POINT)
            burin_side_set(m, &l->runs_once, burin_entry_function(m, ref), true);
        else if (burin_is(m, ref, BURIN_HAS_TYPE) && !burin_is(m, ref, BURIN_IS_DEBUG))
            burin_for_args(arg, m, ref)
                if (is_private(m, *arg))
                    burin_side_set(m, &l->locals, *arg, 0);
    }
    if (functions > 1 && burin_may_contain(m, BURIN_OP_CALL))
        burin_for_functions(func, m)
            burin_for_body(ref, m, func)
                burin_side_set(m, &l->runs_once, burin_function_used_by(m, ref), false);
}

/* True if operand `index` is only accessed or indexed. Any other use could observe that the
 * pointer's storage class changes. */
static bool only_accesses(const burin_module *m, burin_ref ref, uint32_t index)
{
    burin_op op = burin_op_of(m, ref);
    return op == BURIN_OP_COPY_MEMORY ||
           (!index && (op == BURIN_OP_LOAD || op == BURIN_OP_STORE || burin_narrows_pointer(op)));
}

/* False for most instructions that can rule out no variable. */
static bool may_expose_pointer(const burin_module *m, burin_ref ref, bool runs_once)
{
    const burin_op op = burin_op_of(m, ref);
    if (BURIN_HAS_ALL_FAST_PATHS && runs_once &&
        (op == BURIN_OP_LOAD || op == BURIN_OP_DEREF || op == BURIN_OP_STORE))
        return op == BURIN_OP_STORE && burin_is_pointer(m, burin_arg(m, ref, 1));
    return !burin_takes_no_pointer(op);
}

/* Rules out the variables that this function cannot own. Adds to `aliases` the debug instructions
 * that name a Private variable. */
static void rule_out(localizer *l, burin_ref func, burin_refs *aliases)
{
    burin_module *m = l->m;
    const bool runs_once = burin_side_get(&l->runs_once, func);
    burin_for_body(ref, m, func) {
        if (!may_expose_pointer(m, ref, runs_once))
            continue;
        burin_for_args(arg, m, ref) {
            if (runs_once && only_accesses(m, ref, (uint32_t)(arg - burin_args(m, ref))))
                continue;
            if (!burin_is_pointer(m, *arg) || !is_private(m, burin_root_of(m, *arg)))
                continue;
            if (burin_op_of(m, ref) == BURIN_OP_DEBUG)
                burin_push(m->scratch, *aliases, ref);
            else
                burin_side_set(m, &l->locals, burin_root_of(m, *arg), 0);
        }
    }
}

static void make_local_pointer(burin_module *m, burin_ref pointer)
{
    burin_ref type =
        burin_pointer_type(m, BURIN_STORAGE_CLASS_FUNCTION, burin_pointee_of(m, pointer));
    burin_at(m, pointer)->type = type;
}

typedef struct entry {
    burin_ref func, first_local;
    burin_ref definition; /* Its DebugFunctionDefinition, or 0. */
    const burin_ref *descriptions;
} entry;

static burin_ref local_for(localizer *l, burin_ref global, const entry *owner)
{
    burin_module *m = l->m;
    if (burin_side_get(&l->locals, global) >= owner->first_local)
        return burin_side_get(&l->locals, global);
    burin_ref local = burin_duplicate(m, global);
    burin_at(m, local)->flags &= (uint16_t)~BURIN_GLOBAL;
    burin_at(m, local)->location = 0;
    make_local_pointer(m, local);
    burin_insert_before(m, local, burin_after_params(m, burin_body(m, owner->func)));
    if (owner->definition && owner->descriptions[global])
        burin_describe_as_local(m, owner->descriptions[global], local, owner->definition);
    burin_side_set(m, &l->locals, global, local);
    return local;
}

/* False for most instructions that use no variable which moves. */
static bool may_change(const localizer *l, burin_ref ref)
{
    const burin_op op = burin_op_of(l->m, ref);
    return burin_side_get(&l->locals, burin_arg(l->m, ref, 0)) || burin_narrows_pointer(op) ||
           op == BURIN_OP_COPY_MEMORY;
}

static void localize(localizer *l, burin_ref func, const burin_ref *descriptions)
{
    burin_module *m = l->m;
    const entry owner = {func, m->count, descriptions ? burin_debug_definition(m, func) : 0,
                         descriptions};
    burin_for_body(ref, m, func) {
        if (BURIN_HAS_ALL_FAST_PATHS && !may_change(l, ref))
            continue;
        for (uint32_t i = 0; i < burin_arg_count(m, ref) && only_accesses(m, ref, i); i++) {
            burin_ref pointer = burin_arg(m, ref, i);
            if (burin_side_get(&l->locals, pointer))
                burin_set_arg(m, ref, i, local_for(l, pointer, &owner));
        }
        if (!burin_failed(m) && burin_narrows_pointer(burin_op_of(m, ref)) &&
            burin_is_pointer_type(m, burin_type_of(m, ref)) &&
            burin_storage_of(m, ref) != burin_storage_of(m, burin_arg(m, ref, 0)))
            make_local_pointer(m, ref);
    }
}

bool burin_globals_to_locals(burin_pass_context *c)
{
    burin_module *m = c->m;
    localizer state = {.m = m}, *l = &state;
    if (!find_candidates(l))
        return false;
    find_entry_functions(l);
    burin_refs aliases = {0};
    burin_for_functions(func, m)
        rule_out(l, func, &aliases);
    burin_for_items(i, aliases)
        if (!i || aliases.items[i] != aliases.items[i - 1])
            burin_remove(m, aliases.items[i]);
    const burin_ref *descriptions = burin_index_debug_globals(m);
    burin_for_functions(func, m)
        if (burin_side_get(&l->runs_once, func))
            localize(l, func, descriptions);

    bool changed = false;
    burin_for_declarations(ref, m) {
        if (!is_private(m, ref) || burin_side_get(&l->locals, ref) <= CANDIDATE)
            continue;
        burin_undeclare(m, ref);
        changed = true;
    }
    if (changed)
        burin_forget_undeclared(m);
    return changed || aliases.count;
}
