/* The builder: each test builds code in an empty function, and compares that with text. */
#include "fixture.h"

#define FUNCTION(body)                                                                             \
    "func @f(%x: f32, %v: f32x4, %c: bool, %n: u32, %p: ptr<array<f32x4, 4>>) {\n" body "\n}\n"

typedef struct workspace {
    fixture fixture;
    burin_builder builder;
    burin_ref x, v, c, n, p;
} workspace;

static burin_builder *start(workspace *w, const char *text)
{
    burin_module *m = open_module(&w->fixture, text);
    w->builder = burin_builder_at_start(m, named(m, "f"));
    w->x = named(m, "x");
    w->v = named(m, "v");
    w->c = named(m, "c");
    w->n = named(m, "n");
    w->p = named(m, "p");
    return &w->builder;
}

static void builds_operands_from_left_to_right(void **state)
{
    (void)state;
    workspace w;
    burin_builder *b = start(&w, FUNCTION(""));
    burin_fma(b, burin_fmul(b, burin_sin(b, w.x), burin_cos(b, w.x)), burin_fneg(b, w.x),
              burin_fabs(b, w.x));
    assert_int_equal(b->stack.depth, 0);
    expect_module(&w.fixture, FUNCTION("%0 = sin %x\n %1 = cos %x\n %2 = fmul %0, %1\n"
                                       "%3 = fneg %x\n %4 = fabs %x\n %5 = fma %2, %3, %4"));
}

static void infers_types_and_encodes_literals(void **state)
{
    (void)state;
    workspace w;
    burin_builder *b = start(&w, FUNCTION(""));
    burin_any(b, burin_flt(b, w.v, burin_float_like(b, w.v, 0.1)));
    burin_f2u(b, burin_uint_type(b->m, 32, 1), burin_dot(b, w.v, burin_dpdx(b, w.v)));
    burin_alu(b, BURIN_OP_IEQ, w.n, burin_int_like(b, w.n, 7));
    burin_subgroup_fadd(b, burin_u32(b, 3), 0, w.x);
    burin_insert(b, w.x, burin_shuffle(b, w.v, w.v, 0, 5), 0);
    const burin_ref element = burin_deref(b, w.p, w.n);
    burin_store(b, burin_deref_member(b, element, 1), w.x, BURIN_MEMORY_ACCESS_ALIGNED, 4);
    burin_load(b, element);
    expect_module(&w.fixture,
                  FUNCTION("%0 = flt %v, f32x4 0.1\n %1 = any %0\n %2: f32x4 = dpdx %v\n"
                           "%3 = dot %v, %2\n %4: u32 = f2u %3\n %5 = ieq %n, 7\n"
                           "%6: f32 = subgroup_fadd 3u, Reduce, %x\n %7 = shuffle %v, %v, 0, 5\n"
                           "%8 = insert %x, %7, 0\n %9 = deref %p, %n\n %10 = deref %9, 1u\n"
                           "store %10, %x, Aligned(4)\n %11 = load %9"));
}

static void builds_intrinsics(void **state)
{
    (void)state;
    workspace w;
    burin_builder *b = start(&w, FUNCTION(""));
    const burin_ref type = burin_type_of(b->m, w.v);
    const burin_ref value =
        burin_load_ubo(b, type, burin_inot(b, w.n), burin_ineg(b, w.n), .align = 4, .base = 16);
    burin_store_shared(b, burin_sample_coverage(b), value);
    burin_intrinsic(b, BURIN_OP_LOAD_PUSH, type, &w.n);
    expect_module(&w.fixture, FUNCTION("%0 = inot %n\n %1 = ineg %n\n"
                                       "%2: f32x4 = load_ubo %0, %1, base=16, align=4\n"
                                       "%3: u32 = sample_coverage\n store_shared %3, %2\n"
                                       "%4: f32x4 = load_push %n"));
}

