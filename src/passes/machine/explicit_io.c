/* lower-explicit-io: one walk turns the pointers of chosen modes into decomposed addresses, and
 * their accesses into intrinsics. Variables and derefs stay in place until it is over, so that an
 * address can be packed where its pointer was defined. */
#include "analysis/alias.h"
#include "analysis/pointers.h"
#include "ir/calls.h"
#include "ir/validate.h"
#include "passes/machine/addresses.h"
#include "passes/machine/layout.h"
#include "passes/passes.h"

enum { CHOSEN = BURIN_MAX_NODES };

typedef struct lowering {
    burin_address_lowering a;
    BURIN_VECTOR(burin_decomposed_address) addresses;
    burin_side_table numbers; /* A pointer's position in `addresses`, from 1; or CHOSEN. */
    burin_refs dead;          /* The variables and derefs. */
    bool is_selective;        /* Only the variables that are marked CHOSEN. */
    uint32_t zeroed_start, zeroed_end;
    burin_ref func;
    const burin_ref *entries;
    burin_ref
        *initialized_in; /* By a global's ref, the latest function; NULL for one entry point. */
    bool changed;
} lowering;

static burin_decomposed_address *address_of(const lowering *l, burin_ref operand)
{
    const uint32_t number = burin_side_get(&l->numbers, operand);
    return number && number <= l->addresses.count ? &l->addresses.items[number - 1] : NULL;
}

static void remember(lowering *l, burin_ref pointer, const burin_decomposed_address *address)
{
    burin_module *m = l->a.m;
    if (burin_push(m->scratch, l->addresses, *address))
        burin_side_set(m, &l->numbers, pointer, l->addresses.count);
    l->changed = true;
}

/* A pointer that was chosen at run time may lead to whichever declaration asks for the most. */
static unsigned access_of_any(const burin_module *m, burin_memory memory)
{
    if (memory != BURIN_IN_STORAGE && memory != BURIN_IN_SHARED)
        return 0;
    return (burin_may_be_decorated(m, BURIN_DECORATION_COHERENT) ? BURIN_ACCESS_COHERENT : 0) |
           (burin_may_be_decorated(m, BURIN_DECORATION_VOLATILE) ? BURIN_ACCESS_VOLATILE : 0);
}

static burin_decomposed_address blank_address(const lowering *l, burin_ref type,
                                              burin_memory memory)
{
    const burin_module *m = l->a.m;
    const bool is_internal =
        memory == BURIN_IN_SHARED || memory == BURIN_IN_SCRATCH || memory == BURIN_IN_ANY;
    return (burin_decomposed_address){
        .pointer_type = type,
        .type = burin_arg(m, type, 1),
        .memory = memory,
        .format = l->a.formats[memory],
        .rule = is_internal ? l->a.escaped_rule[memory == BURIN_IN_SCRATCH] : BURIN_LAYOUT_DECLARED,
        .align = 1,
        .access = access_of_any(m, memory)};
}

/* For a pointer of this type, which is known only by its address. */
static void remember_address(lowering *l, burin_ref pointer, burin_ref type, burin_ref packed)
{
    burin_decomposed_address address = blank_address(l, type, burin_memory_of_type(&l->a, type));
    address.packed = packed;
    address.is_non_uniform = burin_has_flag(l->a.m, pointer, BURIN_NON_UNIFORM);
    remember(l, pointer, &address);
}

static burin_memory memory_of_variable(const lowering *l, burin_ref var)
{
    const burin_module *m = l->a.m;
    burin_memory memory = burin_memory_of_type(&l->a, burin_type_of(m, var));
    if (l->is_selective)
        memory = burin_side_get(&l->numbers, var) == CHOSEN ? BURIN_IN_SCRATCH : BURIN_MEMORY_COUNT;
    else if (burin_mode_of(m, var) == BURIN_MODE_STORAGE)
        memory = l->a.modes & BURIN_MODE_STORAGE ? BURIN_IN_STORAGE : BURIN_MEMORY_COUNT;
    return memory == BURIN_IN_SCRATCH && burin_is_decorated(m, var, BURIN_DECORATION_CONSTANT)
               ? BURIN_IN_CONSTANT
               : memory;
}

