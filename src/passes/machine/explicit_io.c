/* lower-explicit-io: one walk turns the pointers of chosen modes into spots, and their accesses
 * into intrinsics. Variables and derefs stay in place until it is over, so that an address can be
 * packed where its pointer was defined.
 *
 * A mark is the number of the pointer's spot, from 1, or 0 for anything else. */
#include "analysis/alias.h"
#include "analysis/pointers.h"
#include "ir/calls.h"
#include "passes/link/entry.h"
#include "passes/machine/addresses.h"
#include "passes/machine/layout.h"
#include "passes/passes.h"

/* What a buffer, the push constants and each other kind of memory are taken to start at. */
enum { START_ALIGNMENT = 16, CHOSEN = BURIN_MAX_NODES };

typedef struct lowering {
    burin_addresser a;
    BURIN_VECTOR(burin_decomposed_address) spots;
    burin_refs spent;  /* The variables and derefs. */
    bool is_selective; /* Only the variables that are marked CHOSEN. */
    uint32_t zeroed_start, zeroed_end;
    burin_ref func;
    const burin_ref *entries;
    burin_ref
        *initialised_in; /* By a global's ref, the latest function; NULL for one entry point. */
    bool changed;
} lowering;

static burin_decomposed_address *spot_of(const lowering *l, burin_ref operand)
{
    const burin_module *m = l->a.m;
    const bool may_have = burin_is_ref(operand) && (!burin_has_flag(m, operand, BURIN_GLOBAL) ||
                                                    burin_op_of(m, operand) == BURIN_OP_VAR);
    const uint32_t number = may_have ? burin_at(m, operand)->mark : 0;
    return number && number <= l->spots.count ? &l->spots.items[number - 1] : NULL;
}

