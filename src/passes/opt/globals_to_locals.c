/* Moves a Private variable into the entry points that use it. Each runs once in an invocation, and
 * never beside another, so each can have a local of its own.
 *
 * A candidate's mark is its local in the function at hand, or CANDIDATE. Anything else has 0. */
#include "analysis/pointers.h"
#include "ir/calls.h"
#include "ir/debug_info.h"
#include "ir/ir.h"
#include "passes/opt/debug_calls.h"
#include "passes/opt/parts.h"

enum { CANDIDATE = BURIN_POISON };

static bool is_private(const burin_module *m, burin_ref ref)
{
    return burin_op_of(m, ref) == BURIN_OP_VAR &&
           burin_storage_of(m, ref) == BURIN_STORAGE_CLASS_PRIVATE;
}

static bool find_candidates(burin_module *m)
{
    bool found = false;
    burin_for_declarations(ref, m) {
        bool is_candidate = is_private(m, ref) && burin_is_temporary(m, ref) &&
                            burin_is_plain_data(m, burin_pointee_of(m, ref));
        burin_at(m, ref)->mark = is_candidate ? CANDIDATE : 0;
        found |= is_candidate;
    }
    return found;
}

/* Leaves a function's mark saying whether it runs just once. */
static void find_entry_functions(burin_module *m)
{
    burin_for_declarations(ref, m) {
        if (burin_op_of(m, ref) == BURIN_OP_ENTRY_POINT)
            burin_at(m, burin_arg(m, ref, BURIN_ENTRY_FUNCTION))->mark = true;
        else if (burin_is(m, ref, BURIN_HAS_TYPE) && !burin_is(m, ref, BURIN_IS_DEBUG))
            burin_for_args(arg, m, ref)
                if (is_private(m, *arg))
                    burin_at(m, *arg)->mark = 0;
    }
    if (burin_may_contain(m, BURIN_OP_CALL))
        burin_for_functions(func, m)
            burin_for_body(ref, m, func)
                burin_at(m, burin_function_used_by(m, ref))->mark = false;
}

/* Any other use could see the pointer's storage class change. */
static bool only_accesses(const burin_module *m, burin_ref ref, uint32_t index)
{
    burin_op op = burin_op_of(m, ref);
    return op == BURIN_OP_COPY_MEMORY ||
           (!index && (op == BURIN_OP_LOAD || op == BURIN_OP_STORE || burin_narrows_pointer(op)));
}

/* Lists in `aliases` the debug info that gives a candidate another name. */
static void rule_out(burin_module *m, burin_ref func, burin_refs *aliases)
{
    const bool runs_once = burin_at(m, func)->mark;
    burin_for_body(ref, m, func) {
        if (burin_is_arithmetic(burin_op_of(m, ref)))
            continue;
        burin_for_args(arg, m, ref) {
            if (runs_once && only_accesses(m, ref, (uint32_t)(arg - burin_args(m, ref))))
                continue;
            if (!burin_is_pointer(m, *arg) || !is_private(m, burin_root_of(m, *arg)))
                continue;
            if (burin_op_of(m, ref) == BURIN_OP_DEBUG)
                burin_push(m->scratch, *aliases, ref);
            else
                burin_at(m, burin_root_of(m, *arg))->mark = 0;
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
    burin_ref definition; /* In debug info, or 0. */
    const burin_ref *descriptions;
} entry;

static burin_ref local_for(burin_module *m, burin_ref global, const entry *owner)
{
    if (burin_at(m, global)->mark >= owner->first_local)
        return burin_at(m, global)->mark;
    burin_ref local = burin_duplicate(m, global);
    burin_at(m, local)->flags &= (uint16_t)~BURIN_GLOBAL;
    burin_at(m, local)->location = 0;
    make_local_pointer(m, local);
    burin_insert_before(m, local, burin_after_params(m, burin_body(m, owner->func)));
    if (owner->definition && owner->descriptions[global])
        burin_describe_as_local(m, owner->descriptions[global], local, owner->definition);
    return burin_at(m, global)->mark = local;
}

static void localise(burin_module *m, burin_ref func, const burin_ref *descriptions)
{
    const entry owner = {func, m->count, descriptions ? burin_debug_definition(m, func) : 0,
                         descriptions};
    burin_for_body(ref, m, func) {
        for (uint32_t i = 0; i < burin_arg_count(m, ref) && only_accesses(m, ref, i); i++) {
            burin_ref pointer = burin_arg(m, ref, i);
            if (burin_is_ref(pointer) && is_private(m, pointer) && burin_at(m, pointer)->mark)
                burin_set_arg(m, ref, i, local_for(m, pointer, &owner));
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
    if (!find_candidates(m))
        return false;
    find_entry_functions(m);
    burin_refs aliases = {0};
    burin_for_functions(func, m)
        rule_out(m, func, &aliases);
    burin_for_items(i, aliases)
        if (!i || aliases.items[i] != aliases.items[i - 1])
            burin_remove(m, aliases.items[i]);
    const burin_ref *descriptions = burin_index_debug_globals(m);
    burin_for_functions(func, m)
        if (burin_at(m, func)->mark)
            localise(m, func, descriptions);

    bool changed = false;
    burin_for_declarations(ref, m) {
        if (!is_private(m, ref) || burin_at(m, ref)->mark <= CANDIDATE)
            continue;
        burin_undeclare(m, ref);
        changed = true;
    }
    if (changed)
        burin_forget_undeclared(m);
    return changed || aliases.count;
}