static void take_place(lowering *l, burin_ref var, burin_decomposed_address *address)
{
    burin_module *m = l->a.m;
    const burin_ref place = burin_place_of(m, var);
    const uint32_t rule = burin_index(m, place, BURIN_INDEX_LAYOUT);
    if (!place || rule > BURIN_LAYOUT_DECLARED) {
        burin_too_early(m, "lower-explicit-io", "explicit-layout");
        return;
    }
    address->rule = (burin_layout_rule)rule;
    address->constant = burin_index(m, place, BURIN_INDEX_OFFSET);
    if (address->memory != BURIN_IN_CONSTANT)
        l->a.escaped_rule[address->memory == BURIN_IN_SCRATCH] = address->rule;
    if (address->memory != BURIN_IN_SHARED || !burin_arg_count(m, var))
        return;
    const uint32_t end =
        address->constant +
        (uint32_t)burin_layout_of_type(&l->a.layouts, address->type, address->rule)->size;
    l->zeroed_start = address->constant < l->zeroed_start ? address->constant : l->zeroed_start;
    l->zeroed_end = end > l->zeroed_end ? end : l->zeroed_end;
}

/* False if it stays a variable. */
static bool take_variable(lowering *l, burin_ref var)
{
    burin_module *m = l->a.m;
    const burin_memory memory = memory_of_variable(l, var);
    if (memory == BURIN_MEMORY_COUNT)
        return false;
    burin_decomposed_address address = blank_address(l, burin_type_of(m, var), memory);
    address.align = BURIN_START_ALIGNMENT;
    address.access = burin_access_of_variable(m, var);
    address.is_open = memory > BURIN_IN_STORAGE;
    address.var = address.is_open ? 0 : var;
    if (memory > BURIN_IN_PUSH)
        take_place(l, var, &address);
    remember(l, var, &address);
    burin_push(m->scratch, l->dead, var);
    return true;
}

static void initialize(lowering *l, burin_builder *b, burin_ref var)
{
    const burin_decomposed_address *address = address_of(l, var);
    if (address && address->memory == BURIN_IN_SCRATCH && burin_arg_count(b->m, var))
        burin_store_to(&l->a, b, address, burin_lowered_constant(&l->a, burin_arg(b->m, var, 0)));
}

static bool has_calls(const burin_module *m, burin_ref func)
{
    burin_for_body(ref, m, func)
        if (burin_function_used_by(m, ref))
            return true;
    return false;
}

/* One of several entry points initialises only what it names, unless it calls something. */
static void initialize_globals(lowering *l, burin_builder *start, uint32_t globals)
{
    burin_module *m = l->a.m;
    if (!l->initialized_in || has_calls(m, l->func)) {
        for (uint32_t i = 0; i < globals; i++)
            initialize(l, start, l->dead.items[i]);
        return;
    }
    burin_for_insts(ref, m, start->before, 0)
        for (uint32_t i = 0; i < burin_arg_count(m, ref) && !burin_is(m, ref, BURIN_IS_DEBUG);
             i++) {
            const burin_ref var = burin_arg(m, ref, i);
            if (!burin_is_ref(var) || !burin_has_flag(m, var, BURIN_DECLARED) ||
                !address_of(l, var) || l->initialized_in[var] == l->func)
                continue;
            l->initialized_in[var] = l->func;
            initialize(l, start, var);
        }
}