static void remember(lowering *l, burin_ref pointer, const burin_decomposed_address *spot)
{
    burin_module *m = l->a.m;
    burin_at(m, pointer)->mark = burin_push(m->scratch, l->spots, *spot) ? l->spots.count : 0;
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

static burin_decomposed_address blank_spot(const lowering *l, burin_ref type, burin_memory memory)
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
static void remember_address(lowering *l, burin_ref pointer, burin_ref type, burin_ref address)
{
    burin_decomposed_address spot = blank_spot(l, type, burin_memory_of_type(&l->a, type));
    spot.packed = address;
    spot.is_non_uniform = burin_has_flag(l->a.m, pointer, BURIN_NON_UNIFORM);
    remember(l, pointer, &spot);
}

static burin_memory memory_of_variable(const lowering *l, burin_ref var)
{
    const burin_module *m = l->a.m;
    burin_memory memory = burin_memory_of_type(&l->a, burin_type_of(m, var));
    if (l->is_selective)
        memory = burin_at(m, var)->mark == CHOSEN ? BURIN_IN_SCRATCH : BURIN_MEMORY_COUNT;
    else if (burin_mode_of(m, var) == BURIN_MODE_STORAGE)
        memory = l->a.modes & BURIN_MODE_STORAGE ? BURIN_IN_STORAGE : BURIN_MEMORY_COUNT;
    return memory == BURIN_IN_SCRATCH && burin_is_decorated(m, var, BURIN_DECORATION_CONSTANT)
               ? BURIN_IN_CONSTANT
               : memory;
}

static void take_place(lowering *l, burin_ref var, burin_decomposed_address *spot)
{
    burin_module *m = l->a.m;
    const burin_ref place = burin_place_of(m, var);
    const uint32_t rule = burin_index(m, place, BURIN_INDEX_LAYOUT);
    if (!place || rule > BURIN_LAYOUT_DECLARED) {
        burin_too_early(m, "lower-explicit-io", "explicit-layout");
        return;
    }
    spot->rule = (burin_layout_rule)rule;
    spot->constant = burin_index(m, place, BURIN_INDEX_OFFSET);
    if (spot->memory != BURIN_IN_CONSTANT)
        l->a.escaped_rule[spot->memory == BURIN_IN_SCRATCH] = spot->rule;
    if (spot->memory != BURIN_IN_SHARED || !burin_arg_count(m, var))
        return;
    const uint32_t end =
        spot->constant + (uint32_t)burin_layout_of_type(&l->a.ruler, spot->type, spot->rule)->size;
    l->zeroed_start = spot->constant < l->zeroed_start ? spot->constant : l->zeroed_start;
    l->zeroed_end = end > l->zeroed_end ? end : l->zeroed_end;
}

/* False if it stays a variable. */
static bool take_variable(lowering *l, burin_ref var)
{
    burin_module *m = l->a.m;
    const burin_memory memory = memory_of_variable(l, var);
    if (memory == BURIN_MEMORY_COUNT)
        return false;
    burin_decomposed_address spot = blank_spot(l, burin_type_of(m, var), memory);
    spot.align = START_ALIGNMENT;
    spot.access = burin_access_of_variable(m, var);
    spot.is_open = memory > BURIN_IN_STORAGE;
    spot.var = spot.is_open ? 0 : var;
    if (memory > BURIN_IN_PUSH)
        take_place(l, var, &spot);
    remember(l, var, &spot);
    burin_push(m->scratch, l->spent, var);
    return true;
}

static void initialise(lowering *l, const burin_site *s, burin_ref var)
{
    const burin_decomposed_address *spot = spot_of(l, var);
    if (spot && spot->memory == BURIN_IN_SCRATCH && burin_arg_count(s->m, var))
        burin_store_to(&l->a, s, spot, burin_lowered_constant(&l->a, burin_arg(s->m, var, 0)));
}

static bool has_calls(const burin_module *m, burin_ref func)
{
    burin_for_body(ref, m, func)
        if (burin_function_used_by(m, ref))
            return true;
    return false;
}

/* One of several entry points initialises only what it names, unless it calls something. */
static void initialise_globals(lowering *l, const burin_site *start, uint32_t globals)
{
    burin_module *m = l->a.m;
    if (!l->initialised_in || has_calls(m, l->func)) {
        for (uint32_t i = 0; i < globals; i++)
            initialise(l, start, l->spent.items[i]);
        return;
    }
    burin_for_insts(ref, m, start->before, 0)
        for (uint32_t i = 0; i < burin_arg_count(m, ref) && !burin_is(m, ref, BURIN_IS_DEBUG);
             i++) {
            const burin_ref var = burin_arg(m, ref, i);
            if (!burin_is_ref(var) || !burin_has_flag(m, var, BURIN_DECLARED) || !spot_of(l, var) ||
                l->initialised_in[var] == l->func)
                continue;
            l->initialised_in[var] = l->func;
            initialise(l, start, var);
        }
}

/* What stands for an operand from now on. */
static burin_ref value_of(lowering *l, burin_ref operand)
{
    burin_module *m = l->a.m;
    burin_decomposed_address *spot = spot_of(l, operand);
    const bool is_global = burin_is_ref(operand) && burin_has_flag(m, operand, BURIN_GLOBAL);
    if (!spot)
        return is_global && (burin_is(m, operand, BURIN_IS_CONSTANT | BURIN_IS_SPECIALIZABLE) ||
                             burin_is_undef(m, operand))
                   ? burin_lowered_constant(&l->a, operand)
                   : operand;
    if (spot->packed)
        return spot->packed;
    const burin_site s =
        is_global ? burin_site_at_start(m, l->func) : burin_site_before(m, operand);
    burin_decomposed_address opened = *spot;
    burin_open_spot(&s, &opened);
    const burin_ref packed = burin_pack_spot(&s, &opened);
    spot->packed = is_global ? 0 : packed;
    return packed;
}

/* False if the pointer is not lowered. The spot is not open yet. */
static bool find_spot(lowering *l, burin_ref pointer, burin_decomposed_address *found)
{
    const burin_module *m = l->a.m;
    const burin_decomposed_address *known = spot_of(l, pointer);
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
    *found = blank_spot(l, burin_type_of(m, pointer), memory);
    found->packed = burin_lowered_constant(&l->a, pointer);
    return true;
}

/* Opens the spot for an access whose memory operands start at `first`. */
static void prepare(const burin_site *s, burin_decomposed_address *spot, burin_ref ref,
                    uint32_t first)
{
    const burin_module *m = s->m;
    const uint32_t mask = first < burin_arg_count(m, ref) ? burin_literal_arg(m, ref, first) : 0;
    burin_open_spot(s, spot);
    spot->access |= mask & BURIN_MEMORY_ACCESS_VOLATILE ? BURIN_ACCESS_VOLATILE : 0;
    spot->access |= mask & BURIN_MEMORY_ACCESS_NONTEMPORAL ? BURIN_ACCESS_NON_TEMPORAL : 0;
    spot->access |= mask & BURIN_MEMORY_ACCESS_NON_PRIVATE_POINTER ? BURIN_ACCESS_NON_PRIVATE : 0;
    if (mask &
        (BURIN_MEMORY_ACCESS_MAKE_POINTER_AVAILABLE | BURIN_MEMORY_ACCESS_MAKE_POINTER_VISIBLE))
        spot->access |= BURIN_ACCESS_COHERENT;
    const uint32_t align =
        mask & BURIN_MEMORY_ACCESS_ALIGNED ? burin_literal_arg(m, ref, first + 1) : 0;
    if (align > spot->align && !(align & (align - 1)) && spot->constant % align == 0)
        spot->align = align;
}

static void finish(lowering *l, burin_ref ref, burin_ref value)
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
        burin_push(m->scratch, l->spent, ref);
        return;
    }
    /* A pointer's own address, taken as a number, must not be followed as that pointer. */
    if (spot_of(l, value))
        value = burin_emit(m, ref, BURIN_OP_COPY, type, value, 0);
    burin_set_flag(m, burin_has_flag(m, value, BURIN_GLOBAL) ? BURIN_POISON : value,
                   burin_at(m, ref)->flags & BURIN_RELAXED);
    burin_replace_keeping_name(m, ref, value);
}

