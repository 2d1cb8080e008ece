/* The questions of burin_ir_ask(). */
#include "helpers.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct expectation {
    const char *question, *a, *b;
    uint64_t answer;
} expectation;

static void expect_answers(burin_ir *ir, const expectation *cases, size_t count)
{
    for (const expectation *e = cases; e < cases + count; e++) {
        const uint64_t given =
            answer(ir, e->question, e->a ? find(ir, e->a) : 0, e->b ? find(ir, e->b) : 0);
        if (given != e->answer)
            fail_msg("%s of %s is %llu", e->question, e->a ? e->a : "the module",
                     (unsigned long long)given);
    }
}

static const char branches[] = "func @f(%c: bool, %n: u32, %v: f32x4) -> u32 {\n"
                               "  %top = imul %n, %n\n"
                               "  %merged: u32 = if %c {\n"
                               "    %left = iadd %top, 1\n"
                               "    yield %left\n"
                               "  } else {\n"
                               "    %right = iadd %n, 2\n"
                               "    yield %top\n"
                               "  }\n"
                               "  if %c {\n"
                               "    return 0\n"
                               "  } else {\n"
                               "    %only = iand %n, 7\n"
                               "  }\n"
                               "  loop ^l(%i: u32 = 0) {\n"
                               "    %done = uge %i, 10\n"
                               "    break_if %done, ^l\n"
                               "    %sum = iadd %i, %merged\n"
                               "    %next = iadd %i, 1\n"
                               "    continue ^l(%next)\n"
                               "  }\n"
                               "  %x = extract %v, 0\n"
                               "  %size = fabs %x\n"
                               "  block {\n"
                               "    return 1\n"
                               "  }\n"
                               "  %never = iadd %n, 3\n"
                               "  return %never\n"
                               "}\n"
                               "func @g(%other: u32) {\n"
                               "}\n";

static void test_dominance(void **state)
{
    static const expectation cases[] = {
        {"dominates", "top", "left", 1},   {"dominates", "left", "top", 0},
        {"dominates", "left", "right", 0}, {"dominates", "left", "merged", 0},
        {"dominates", "only", "x", 1},     {"dominates", "done", "x", 1},
        {"dominates", "sum", "x", 0},      {"dominates", "next", "i", 0},
        {"dominates", "left", "never", 1}, {"dominates", "never", "x", 0},
        {"dominates", "top", "other", 0},  {"common-dominator", "top", "other", 0},
    };
    (void)state;
    burin_ir *ir = loaded(branches);
    expect_answers(ir, cases, COUNT(cases));
    assert_int_equal(answer(ir, "common-dominator", find(ir, "left"), find(ir, "right")),
                     find(ir, "if"));
    assert_int_equal(answer(ir, "common-dominator", find(ir, "x"), find(ir, "sum")),
                     find(ir, "jump_if"));
    burin_ir_destroy(ir);
}

static void test_liveness(void **state)
{
    static const expectation cases[] = {
        {"live-after", "top", "left", 0},    {"live-after", "top", "right", 1},
        {"live-after", "left", "right", 0},  {"live-after", "top", "merged", 0},
        {"live-after", "merged", "next", 1}, {"live-after", "merged", "x", 0},
        {"live-after", "i", "sum", 1},       {"live-after", "i", "next", 0},
        {"live-after", "n", "only", 0},      {"interfere", "top", "left", 0},
        {"interfere", "top", "right", 1},    {"interfere", "c", "v", 1},
        {"peak-values", NULL, NULL, 4},      {"peak-components", NULL, NULL, 7},
    };
    (void)state;
    burin_ir *ir = loaded(branches);
    expect_answers(ir, cases, COUNT(cases));
    burin_ir_destroy(ir);
}

static void test_values(void **state)
{
    static const expectation cases[] = {
        {"uses", "top", NULL, 2},
        {"upper-bound", "only", NULL, 7},
        {"never-negative", "size", NULL, 1},
        {"never-negative", "x", NULL, 0},
        {"never-nan", "size", NULL, 0},
        {"most-repeats", "loop", NULL, 10},
        {"uniform", "next", NULL, 1},
        {"uniform", "sum", NULL, 0},
    };
    (void)state;
    burin_ir *ir = loaded(branches);
    uint64_t given = 1;
    expect_answers(ir, cases, COUNT(cases));
    expect_ok(ir, burin_ir_set_operand(ir, find(ir, "right"), 0, find(ir, "top")));
    assert_int_equal(answer(ir, "uses", find(ir, "top"), 0), 3);
    assert_int_equal(burin_ir_ask(ir, "upper-bound", find(ir, "x"), 0, &given),
                     BURIN_ERROR_INVALID_ARGUMENT);
    assert_string_equal(burin_ir_message(ir), "'upper-bound' is asked of an integer scalar and 0");
    assert_int_equal(given, 0);
    burin_ir_destroy(ir);
}