/* Returns the lowered form of an operand. */
static burin_ref value_of(lowering *l, burin_ref operand)
{
    burin_module *m = l->a.m;
    burin_decomposed_address *address = address_of(l, operand);
    const bool is_global = burin_is_ref(operand) && burin_has_flag(m, operand, BURIN_GLOBAL);
    if (!address)
        return is_global && (burin_is(m, operand, BURIN_IS_CONSTANT | BURIN_IS_SPECIALIZABLE) ||
                             burin_is_undef(m, operand))
                   ? burin_lowered_constant(&l->a, operand)
                   : operand;
    if (address->packed)
        return address->packed;
    burin_builder b =
        is_global ? burin_builder_at_start(m, l->func) : burin_builder_before(m, operand);
    burin_decomposed_address opened = *address;
    burin_open_address(&b, &opened);
    const burin_ref packed = burin_pack_address(&b, &opened);
    address->packed = is_global ? 0 : packed;
    return packed;
}

/* False if the pointer is not lowered. The address is not open yet. */
static bool find_address(lowering *l, burin_ref pointer, burin_decomposed_address *found)
{
    const burin_module *m = l->a.m;
    const burin_decomposed_address *known = address_of(l, pointer);
    if (known) {
        *found = *known;
        return true;
    }
    if (!burin_is_ref(pointer) || !burin_has_flag(m, pointer, BURIN_INTERNED) ||
        !burin_is_pointer(m, pointer))
        return false;
    const burin_memory memory = burin_memory_of_type(&l->a, burin_type_of(m, pointer));
    if (memory == BURIN_MEMORY_COUNT)
        return false;
    *found = blank_address(l, burin_type_of(m, pointer), memory);
    found->packed = burin_lowered_constant(&l->a, pointer);
    return true;
}

/* Opens the address for an access whose memory operands start at `first`. */
static void prepare(burin_builder *b, burin_decomposed_address *address, burin_ref ref,
                    uint32_t first)
{
    const burin_module *m = b->m;
    const uint32_t mask = first < burin_arg_count(m, ref) ? burin_literal_arg(m, ref, first) : 0;
    burin_open_address(b, address);
    address->access |= mask & BURIN_MEMORY_ACCESS_VOLATILE ? BURIN_ACCESS_VOLATILE : 0;
    address->access |= mask & BURIN_MEMORY_ACCESS_NONTEMPORAL ? BURIN_ACCESS_NON_TEMPORAL : 0;
    address->access |=
        mask & BURIN_MEMORY_ACCESS_NON_PRIVATE_POINTER ? BURIN_ACCESS_NON_PRIVATE : 0;
    if (mask &
        (BURIN_MEMORY_ACCESS_MAKE_POINTER_AVAILABLE | BURIN_MEMORY_ACCESS_MAKE_POINTER_VISIBLE))
        address->access |= BURIN_ACCESS_COHERENT;
    const uint32_t align =
        mask & BURIN_MEMORY_ACCESS_ALIGNED ? burin_literal_arg(m, ref, first + 1) : 0;
    if (align > address->align && !(align & (align - 1)) && address->constant % align == 0)
        address->align = align;
}

static void finish(lowering *l, burin_builder *b, burin_ref ref, burin_ref value)
{
    burin_module *m = l->a.m;
    l->changed = true;
    if (!value) {
        burin_remove(m, ref);
        return;
    }
    const burin_ref type = burin_type_of(m, ref);
    const burin_memory memory = burin_memory_of_type(&l->a, type);
    if (memory != BURIN_MEMORY_COUNT) {
        /* It stays, since the same address may stand for pointers of other types. */
        remember_address(l, ref, type, value);
        burin_push(m->scratch, l->dead, ref);
        return;
    }
    /* A pointer's own address, taken as a number, must not be followed as that pointer. */
    if (address_of(l, value))
        value = burin_build(b, BURIN_OP_COPY, type, value);
    burin_set_flag(m, burin_has_flag(m, value, BURIN_GLOBAL) ? BURIN_POISON : value,
                   burin_at(m, ref)->flags & BURIN_RELAXED);
    burin_replace_with_name(m, ref, value);
}