static burin_ref array_length(lowering *l, const burin_site *s, burin_decomposed_address *spot,
                              burin_ref ref)
{
    burin_module *m = s->m;
    const uint32_t member = burin_literal_arg(m, ref, burin_arg_count(m, ref) - 1);
    burin_open_spot(s, spot);
    if (!(spot->buffer || spot->bound) ||
        burin_op_of(m, burin_member_type(m, spot->type, member)) != BURIN_OP_TYPE_RUNTIME_ARRAY) {
        burin_fail_unsupported(
            m, "array_length needs a buffer's last member, and an address that knows its buffer");
        return BURIN_POISON;
    }
    burin_step_to_member(&l->a, spot, member);
    const uint32_t stride = burin_layout_of_type(&l->a.ruler, spot->type, spot->rule)->stride;
    burin_ref size = spot->bound;
    if (!size)
        size = burin_site_intrinsic(s, BURIN_OP_BUFFER_SIZE, burin_word_type(m, 1), &spot->buffer);
    /* A null descriptor, or a short range, ends before the array starts. */
    const burin_ref start = burin_site_add_constant(s, spot->offset, spot->constant);
    const burin_ref end = burin_site_math(s, BURIN_OP_UMAX, size, start);
    const burin_ref bytes = burin_site_math(s, BURIN_OP_ISUB, end, start);
    return burin_site_op(s, BURIN_OP_UDIV, burin_type_of(m, ref), bytes,
                         burin_const_u32(m, stride + !stride));
}