static void reuses_values_when_moving_data(void **state)
{
    (void)state;
    workspace w;
    burin_builder *b = start(&w, FUNCTION(""));
    const burin_ref pair = burin_slice(b, w.v, 1, 2);
    const burin_ref triple = burin_vec(b, w.x, pair);
    assert_int_equal(burin_extract(b, triple, 0), w.x);
    assert_int_equal(burin_slice(b, triple, 1, 2), pair);
    assert_int_equal(burin_extract(b, w.x, 0), w.x);
    assert_int_equal(burin_vec(b, w.x), w.x);
    assert_int_equal(burin_cast(b, burin_type_of(b->m, w.n), w.n), w.n);
    assert_int_equal(burin_splat(b, burin_float_like(b, w.x, 2), 4), burin_float_like(b, w.v, 2));
    burin_cast(b, burin_type_of(b->m, w.n), burin_extract(b, triple, 2));
    burin_reduce(b, BURIN_OP_FMAX, burin_select(b, w.c, pair, burin_splat(b, w.x, 2)));
    expect_module(&w.fixture,
                  FUNCTION("%0 = shuffle %v, %v, 1, 2\n %1: f32x3 = construct %x, %0\n"
                           "%2 = extract %v, 2\n %3: u32 = bitcast %2\n"
                           "%4: f32x2 = construct %x, %x\n %5: boolx2 = construct %c, %c\n"
                           "%6 = select %5, %0, %4\n %7 = extract %6, 0\n %8 = extract %6, 1\n"
                           "%9 = fmax %7, %8"));
}

#define SOURCE_FILE "@file = string \"a.glsl\"\n"
#define STRICT " [exact, relaxed, FPFastMathMode(NotNaN)] !line(@file, 3, 1)\n"

static void inherits_flags_and_location(void **state)
{
    (void)state;
    workspace w;
    burin_builder *b = start(&w, SOURCE_FILE FUNCTION("%old = fneg %x" STRICT));
    *b = burin_builder_for(b->m, named(b->m, "old"));
    burin_vec(b, burin_fabs(b, w.x), burin_extract(b, w.v, 0));
    expect_module(&w.fixture, SOURCE_FILE FUNCTION(
                                  "%0 = fabs %x" STRICT "%1 = extract %v, 0 !line(@file, 3, 1)\n"
                                  "%2: f32x2 = construct %0, %1 [relaxed] !line(@file, 3, 1)\n"
                                  "%old = fneg %x" STRICT));
}

static void build_branches(workspace *w)
{
    burin_builder *b = &w->builder;
    const burin_ref outer = burin_begin_if(b, w->c);
    burin_begin_if(b, burin_not(b, w->c));
    burin_demote(b);
    burin_end_if(b);
    burin_yield(b, burin_fneg(b, w->x), w->n);
    burin_else(b);
    burin_yield(b, w->x, burin_inot(b, w->n));
    const burin_ref first = burin_end_if(b);
    burin_ldexp(b, first, burin_result(b->m, outer, 1));
    const burin_ref block = burin_begin_block(b);
    burin_break_if(b, block, w->c);
    burin_fabs(b, w->x);
    burin_end_block(b);
}

static void builds_branches(void **state)
{
    (void)state;
    workspace w;
    start(&w, FUNCTION(""));
    build_branches(&w);
    expect_module(
        &w.fixture,
        FUNCTION("%0: f32, %1: u32 = if %c {\n %2 = not %c\n"
                 "if %2 {\n demote_to_helper_invocation\n }\n"
                 "%3 = fneg %x\n yield %3, %n\n } else {\n %4 = inot %n\n yield %x, %4\n }\n"
                 "%5 = ldexp %0, %1\n block ^b {\n break_if %c, ^b\n %6 = fabs %x\n }"));
}