static burin_ref array_length(lowering *l, burin_builder *b, burin_decomposed_address *address,
                              burin_ref ref)
{
    burin_module *m = b->m;
    const uint32_t member = burin_literal_arg(m, ref, burin_arg_count(m, ref) - 1);
    burin_open_address(b, address);
    if (!(address->buffer || address->bound) ||
        burin_op_of(m, burin_member_type(m, address->type, member)) !=
            BURIN_OP_TYPE_RUNTIME_ARRAY) {
        burin_fail_unsupported(
            m, "array_length needs a buffer's last member, and an address that knows its buffer");
        return BURIN_POISON;
    }
    burin_step_to_member(&l->a, address, member);
    const uint32_t stride =
        burin_layout_of_type(&l->a.layouts, address->type, address->rule)->stride;
    burin_ref size = address->bound;
    if (!size)
        size = burin_buffer_size(b, address->buffer);
    /* A null descriptor, or a short range, ends before the array starts. */
    const burin_ref start = burin_add_constant(b, address->offset, address->constant);
    const burin_ref end = burin_umax(b, size, start);
    const burin_ref bytes = burin_isub(b, end, start);
    return burin_build(b, BURIN_OP_UDIV, burin_type_of(m, ref), bytes,
                       burin_const_u32(m, stride + !stride));
}

static bool copy_memory(lowering *l, burin_builder *b, burin_ref ref)
{
    burin_module *m = b->m;
    burin_decomposed_address to;
    burin_decomposed_address from;
    const bool lowers_store = find_address(l, burin_arg(m, ref, 0), &to);
    const bool lowers_load = find_address(l, burin_arg(m, ref, 1), &from);
    if (!lowers_store && !lowers_load)
        return false;
    if (burin_arg_count(m, ref) > 2)
        return burin_too_early(m, "lower-explicit-io", "lower-copies");
    if (lowers_load)
        burin_open_address(b, &from);
    const burin_ref value =
        lowers_load ? burin_load_from(&l->a, b, &from) : burin_load(b, burin_arg(m, ref, 1));
    if (lowers_store) {
        burin_open_address(b, &to);
        burin_store_to(&l->a, b, &to, value);
    } else {
        burin_store(b, burin_arg(m, ref, 0), value);
    }
    finish(l, b, ref, 0);
    return true;
}

static bool is_deref(burin_op op)
{
    return burin_narrows_pointer(op) || op == BURIN_OP_PTR_ACCESS_CHAIN ||
           op == BURIN_OP_IN_BOUNDS_PTR_ACCESS_CHAIN || burin_is_untyped_deref(op);
}

/* False unless the instruction follows or accesses a lowered pointer. */
static bool lower_access(lowering *l, burin_builder *b, burin_ref ref)
{
    burin_module *m = b->m;
    const burin_op op = burin_op_of(m, ref);
    const bool names_type = burin_is_untyped_deref(op) || op == BURIN_OP_UNTYPED_ARRAY_LENGTH_KHR;
    burin_decomposed_address address;
    if (op == BURIN_OP_COPY_MEMORY)
        return copy_memory(l, b, ref);
    if (!burin_arg_count(m, ref) || !find_address(l, burin_arg(m, ref, names_type), &address))
        return false;
    address.type = names_type ? burin_arg(m, ref, 0) : address.type;
    if (is_deref(op)) {
        burin_follow_deref(&l->a, b, &address, ref);
        remember(l, ref, &address);
        burin_push(m->scratch, l->dead, ref);
    } else if (op == BURIN_OP_LOAD) {
        address.type = burin_type_of(m, ref);
        prepare(b, &address, ref, 1);
        finish(l, b, ref, burin_load_from(&l->a, b, &address));
    } else if (op == BURIN_OP_STORE) {
        address.type = address.type ? address.type : burin_type_of(m, burin_arg(m, ref, 1));
        prepare(b, &address, ref, 2);
        burin_store_to(&l->a, b, &address, value_of(l, burin_arg(m, ref, 1)));
        finish(l, b, ref, 0);
    } else if (op == BURIN_OP_ARRAY_LENGTH || op == BURIN_OP_UNTYPED_ARRAY_LENGTH_KHR) {
        finish(l, b, ref, array_length(l, b, &address, ref));
    } else if (burin_has_atomic_intrinsic(op)) {
        address.type = burin_type_of(m, op == BURIN_OP_ATOMIC_STORE ? burin_arg(m, ref, 3) : ref);
        burin_open_address(b, &address);
        finish(l, b, ref, burin_atomic_at(&l->a, b, &address, ref));
    } else {
        return false;
    }
    return true;
}