static bool copy_memory(lowering *l, const burin_site *s, burin_ref ref)
{
    burin_module *m = s->m;
    burin_decomposed_address to;
    burin_decomposed_address from;
    const bool lowers_store = find_spot(l, burin_arg(m, ref, 0), &to);
    const bool lowers_load = find_spot(l, burin_arg(m, ref, 1), &from);
    if (!lowers_store && !lowers_load)
        return false;
    if (burin_arg_count(m, ref) > 2)
        return burin_too_early(m, "lower-explicit-io", "lower-copies");
    if (lowers_load)
        burin_open_spot(s, &from);
    const burin_ref value =
        lowers_load ? burin_load_from(&l->a, s, &from) : burin_site_load(s, burin_arg(m, ref, 1));
    if (lowers_store) {
        burin_open_spot(s, &to);
        burin_store_to(&l->a, s, &to, value);
    } else {
        burin_emit(m, ref, BURIN_OP_STORE, 0, burin_arg(m, ref, 0), value);
    }
    finish(l, ref, 0);
    return true;
}

static bool is_deref(burin_op op)
{
    return burin_narrows_pointer(op) || op == BURIN_OP_PTR_ACCESS_CHAIN ||
           op == BURIN_OP_IN_BOUNDS_PTR_ACCESS_CHAIN || burin_is_untyped_deref(op);
}

/* False unless the instruction follows or accesses a lowered pointer. */
static bool lower_access(lowering *l, const burin_site *s, burin_ref ref)
{
    burin_module *m = s->m;
    const burin_op op = burin_op_of(m, ref);
    const bool names_type = burin_is_untyped_deref(op) || op == BURIN_OP_UNTYPED_ARRAY_LENGTH_KHR;
    burin_decomposed_address spot;
    if (op == BURIN_OP_COPY_MEMORY)
        return copy_memory(l, s, ref);
    if (!burin_arg_count(m, ref) || !find_spot(l, burin_arg(m, ref, names_type), &spot))
        return false;
    spot.type = names_type ? burin_arg(m, ref, 0) : spot.type;
    if (is_deref(op)) {
        burin_follow_deref(&l->a, s, &spot, ref);
        remember(l, ref, &spot);
        burin_push(m->scratch, l->spent, ref);
    } else if (op == BURIN_OP_LOAD) {
        spot.type = burin_type_of(m, ref);
        prepare(s, &spot, ref, 1);
        finish(l, ref, burin_load_from(&l->a, s, &spot));
    } else if (op == BURIN_OP_STORE) {
        spot.type = spot.type ? spot.type : burin_type_of(m, burin_arg(m, ref, 1));
        prepare(s, &spot, ref, 2);
        burin_store_to(&l->a, s, &spot, value_of(l, burin_arg(m, ref, 1)));
        finish(l, ref, 0);
    } else if (op == BURIN_OP_ARRAY_LENGTH || op == BURIN_OP_UNTYPED_ARRAY_LENGTH_KHR) {
        finish(l, ref, array_length(l, s, &spot, ref));
    } else if (burin_has_atomic_row(op)) {
        spot.type = burin_type_of(m, op == BURIN_OP_ATOMIC_STORE ? burin_arg(m, ref, 3) : ref);
        burin_open_spot(s, &spot);
        finish(l, ref, burin_atomic_at(&l->a, s, &spot, ref));
    } else {
        return false;
    }
    return true;
}

static burin_ref convert_address(const burin_site *s, burin_ref value, burin_ref type)
{
    burin_module *m = s->m;
    const burin_ref wide = burin_scalar_type(m, BURIN_CLASS_UINT, 64);
    if (burin_is_vector(burin_value_info(m, value)))
        value = burin_site_cast(s, wide, value);
    const burin_ref scalar = burin_is_vector(burin_info(m, type)) ? wide : type;
    if (burin_value_info(m, value).bits != burin_info(m, scalar).bits)
        value = burin_site_op(s, BURIN_OP_U2U, scalar, value, 0);
    return burin_site_cast(s, type, value);
}