/* Every value lives across every branch, which is past the budget for exact sets. */
static void test_liveness_stays_safe_when_large(void **state)
{
    enum { VALUES = 1500, ROOM = 100 * VALUES };
    (void)state;
    char *text = malloc(ROOM);
    int used = snprintf(text, ROOM, "func @f(%%c: bool, %%n: u32) {\n");
    for (int i = 0; i < VALUES; i++)
        used += snprintf(text + used, (size_t)(ROOM - used), "%%v%d = ineg %%n\nif %%c {\n}\n", i);
    for (int i = 0; i < VALUES; i++)
        used += snprintf(text + used, (size_t)(ROOM - used), "%%w%d = inot %%v%d\n", i, i);
    snprintf(text + used, (size_t)(ROOM - used), "}\n");
    burin_ir *ir = loaded(text);
    assert_int_equal(answer(ir, "peak-values", 0, 0), VALUES + 1);
    assert_true(answer(ir, "live-after", find(ir, "v1400"), find(ir, "w1399")));
    assert_false(answer(ir, "live-after", find(ir, "v1400"), find(ir, "v1399")));
    burin_ir_destroy(ir);
    free(text);
}

static const char stage[] =
    "capability Geometry\ncapability Float64\ncapability TransformFeedback\n"
    "entry_point Geometry, @main, \"main\", @in, @wide, @out, @id, @idle, @pair\n"
    "execution_mode @main, Triangles\nexecution_mode @main, OutputPoints\n"
    "execution_mode @main, OutputVertices(1)\nexecution_mode @main, Xfb\n"
    "@in: ptr<Input, array<array<f32, 3>, 3>> = var [Location(1)]\n"
    "@wide: ptr<Input, array<f64x4, 3>> = var [Location(8)]\n"
    "@idle: ptr<Input, array<f32, 3>> = var [Location(0)]\n"
    "@id: ptr<Input, i32> = var [BuiltIn(PrimitiveId)]\n"
    "@out: ptr<Output, array<f32, 2>> = var [Location(4), XfbBuffer(1), XfbStride(24), Offset(0)]\n"
    "$Block = struct [Block] { f32 [Offset(0)] }\n"
    "@pair: ptr<Output, array<$Block, 2>> = var [Location(6), XfbBuffer(2), XfbStride(8)]\n"
    "func @main() {\n %i = load @id\n %p = deref @in, %i, 2\n %x = load %p\n"
    " %q = deref @wide, 0\n %d = load %q\n %y = extract %d, 3\n %z: f32 = f2f %y\n"
    " %sum = fadd %x, %z\n %r = deref @out, %i\n store %r, %sum\n emit_vertex\n}\n"
    "func @unreached() {\n %all = load @idle\n}\n";

static void test_summary(void **state)
{
    enum { PRIMITIVE_ID = 7, LAYER = 9 };
    static const expectation geometry[] = {
        {"inputs-read", "entry_point", NULL, 0x308},
        {"outputs-written", "entry_point", NULL, 0x30},
        {"outputs-read", "entry_point", NULL, 0},
        {"float-widths", "entry_point", NULL, 32 | 64},
        {"integer-widths", "entry_point", NULL, 32},
        {"writes-memory", "entry_point", NULL, 0},
        {"capture-stride-1", "entry_point", NULL, 24},
        {"capture-stride-3", "entry_point", NULL, 8},
        {"capture-stride-0", "entry_point", NULL, 0},
        {"may-alias", "p", "r", 0},
        {"may-alias", "r", "out", 1},
    };
    static const expectation compute[] = {
        {"writes-memory", "entry_point", NULL, 1},
        {"workgroup-size-z", "entry_point", NULL, 1},
        {"has-barrier", "entry_point", NULL, 0},
        {"discards", "entry_point", NULL, 0},
    };
    (void)state;
    burin_ir *ir = loaded(stage);
    const burin_node entry = find(ir, "entry_point");
    expect_answers(ir, geometry, COUNT(geometry));
    assert_true(answer(ir, "uses-built-in", entry, burin_ir_literal(ir, PRIMITIVE_ID)));
    assert_false(answer(ir, "uses-built-in", entry, burin_ir_literal(ir, LAYER)));
    load(ir, squares_text);
    expect_answers(ir, compute, COUNT(compute));
    burin_ir_destroy(ir);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_dominance), cmocka_unit_test(test_liveness),
        cmocka_unit_test(test_values),    cmocka_unit_test(test_liveness_stays_safe_when_large),
        cmocka_unit_test(test_summary),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