static void build_loops(workspace *w)
{
    burin_builder *b = &w->builder;
    burin_ref loop = burin_begin_loop(b);
    burin_ref i = burin_loop_param(b, loop, burin_u32(b, 0));
    const burin_ref sum = burin_loop_param(b, loop, w->x);
    burin_break_if(b, loop, burin_uge(b, i, w->n), sum);
    const burin_ref total =
        burin_end_loop(b, burin_iadd(b, i, burin_u32(b, 1)), burin_fadd(b, sum, sum));

    loop = burin_begin_loop(b);
    i = burin_loop_param(b, loop, total);
    burin_continue(b, loop, burin_sin(b, i));
    const burin_ref next = burin_begin_continue(b);
    burin_break_if(b, loop, w->c);
    burin_end_loop(b, next);
}

static void builds_loops(void **state)
{
    (void)state;
    workspace w;
    start(&w, FUNCTION(""));
    build_loops(&w);
    expect_module(&w.fixture,
                  FUNCTION("%0: f32 = loop ^a(%1: u32 = 0, %2: f32 = %x) {\n %3 = uge %1, %n\n"
                           "break_if %3, ^a(%2)\n %4 = iadd %1, 1\n %5 = fadd %2, %2\n"
                           "continue ^a(%4, %5)\n }\n"
                           "loop ^b(%6: f32 = %0) {\n %7 = sin %6\n continue ^b(%7)\n"
                           "} continue (%8: f32) {\n break_if %c, ^b\n repeat ^b(%8)\n }"));
}

/* The module runs out of room at each node in turn. */
static void survives_running_out_of_memory(void **state)
{
    (void)state;
    enum { ENOUGH_NODES = 100 };
    bool failed = false;
    for (uint32_t room = 0; room <= ENOUGH_NODES; room++) {
        workspace w;
        burin_builder *b = start(&w, FUNCTION(""));
        burin_module *m = b->m;
        while (m->capacity < m->count + room)
            burin_create(m, BURIN_OP_NONE, 0);
        m->capacity = m->count + room;
        burin_grow_pool(m, ENOUGH_NODES);
        w.fixture.is_out_of_memory = true;
        build_branches(&w);
        build_loops(&w);
        const burin_ref vector = burin_load(b, burin_deref_member(b, w.p, 1));
        const burin_ref pair = burin_vec(b, burin_extract(b, vector, 1), w.x);
        const burin_ref last = burin_reduce(
            b, BURIN_OP_FADD,
            burin_select(b, w.c, burin_slice(b, vector, 0, 2), burin_float_like(b, pair, 1)));
        failed = burin_failed(m);
        assert_int_equal(last == BURIN_POISON, failed);
        assert_int_equal(w.fixture.report.status, failed ? BURIN_ERROR_OUT_OF_MEMORY : BURIN_OK);
        assert_int_equal(b->stack.depth, 0);
        assert_true(room || failed);
        close_module(&w.fixture);
    }
    assert_false(failed);
}

static burin_ref nest(burin_builder *b, burin_ref x, unsigned depth)
{
    return depth ? burin_fadd(b, x, nest(b, x, depth - 1)) : x;
}

static void reports_misuse(void **state)
{
    (void)state;
    workspace w;
    burin_builder *b = start(&w, FUNCTION(""));
    assert_int_not_equal(nest(b, w.x, 20), BURIN_POISON);
    assert_int_equal(nest(b, w.x, BURIN_MAX_PENDING_OPERANDS), BURIN_POISON);
    assert_int_equal(w.fixture.report.status, BURIN_ERROR_INTERNAL);
    close_module(&w.fixture);

    b = start(&w, FUNCTION(""));
    assert_int_equal(burin_alu(b, BURIN_OP_F2U, w.x), BURIN_POISON);
    assert_string_equal(w.fixture.report.message, "the operands of f2u do not decide its type");
    close_module(&w.fixture);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(builds_operands_from_left_to_right),
        cmocka_unit_test(infers_types_and_encodes_literals),
        cmocka_unit_test(builds_intrinsics),
        cmocka_unit_test(reuses_values_when_moving_data),
        cmocka_unit_test(inherits_flags_and_location),
        cmocka_unit_test(builds_branches),
        cmocka_unit_test(builds_loops),
        cmocka_unit_test(survives_running_out_of_memory),
        cmocka_unit_test(reports_misuse),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