static burin_ref difference(lowering *l, const burin_site *s, burin_ref ref)
{
    burin_module *m = s->m;
    burin_decomposed_address sides[2] = {0};
    burin_ref places[2];
    for (uint32_t i = 0; i < 2; i++) {
        if (!find_spot(l, burin_arg(m, ref, i), &sides[i]))
            return burin_fail_invalid(m, "ptr_diff needs two pointers of one type");
        burin_open_spot(s, &sides[i]);
        places[i] = sides[i].base ? burin_flatten_spot(s, &sides[i], sides[i].constant)
                                  : burin_site_add_constant(s, sides[i].offset, sides[i].constant);
    }
    const uint32_t stride = burin_decorated_with(
        m, sides[0].pointer_type, BURIN_DECORATION_ARRAY_STRIDE,
        (uint32_t)burin_layout_of_type(&l->a.ruler, sides[0].type, sides[0].rule)->size);
    const burin_ref bytes = burin_site_math(s, BURIN_OP_ISUB, places[0], places[1]);
    const burin_ref count = burin_site_math(
        s, BURIN_OP_SDIV, bytes, burin_const(m, burin_type_of(m, bytes), stride + !stride));
    return burin_value_info(m, ref).bits == burin_value_info(m, count).bits
               ? burin_site_cast(s, burin_type_of(m, ref), count)
               : burin_site_op(s, BURIN_OP_S2S, burin_type_of(m, ref), count, 0);
}

/* What computes with a lowered pointer, or makes one from a number; otherwise 0. */
static burin_ref lower_arithmetic(lowering *l, const burin_site *s, burin_ref ref)
{
    burin_module *m = s->m;
    const burin_op op = burin_op_of(m, ref);
    burin_decomposed_address spot;
    const bool takes = burin_arg_count(m, ref) && find_spot(l, burin_arg(m, ref, 0), &spot);
    if (takes && (op == BURIN_OP_PTR_EQUAL || op == BURIN_OP_PTR_NOT_EQUAL)) {
        const burin_ref first = value_of(l, burin_arg(m, ref, 0));
        const burin_ref lanes =
            burin_site_test(s, BURIN_OP_IEQ, first, value_of(l, burin_arg(m, ref, 1)));
        const burin_ref are_equal = burin_site_reduce(s, BURIN_OP_AND, lanes);
        return op == BURIN_OP_PTR_EQUAL ? are_equal
                                        : burin_site_math(s, BURIN_OP_NOT, are_equal, 0);
    }
    if (takes && op == BURIN_OP_PTR_DIFF)
        return difference(l, s, ref);
    const bool converts = op == BURIN_OP_CONVERT_PTR_TO_U || op == BURIN_OP_CONVERT_U_TO_PTR ||
                          op == BURIN_OP_PTR_CAST_TO_GENERIC || op == BURIN_OP_GENERIC_CAST_TO_PTR;
    if (!converts ||
        !(takes || burin_memory_of_type(&l->a, burin_type_of(m, ref)) != BURIN_MEMORY_COUNT))
        return 0;
    if (takes && op != BURIN_OP_CONVERT_PTR_TO_U &&
        (spot.format != BURIN_GENERIC || l->a.formats[BURIN_IN_ANY] != BURIN_GENERIC))
        return burin_fail_unsupported(m, "%s needs the address format generic",
                                      burin_op_name(m, ref));
    return convert_address(s, value_of(l, burin_arg(m, ref, 0)),
                           burin_lowered_type(&l->a, burin_type_of(m, ref)));
}