static burin_ref convert_address(burin_builder *b, burin_ref value, burin_ref type)
{
    burin_module *m = b->m;
    const burin_ref wide = burin_scalar_type(m, BURIN_CLASS_UINT, 64);
    if (burin_is_vector(burin_value_info(m, value)))
        value = burin_cast(b, wide, value);
    const burin_ref scalar = burin_is_vector(burin_info(m, type)) ? wide : type;
    if (burin_value_info(m, value).bits != burin_info(m, scalar).bits)
        value = burin_u2u(b, scalar, value);
    return burin_cast(b, type, value);
}

static burin_ref difference(lowering *l, burin_builder *b, burin_ref ref)
{
    burin_module *m = b->m;
    burin_decomposed_address sides[2] = {0};
    burin_ref places[2];
    for (uint32_t i = 0; i < 2; i++) {
        if (!find_address(l, burin_arg(m, ref, i), &sides[i]))
            return burin_fail_invalid(m, "ptr_diff needs two pointers of one type");
        burin_open_address(b, &sides[i]);
        places[i] = sides[i].base ? burin_flat_address(b, &sides[i], sides[i].constant)
                                  : burin_add_constant(b, sides[i].offset, sides[i].constant);
    }
    const uint32_t stride = burin_get_decoration(
        m, sides[0].pointer_type, BURIN_DECORATION_ARRAY_STRIDE,
        (uint32_t)burin_layout_of_type(&l->a.layouts, sides[0].type, sides[0].rule)->size);
    const burin_ref bytes = burin_isub(b, places[0], places[1]);
    const burin_ref count =
        burin_sdiv(b, bytes, burin_const(m, burin_type_of(m, bytes), stride + !stride));
    return burin_value_info(m, ref).bits == burin_value_info(m, count).bits
               ? burin_cast(b, burin_type_of(m, ref), count)
               : burin_s2s(b, burin_type_of(m, ref), count);
}

/* Lowers arithmetic on a lowered pointer, or a cast to one. Returns 0 for anything else. */
static burin_ref lower_arithmetic(lowering *l, burin_builder *b, burin_ref ref)
{
    burin_module *m = b->m;
    const burin_op op = burin_op_of(m, ref);
    burin_decomposed_address address;
    const bool takes = burin_arg_count(m, ref) && find_address(l, burin_arg(m, ref, 0), &address);
    if (takes && (op == BURIN_OP_PTR_EQUAL || op == BURIN_OP_PTR_NOT_EQUAL)) {
        const burin_ref first = value_of(l, burin_arg(m, ref, 0));
        const burin_ref components = burin_ieq(b, first, value_of(l, burin_arg(m, ref, 1)));
        const burin_ref are_equal = burin_reduce(b, BURIN_OP_AND, components);
        return op == BURIN_OP_PTR_EQUAL ? are_equal : burin_not(b, are_equal);
    }
    if (takes && op == BURIN_OP_PTR_DIFF)
        return difference(l, b, ref);
    const bool converts = op == BURIN_OP_CONVERT_PTR_TO_U || op == BURIN_OP_CONVERT_U_TO_PTR ||
                          op == BURIN_OP_PTR_CAST_TO_GENERIC || op == BURIN_OP_GENERIC_CAST_TO_PTR;
    if (!converts ||
        !(takes || burin_memory_of_type(&l->a, burin_type_of(m, ref)) != BURIN_MEMORY_COUNT))
        return 0;
    if (takes && op != BURIN_OP_CONVERT_PTR_TO_U &&
        (address.format != BURIN_GENERIC || l->a.formats[BURIN_IN_ANY] != BURIN_GENERIC))
        return burin_fail_unsupported(m, "%s needs the address format generic",
                                      burin_op_name(m, ref));
    return convert_address(b, value_of(l, burin_arg(m, ref, 0)),
                           burin_lowered_type(&l->a, burin_type_of(m, ref)));
}

