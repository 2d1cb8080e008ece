/* Control flow: every construct, with params, and exits of any depth. */
#include "generator.h"

enum { MAX_DEPTH = 5, MAX_LOOPS = 3, MAX_CARRIED = 3, MAX_CASES = 4, CHECKSUM_WORD = 15 };

static void write_statements(generator *g, unsigned most);

scope enter_region(generator *g, burin_ref end)
{
    scope outer = {g->values.count, g->pointers.count, g->labels.count, g->before};
    g->before = end;
    g->depth++;
    return outer;
}

void leave_region(generator *g, scope outer)
{
    g->values.count = outer.values;
    g->pointers.count = outer.pointers;
    g->labels.count = outer.labels;
    g->before = outer.before;
    g->depth--;
}

static void add_params(generator *g, burin_ref label)
{
    for (uint32_t i = below(g, MAX_CARRIED); i > 0; i--)
        burin_add_param(g->m, label, any_type(g));
}

static void keep_params(generator *g, burin_ref label)
{
    burin_for_params(param, g->m, label)
        keep(g, param);
}

/* With a `test`, it is conditional. */
static burin_ref jump_when(generator *g, burin_ref label, burin_ref test)
{
    burin_ref values[MAX_CARRIED];
    uint32_t count = 0;
    burin_for_params(param, g->m, label)
        values[count++] = value_of(g, burin_type_of(g->m, param));
    burin_ref jump = emit(g, test ? BURIN_OP_JUMP_IF : BURIN_OP_JUMP, 0, label, test);
    for (uint32_t i = 0; i < count; i++)
        burin_append(g->m, jump, values[i]);
    return jump;
}

static void observe_since(generator *g, uint32_t first, unsigned odds)
{
    for (uint32_t i = first, count = g->values.count; i < count; i++)
        if (one_in(g, odds))
            observe(g, g->values.items[i]);
}

static void return_now(generator *g)
{
    burin_module *m = g->m;
    burin_ref type = burin_type_of(m, g->function);
    burin_ref out = g->checksum_out;
    if (g->is_main && !g->is_fragment)
        out = point(g, point(g, point(g, out, burin_const_u32(m, 0)), g->item),
                    burin_const_u32(m, CHECKSUM_WORD));
    if (g->is_main)
        store_to(g, out, load_from(g, g->checksum));
    emit(g, BURIN_OP_RETURN, 0, burin_op_of(m, type) == BURIN_OP_TYPE_VOID ? 0 : value_of(g, type),
         0);
}

static burin_ref outer_label(generator *g)
{
    uint32_t count = g->labels.count;
    return g->labels
        .items[one_in(g, 2) ? count - 1 - below(g, count < 2 ? 1 : 2) : below(g, count)];
}

static void end_region(generator *g, burin_ref onward, bool may_leave)
{
    if (!may_leave || !(g->features & EXITS) || !one_in(g, 3)) {
        jump_when(g, onward, 0);
    } else if (g->labels.count && !one_in(g, 4)) {
        jump_when(g, outer_label(g), 0);
    } else if (g->is_fragment && g->is_main && one_in(g, 2)) {
        emit(g, BURIN_OP_KILL, 0, 0, 0);
        g->has_left = true;
    } else {
        return_now(g);
        g->has_left = true;
    }
}

/* The region ahead of `marker`, which goes on to the label `onward`. */
static void write_region(generator *g, burin_ref marker, burin_ref onward, bool may_leave)
{
    scope outer = enter_region(g, marker);
    bool is_small = one_in(g, 3);
    if (is_small && one_in(g, 2))
        calculate(g);
    if (!is_small) {
        write_statements(g, 4);
        observe_since(g, outer.values, 4);
    }
    if (g->is_fragment && may_leave && one_in(g, 8))
        emit(g, BURIN_OP_DEMOTE_TO_HELPER_INVOCATION, 0, 0, 0);
    end_region(g, onward, may_leave);
    leave_region(g, outer);
}