/* An operation that is only carried still wants a pointer. */
static burin_ref pointer_again(const burin_site *s, burin_decomposed_address spot)
{
    burin_module *m = s->m;
    burin_open_spot(s, &spot);
    const burin_ref base = spot.base     ? spot.base
                           : spot.buffer ? spot.buffer
                                         : burin_const_u32(m, 0);
    const burin_ref offset = burin_site_add_constant(s, spot.offset, spot.constant);
    return burin_site_intrinsic(s, BURIN_OP_AS_POINTER, spot.pointer_type,
                                BURIN_SOURCES(base, offset));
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

static void lower_operands(lowering *l, const burin_site *s, burin_ref ref)
{
    burin_module *m = s->m;
    for (uint32_t i = 0; i < burin_arg_count(m, ref) && !burin_failed(m); i++) {
        const burin_ref operand = burin_arg(m, ref, i);
        const burin_decomposed_address *spot = spot_of(l, operand);
        if (spot && burin_is(m, ref, BURIN_IS_DEBUG)) {
            burin_remove(m, ref);
            return;
        }
        burin_set_arg(m, ref, i,
                      spot && !only_moves_values(m, ref) ? pointer_again(s, *spot)
                                                         : value_of(l, operand));
    }
}

static void visit(lowering *l, burin_ref ref)
{
    burin_module *m = l->a.m;
    const burin_site s = burin_site_before(m, ref);
    burin_resolve_args(m, ref);
    if (burin_op_of(m, ref) == BURIN_OP_VAR && take_variable(l, ref)) {
        initialise(l, &s, ref);
        return;
    }
    burin_at(m, ref)->mark = 0;
    if (burin_is_arithmetic(burin_op_of(m, ref)) || lower_access(l, &s, ref))
        return;
    const burin_ref value = lower_arithmetic(l, &s, ref);
    if (value) {
        finish(l, ref, value);
        return;
    }
    /* A jump may name a label that the walk has not come to. */
    if (burin_is(m, ref, BURIN_IS_JUMP))
        burin_at(m, burin_arg(m, ref, 0))->mark = 0;
    lower_operands(l, &s, ref);
    retype(l, ref);
}

static void lower_function(lowering *l, burin_ref func, uint32_t globals)
{
    burin_module *m = l->a.m;
    const burin_site start = burin_site_at_start(m, func);
    l->func = func;
    burin_set_arg(m, func, 1, burin_lowered_type(&l->a, burin_arg(m, func, 1)));
    retype(l, func);
    burin_for_params(param, m, burin_body(m, func))
        visit(l, param);
    if (l->entries[func])
        initialise_globals(l, &start, globals);
    burin_for_insts(ref, m, start.before, 0)
        visit(l, ref);
}

static bool lower_module(lowering *l)
{
    burin_module *m = l->a.m;
    l->a.ruler = (burin_layout_cache){.m = m, .type_count = m->count};
    l->a.new_types = burin_arena_zeroed(m->scratch, m->count, sizeof *l->a.new_types);
    l->entries = burin_find_entries(m);
    if (!burin_only_entry(m))
        l->initialised_in = burin_arena_zeroed(m->scratch, m->count, sizeof *l->initialised_in);
    if (!l->entries)
        return false;
    l->zeroed_start = UINT32_MAX;
    burin_for_declared(var, m, BURIN_OP_VAR) {
        if (burin_failed(m) || take_variable(l, var))
            continue;
        burin_at(m, var)->mark = 0;
        lower_operands(l, &(burin_site){.m = m}, var);
        retype(l, var);
    }
    const uint32_t globals = l->spent.count;
    burin_for_functions(func, m)
        lower_function(l, func, globals);
    burin_remove_all(m, &l->spent);
    if (l->zeroed_end)
        burin_zero_shared(l->a.c, l->zeroed_start, l->zeroed_end);
    return l->changed;
}

void burin_lower_variables(burin_pass_context *c, const burin_refs *vars)
{
    lowering l = {.a = {.c = c, .m = c->m}, .is_selective = true};
    burin_choose_usual_formats(&l.a);
    burin_for_items(i, *vars)
        burin_at(c->m, vars->items[i])->mark = CHOSEN;
    lower_module(&l);
}

bool burin_lower_explicit_io(burin_pass_context *c, const burin_lower_explicit_io_options *options)
{
    burin_module *m = c->m;
    const unsigned addressed =
        BURIN_BUFFER_MODES | BURIN_MODE_PUSH | BURIN_MODE_SHARED | BURIN_SCRATCH_MODES;
    const unsigned usual = burin_steps_done(m) & BURIN_DID_EXPLICIT_LAYOUT
                               ? addressed
                               : BURIN_BUFFER_MODES | BURIN_MODE_PUSH;
    lowering l = {
        .a = {.c = c,
              .m = m,
              .modes = (options->modes == BURIN_OMITTED ? usual : options->modes) & addressed}};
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