/* A pass-through operation still wants a pointer. */
static burin_ref pointer_again(burin_builder *b, burin_decomposed_address address)
{
    burin_module *m = b->m;
    burin_open_address(b, &address);
    const burin_ref base = address.base     ? address.base
                           : address.buffer ? address.buffer
                                            : burin_const_u32(m, 0);
    const burin_ref offset = burin_add_constant(b, address.offset, address.constant);
    return burin_as_pointer(b, address.pointer_type, base, offset);
}

static bool only_moves_values(const burin_module *m, burin_ref ref)
{
    const burin_op op = burin_op_of(m, ref);
    return burin_only_moves_values(op) || op == BURIN_OP_BITCAST || burin_is_intrinsic(op);
}

static void retype(lowering *l, burin_ref ref)
{
    burin_module *m = l->a.m;
    if (!burin_is(m, ref, BURIN_HAS_TYPE) || burin_op_of(m, ref) == BURIN_OP_AS_POINTER)
        return;
    const burin_ref old = burin_type_of(m, ref);
    const burin_ref type = burin_lowered_type(&l->a, old);
    /* A storage buffer may be spelt as Uniform, and then goes by its own mode. */
    if (type == old || (burin_is_pointer(m, ref) && burin_mode_of(m, ref) == BURIN_MODE_STORAGE &&
                        !(l->a.modes & BURIN_MODE_STORAGE)))
        return;
    const burin_memory memory = burin_memory_of_type(&l->a, old);
    burin_at(m, ref)->type = type;
    l->changed = true;
    if (memory != BURIN_MEMORY_COUNT && burin_op_of(m, ref) != BURIN_OP_FUNC)
        remember_address(l, ref, old, ref);
}

static void lower_operands(lowering *l, burin_builder *b, burin_ref ref)
{
    burin_module *m = b->m;
    for (uint32_t i = 0; i < burin_arg_count(m, ref) && !burin_failed(m); i++) {
        const burin_ref operand = burin_arg(m, ref, i);
        const burin_decomposed_address *address = address_of(l, operand);
        if (address && burin_is(m, ref, BURIN_IS_DEBUG)) {
            burin_remove(m, ref);
            return;
        }
        burin_set_arg(m, ref, i,
                      address && !only_moves_values(m, ref) ? pointer_again(b, *address)
                                                            : value_of(l, operand));
    }
}

/* A fast path for the bulk of the code. */
static bool has_only_numbers(const burin_module *m, burin_ref ref)
{
    const burin_op op = burin_op_of(m, ref);
    return burin_is_arithmetic(op) ||
           (burin_category_of(op) == BURIN_CATEGORY_COMPOSITE &&
            burin_value_info(m, op == BURIN_OP_EXTRACT ? burin_arg(m, ref, 0) : ref).rows);
}

static void visit(lowering *l, burin_ref ref)
{
    burin_module *m = l->a.m;
    burin_resolve_args(m, ref);
    if (has_only_numbers(m, ref))
        return;
    burin_builder b = burin_builder_before(m, ref);
    if (burin_op_of(m, ref) == BURIN_OP_VAR && take_variable(l, ref)) {
        initialize(l, &b, ref);
        return;
    }

    if (lower_access(l, &b, ref))
        return;
    const burin_ref value = lower_arithmetic(l, &b, ref);
    if (value) {
        finish(l, &b, ref, value);
        return;
    }

    lower_operands(l, &b, ref);
    retype(l, ref);
    /* A reader cannot check the cast of a pointer, which has had no size until now. */
    if (burin_op_of(m, ref) == BURIN_OP_BITCAST)
        burin_check_types(m, ref);
}