static void write_if(generator *g)
{
    burin_module *m = g->m;
    burin_ref test = condition(g);
    burin_ref opener = burin_empty_construct(builder_at(g, 0), BURIN_OP_IF, test);
    burin_ref end = burin_end_of(m, opener);
    bool first_leaves = !one_in(g, 4);
    add_params(g, end);
    write_region(g, burin_peer(m, opener), end, first_leaves);
    if (one_in(g, 2)) {
        write_region(g, end, end, !first_leaves);
    } else {
        scope outer = enter_region(g, end);
        jump_when(g, end, 0);
        leave_region(g, outer);
    }
    keep_params(g, end);
}

static void write_block(generator *g)
{
    burin_ref end = burin_end_of(g->m, burin_empty_construct(builder_at(g, 0), BURIN_OP_BLOCK, 0));
    add_params(g, end);
    push(&g->labels, end);
    write_region(g, end, end, false);
    g->labels.count--;
    keep_params(g, end);
}

static burin_ref add_case(generator *g, burin_ref last, uint32_t *next_value, bool is_default)
{
    burin_module *m = g->m;
    burin_ref end = burin_peer(m, last);
    burin_ref constants[2] = {burin_const_u32(m, *next_value), burin_const_u32(m, *next_value + 1)};
    burin_ref values = burin_create(m, BURIN_OP_CASE_VALUES, 0);
    for (uint32_t i = 0, count = !is_default + one_in(g, 3); i < count; i++, ++*next_value)
        burin_append(m, values, constants[i]);
    burin_builder b = burin_builder_before(m, end);
    burin_ref label = burin_build(&b, BURIN_OP_CASE, end, burin_intern(m, values));
    burin_set_flag(m, label, is_default ? BURIN_DEFAULT : 0);
    burin_at(m, last)->peer = label;
    return label;
}

static void write_switch(generator *g)
{
    burin_module *m = g->m;
    burin_ref wide = value_of(g, g->u32);
    burin_ref selector = emit(g, BURIN_OP_UMOD, g->u32, wide, burin_const_u32(m, 5));
    burin_ref opener = burin_empty_construct(builder_at(g, 0), BURIN_OP_SWITCH, selector);
    burin_ref end = burin_peer(m, opener);
    uint32_t count = 1 + below(g, MAX_CASES);
    uint32_t default_case = below(g, count);
    uint32_t next_value = 0;
    burin_ref last = opener;
    for (uint32_t i = 0; i < count; i++)
        last = add_case(g, last, &next_value, i == default_case);
    add_params(g, end);
    push(&g->labels, end);
    for (burin_ref label = burin_peer(m, opener); label != end; label = burin_peer(m, label))
        write_region(g, burin_peer(m, label), one_in(g, 4) ? burin_peer(m, label) : end,
                     label != last);
    g->labels.count--;
    keep_params(g, end);
}

/* How a loop counts. It ends whatever its body does, since nothing else changes the counter. */
typedef struct count {
    burin_ref type, first, limit, step;
    burin_op goes_on;
    burin_ref counter; /* A param, or a variable. */
    bool is_in_memory, tests_last;
} count;

static count plan_count(generator *g)
{
    static const burin_op upwards[] = {BURIN_OP_ULT, BURIN_OP_SLT, BURIN_OP_ULE, BURIN_OP_SLE};
    count c = {.type = g->u32, .goes_on = PICK(g, upwards)};
    uint32_t trips = below(g, g->loop_depth ? 3 : 7);
    uint32_t step = one_in(g, 4) ? 2 + below(g, 2) : 1;
    uint32_t first = one_in(g, 3) ? below(g, 3) : 0;
    uint32_t limit = first + trips * step;
    c.is_in_memory = one_in(g, 3);
    c.tests_last = one_in(g, 4);
    if (one_in(g, 4)) {
        c.type = g->i32;
        c.goes_on = one_in(g, 2) ? BURIN_OP_SGT : BURIN_OP_SGE;
        first = limit - 1;
        limit = 0 - below(g, 2);
        step = 0 - step;
    } else if (!c.tests_last && one_in(g, 5)) {
        c.goes_on = BURIN_OP_INE;
    } else if (one_in(g, 3)) {
        burin_ref wide = g->length && one_in(g, 2) ? g->length : value_of(g, g->u32);
        c.limit = emit(g, BURIN_OP_IAND, g->u32, wide, burin_const_u32(g->m, 3));
    }
    c.first = burin_const(g->m, c.type, first);
    c.step = burin_const(g->m, c.type, step);
    c.limit = c.limit ? c.limit : burin_const(g->m, c.type, limit);
    return c;
}

static burin_ref read_counter(generator *g, const count *c)
{
    return c->is_in_memory ? load_from(g, c->counter) : c->counter;
}

static void test_counter(generator *g, const count *c, burin_ref counter, burin_ref end)
{
    burin_ref test = emit(g, c->goes_on, g->boolean, counter, c->limit);
    burin_set_flag(g->m, jump_when(g, end, test), BURIN_NEGATED);
}

static void write_continue(generator *g, const count *c, burin_ref opener)
{
    burin_module *m = g->m;
    burin_ref part = burin_peer(m, opener);
    burin_ref end = burin_peer(m, part);
    scope outer = enter_region(g, end);
    keep_params(g, part);
    if (one_in(g, 4))
        calculate(g);
    burin_ref next = emit(g, BURIN_OP_IADD, c->type, read_counter(g, c), c->step);
    if (c->is_in_memory)
        store_to(g, c->counter, next);
    burin_ref values[MAX_CARRIED + 1] = {next};
    uint32_t carried = !c->is_in_memory;
    burin_for_params(param, m, part)
        values[carried++] = one_in(g, 4) ? value_of(g, burin_type_of(m, param)) : param;
    if (c->tests_last)
        test_counter(g, c, next, end);
    burin_ref repeat = emit(g, BURIN_OP_JUMP, 0, opener, 0);
    for (uint32_t i = 0; i < carried; i++)
        burin_append(m, repeat, values[i]);
    leave_region(g, outer);
}

static burin_ref open_loop(generator *g, count *c)
{
    burin_module *m = g->m;
    burin_ref firsts[MAX_CARRIED + 1] = {c->first};
    uint32_t carried = !c->is_in_memory;
    for (uint32_t i = below(g, MAX_CARRIED); i > 0; i--)
        firsts[carried++] = value_of(g, any_type(g));
    c->counter = c->is_in_memory ? new_local(g, c->type, c->first) : 0;
    burin_ref opener = burin_empty_construct(builder_at(g, 0), BURIN_OP_LOOP, 0);
    for (uint32_t i = 0; i < carried; i++) {
        burin_ref param = burin_add_param(m, opener, burin_type_of(m, firsts[i]));
        burin_append(m, opener, firsts[i]);
        if (c->counter)
            burin_add_param(m, burin_peer(m, opener), burin_type_of(m, param));
        else
            c->counter = param;
    }
    add_params(g, burin_end_of(m, opener));
    return opener;
}

/* Mesa 22's lavapipe loses a value that is loaded in a loop and used after it, for the lanes that
 * left early, unless a phi carries it. An exit at the top, never taken, calls for such phis. */
static void force_phis(generator *g, burin_ref end)
{
    burin_ref never = emit(g, BURIN_OP_IEQ, g->boolean, g->item, burin_const_u32(g->m, 1000));
    burin_ref jump = emit(g, BURIN_OP_JUMP_IF, 0, end, never);
    burin_for_params(param, g->m, end)
        burin_append(g->m, jump, constant_of(g, burin_type_of(g->m, param)));
}

static void write_loop(generator *g)
{
    burin_module *m = g->m;
    bool shares = is_uniform(g) && g->shared && one_in(g, 4);
    count c = plan_count(g);
    burin_ref opener = open_loop(g, &c);
    burin_ref part = burin_peer(m, opener);
    burin_ref end = burin_peer(m, part);
    scope outer = enter_region(g, part);
    g->loop_depth++;
    if (g->is_portable)
        force_phis(g, end);
    keep_params(g, opener);
    uint32_t with_params = g->values.count;
    burin_ref counter = read_counter(g, &c);
    if (!c.tests_last)
        test_counter(g, &c, counter, end);
    keep(g, counter);
    push(&g->labels, end);
    push(&g->labels, part);
    if (shares && burin_op_of(m, c.limit) == BURIN_OP_CONST)
        share(g);
    else
        write_statements(g, 5);
    observe_since(g, with_params, 4);
    jump_when(g, part, 0);
    g->values.count = with_params;
    write_continue(g, &c, opener);
    g->loop_depth--;
    leave_region(g, outer);
    keep_params(g, end);
}