static void lower_function(lowering *l, burin_ref func, uint32_t globals)
{
    burin_module *m = l->a.m;
    burin_builder start = burin_builder_at_start(m, func);
    const burin_ref first = start.before;
    l->func = func;
    burin_set_arg(m, func, 1, burin_lowered_type(&l->a, burin_arg(m, func, 1)));
    retype(l, func);
    burin_for_params(param, m, burin_body(m, func))
        visit(l, param);
    if (l->entries[func])
        initialize_globals(l, &start, globals);
    burin_for_insts(ref, m, first, 0)
        visit(l, ref);
}

static bool lower_module(lowering *l)
{
    burin_module *m = l->a.m;
    l->a.layouts = (burin_layout_cache){.m = m, .type_count = m->count};
    l->a.new_types = burin_arena_zeroed(m->scratch, m->count, sizeof *l->a.new_types);
    l->entries = burin_entry_points_by_function(m);
    if (!burin_single_entry_point(m, BURIN_ANY_MODEL))
        l->initialized_in = burin_arena_zeroed(m->scratch, m->count, sizeof *l->initialized_in);
    if (!l->entries)
        return false;
    l->zeroed_start = UINT32_MAX;
    burin_for_declared(var, m, BURIN_OP_VAR) {
        if (burin_failed(m) || take_variable(l, var))
            continue;

        lower_operands(l, &(burin_builder){.m = m}, var);
        retype(l, var);
    }
    const uint32_t globals = l->dead.count;
    burin_for_functions(func, m)
        lower_function(l, func, globals);
    burin_remove_all(m, &l->dead);
    if (l->zeroed_end)
        burin_zero_shared(l->a.c, l->zeroed_start, l->zeroed_end);
    return l->changed;
}

void burin_lower_variables(burin_pass_context *c, const burin_refs *vars)
{
    lowering l = {.a = {.c = c, .m = c->m}, .is_selective = true};
    burin_choose_default_formats(&l.a);
    burin_for_items(i, *vars)
        burin_side_set(c->m, &l.numbers, vars->items[i], CHOSEN);
    lower_module(&l);
}

bool burin_lower_explicit_io(burin_pass_context *c, const burin_lower_explicit_io_options *options)
{
    burin_module *m = c->m;
    const unsigned addressed =
        BURIN_BUFFER_MODES | BURIN_MODE_PUSH | BURIN_MODE_SHARED | BURIN_SCRATCH_MODES;
    const unsigned default_modes = burin_steps_done(m) & BURIN_DID_EXPLICIT_LAYOUT
                                       ? addressed
                                       : BURIN_BUFFER_MODES | BURIN_MODE_PUSH;
    lowering l = {
        .a = {.c = c,
              .m = m,
              .modes =
                  (options->modes == BURIN_OMITTED ? default_modes : options->modes) & addressed}};
    l.a.reads_rows = options->rows;
    if (!l.a.modes || !burin_choose_formats(&l.a, options->format) || !l.a.modes)
        return false;
    const bool has_layout = l.a.modes & BURIN_ROBUST_MODES && burin_declare_layout(c);
    const bool changed = lower_module(&l) || has_layout;
    const bool checks =
        (l.a.modes & BURIN_MODE_UNIFORM && l.a.formats[BURIN_IN_UNIFORM] == BURIN_BOUNDED) ||
        (l.a.modes & BURIN_MODE_STORAGE && l.a.formats[BURIN_IN_STORAGE] == BURIN_BOUNDED);
    const uint32_t steps = BURIN_DID_EXPLICIT_IO | (checks ? BURIN_DID_BOUNDS_CHECKS : 0);
    return burin_record_steps(m, steps, l.a.modes & addressed) || changed;
}