static void write_call(generator *g)
{
    burin_module *m = g->m;
    burin_ref callee = g->functions[below(g, g->function_count)];
    burin_ref signature = burin_arg(m, callee, 1);
    burin_ref arguments[MAX_CASES + 1];
    uint32_t given = burin_arg_count(m, signature);
    for (uint32_t i = 1; i < given; i++) {
        burin_ref type = burin_arg(m, signature, i);
        bool is_pointer = burin_is_pointer_type(m, type);
        type = is_pointer ? burin_arg(m, type, 1) : type;
        arguments[i] = value_of(g, type);
        if (is_pointer) {
            arguments[i] = new_local(g, type, arguments[i]);
            push(&g->pointers, arguments[i]);
        }
    }
    burin_ref call = emit(g, BURIN_OP_CALL, burin_type_of(m, callee), callee, 0);
    for (uint32_t i = 1; i < given; i++)
        burin_append(m, call, arguments[i]);
    if (burin_op_of(m, burin_type_of(m, call)) != BURIN_OP_TYPE_VOID)
        keep(g, call);
}

static void write_exit(generator *g)
{
    burin_ref test = condition(g);
    burin_ref jump = jump_when(g, outer_label(g), test);
    burin_set_flag(g->m, jump, one_in(g, 2) ? BURIN_NEGATED : 0);
}

/* An `if` that holds nothing but a discard, or another such `if`. */
static void write_discard(generator *g)
{
    burin_module *m = g->m;
    burin_ref tests[2];
    for (uint32_t i = 0; i < COUNT(tests); i++)
        tests[i] = condition(g);
    burin_builder b = burin_builder_before(m, g->before);
    const uint32_t first = below(g, 2);
    for (uint32_t i = first; i < COUNT(tests); i++)
        burin_begin_if(&b, tests[i]);
    if (one_in(g, 2)) {
        burin_demote(&b);
    } else {
        burin_build(&b, BURIN_OP_KILL, 0);
        g->has_left = true;
    }
    for (uint32_t i = first; i < COUNT(tests); i++)
        burin_end_if(&b);
}

static void write_statement(generator *g)
{
    bool may_nest = g->depth < MAX_DEPTH && g->budget > 1;
    const struct {
        void (*write)(generator *);
        uint32_t weight;
    } choices[] = {
        {calculate, 14},
        {rearrange, 4},
        {access_memory, 10},
        {declare_local, 2},
        {write_if, may_nest ? 5 : 0},
        {write_loop, may_nest && g->loop_depth < MAX_LOOPS ? 3 : 0},
        {write_switch, may_nest && g->features & SWITCHES},
        {write_block, may_nest && g->features & EXITS},
        {write_exit, g->labels.count && g->features & EXITS ? 3 : 0},
        {write_call, g->function_count && g->loop_depth < 2 ? 3 : 0},
        {use_subgroup, g->features & SUBGROUPS ? 2 : 0},
        {use_quad, g->is_fragment ? 3 : 0},
        {write_discard, g->is_fragment && g->is_main},
        {share, g->shared && is_uniform(g) ? 3 : 0},
    };
    uint32_t total = 0;
    for (uint32_t i = 0; i < COUNT(choices); i++)
        total += choices[i].weight;
    uint32_t chosen = 0;
    for (uint32_t left = below(g, total); left >= choices[chosen].weight; chosen++)
        left -= choices[chosen].weight;
    g->budget--;
    choices[chosen].write(g);
}

static void write_statements(generator *g, unsigned most)
{
    for (uint32_t left = 1 + below(g, most); left > 0 && g->budget > 0; left--)
        write_statement(g);
}

void write_body(generator *g)
{
    while (g->budget > 0) {
        uint32_t first = g->values.count;
        write_statements(g, 6);
        observe_since(g, first, 3);
    }
    for (uint32_t i = 0; i < g->pointers.count; i++)
        if (burin_op_of(g->m, g->pointers.items[i]) == BURIN_OP_VAR &&
            !burin_has_flag(g->m, g->pointers.items[i], BURIN_GLOBAL))
            observe(g, load_from(g, g->pointers.items[i]));
    return_now(g);
}
