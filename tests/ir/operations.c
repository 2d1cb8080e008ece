/* Operations from outside. The cases are ones that real drivers have. */
#include "helpers.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define FIXED ", eliminable, reorderable"

static const struct vendor {
    const char *name, *description;
    const char *operands[2];   /* By name. */
    uint32_t components, left; /* Of the result; and how many of two equal ones -O leaves. */
} vendors[] = {
    {"ir3.size", "result=1, bits=32, speculatable" FIXED, {0}, 1, 1},
    {"ir3.bindless", "source0=1, indices=1, result=1" FIXED, {"i", "count"}, 1, 1},
    {"pan.tile",
     "source0=1, indices=1, result=width, eliminable, reads=output",
     {"i", "count"},
     3,
     2},
    {"pan.lod", "source0=1, result=3, reads=uniform" FIXED, {"i"}, 3, 1},
    {"r600.gather",
     "source0=width, indices=1, result=width, eliminable, convergent=off, reads=shared",
     {"i", "count"},
     1,
     2},
    {"v3d.layers", "result=1" FIXED, {0}, 1, 1},
    {"intel.image_param", "source0=any, indices=1, result=width" FIXED, {"data", "count"}, 4, 1},
    {"intel.reloc", "indices=1, result=1, bits=32" FIXED, {"count"}, 1, 1},
};

static burin_ir *with_vendors(void)
{
    burin_ir *ir = burin_ir_create(NULL);
    for (size_t i = 0; i < COUNT(vendors); i++)
        expect_ok(ir, burin_ir_add_operation(ir, vendors[i].name, vendors[i].description));
    return ir;
}

/* Just ahead of the store. "count" stands for an index. Returns its first component. */
static burin_node use(burin_ir *ir, const struct vendor *v, uint32_t index)
{
    burin_node operands[2];
    size_t count = 0;
    for (; count < 2 && v->operands[count]; count++)
        operands[count] = strcmp(v->operands[count], "count") == 0 ? burin_ir_literal(ir, index)
                                                                   : find(ir, v->operands[count]);
    const burin_node store = find(ir, "store");
    const burin_node type = burin_ir_number_type(ir, BURIN_IR_UNSIGNED, 32, v->components);
    const burin_node made = burin_ir_build(ir, store, v->name, type, operands, count);
    assert_string_equal(burin_ir_op(ir, made), v->name);
    assert_int_equal(burin_ir_operand_count(ir, made), count);
    return v->components > 1 ? BUILD(ir, store, "extract", 0, made, burin_ir_literal(ir, 0)) : made;
}

static void store_product(burin_ir *ir, burin_node a, burin_node b)
{
    const burin_node store = find(ir, "store");
    expect_ok(ir, burin_ir_set_operand(ir, store, 1, BUILD(ir, store, "imul", 0, a, b)));
}

/* Into a burin_ir that has never heard of the operation. */
static void expect_round_trip(burin_ir *ir, burin_ir_form form)
{
    burin_ir *other = burin_ir_create(NULL);
    const blob file = saved(ir, form);
    expect_ok(other, burin_ir_load(other, file.bytes, file.size));
    assert_string_equal(printed(other), printed(ir));
    burin_ir_destroy(other);
    free(file.bytes);
}

static void test_they_are_stored_and_optimised(void **state)
{
    (void)state;
    burin_ir *ir = with_vendors();
    for (const struct vendor *v = vendors; v < vendors + COUNT(vendors); v++) {
        const void *bytes = NULL;
        size_t size = 0;
        load(ir, squares_text);
        use(ir, v, 6);
        expect_ok(ir, burin_ir_run(ir, NULL, "dce", NULL));
        expect_ok(ir, burin_ir_save(ir, BURIN_IR_SPIRV, &bytes, &size));
        const burin_node first = use(ir, v, 5);
        store_product(ir, first, use(ir, v, 5));
        expect_round_trip(ir, BURIN_IR_TEXT);
        expect_round_trip(ir, BURIN_IR_BINARY);
        expect_ok(ir, burin_ir_run(ir, NULL, NULL, NULL));
        assert_int_equal(count_of(ir, v->name), v->left);
        assert_int_equal(burin_ir_save(ir, BURIN_IR_SPIRV, &bytes, &size), BURIN_ERROR_UNSUPPORTED);
        expect_part(burin_ir_message(ir), v->name);
    }
    burin_ir_destroy(ir);
}

static void test_indices_are_part_of_identity(void **state)
{
    (void)state;
    burin_ir *ir = with_vendors();
    load(ir, squares_text);
    const burin_node first = use(ir, &vendors[7], 1);
    store_product(ir, first, use(ir, &vendors[7], 2));
    expect_ok(ir, burin_ir_run(ir, NULL, NULL, NULL));
    assert_int_equal(count_of(ir, "intel.reloc"), 2);
    burin_ir_destroy(ir);
}

/* How many -O leaves of two loads with the operation between them. */
static unsigned loads_round(const char *description, const char *instruction)
{
    char text[600];
    snprintf(text, sizeof text,
             "$B = struct [Block] { u32 [Offset(0)] }\n"
             "@b: ptr<StorageBuffer, $B> = var [DescriptorSet(0), Binding(0)]\n"
             "@op = operation \"test.op\", \"%s\"\n"
             "func @f() -> u32 {\n %%p = deref @b, 0\n %%w = load %%p\n %s @op\n"
             " %%x = load %%p\n %%z = imul %%w, %%x\n return %%z\n}\n",
             description, instruction);
    burin_ir *ir = loaded(text);
    expect_ok(ir, burin_ir_run(ir, NULL, NULL, NULL));
    const unsigned count = count_of(ir, "load");
    burin_ir_destroy(ir);
    return count;
}

static void test_effects(void **state)
{
    (void)state;
    assert_int_equal(loads_round("", "foreign_effect"), 2);
    assert_int_equal(loads_round("writes=global", "foreign_effect"), 2);
    assert_int_equal(loads_round("writes=shared", "foreign_effect"), 1);
    assert_int_equal(loads_round("result=1" FIXED, "%y: u32 = foreign_fixed"), 1);
}

static void test_unsound_descriptions(void **state)
{
    static const char *const cases[][2] = {
        {"source0=width, result=width, reads=shared" FIXED, "reads writable memory"},
        {"result=width, reads=output" FIXED, "reads writable memory"},
        {"result=1, eliminable, writes=storage", "write nothing"},
        {"result=1, reorderable", "must be eliminable"},
        {"result=1, convergent" FIXED, "not convergent"},
        {"result=1, eliminable, speculatable", "must be reorderable"},
        {"source1=1", "without a gap"},
        {"indices=17", "at most 16"},
        {"result=5", "takes 1|2|3|4|width|any"},
    };
    (void)state;
    burin_ir *ir = with_vendors();
    for (size_t i = 0; i < COUNT(cases); i++) {
        assert_int_equal(burin_ir_add_operation(ir, "test.op", cases[i][0]),
                         BURIN_ERROR_INVALID_ARGUMENT);
        expect_part(burin_ir_message(ir), cases[i][1]);
    }
    assert_int_equal(burin_ir_add_operation(ir, "iadd", ""), BURIN_ERROR_INVALID_ARGUMENT);
    assert_int_equal(burin_ir_add_operation(ir, "pan.lod", ""), BURIN_ERROR_INVALID_ARGUMENT);
    burin_ir_destroy(ir);
}

static void test_wrong_uses(void **state)
{
    static const char *const cases[][3] = {
        {"test.op", "%y: u32x2 = foreign_pure @op, %v, 1", "other effects"},
        {"test.op", "%y: u32x2 = foreign_fixed @op, %v", "number of operands"},
        {"test.op", "%y: u32x3 = foreign_fixed @op, %v, 1", "number of components"},
        {"test.op", "%y: u16x2 = foreign_fixed @op, %v, 1", "the result is not"},
        {"test.op", "%y: u32x2 = foreign_fixed @op, %v, %n", "integer constant"},
        {"iadd", "", "needs a dot"},
        {"pan.lod", "", "another description of 'pan.lod'"},
    };
    (void)state;
    burin_ir *ir = with_vendors();
    for (size_t i = 0; i < COUNT(cases); i++) {
        char text[300];
        snprintf(text, sizeof text,
                 "@op = operation \"%s\", \"source0=width, result=width, bits=32, indices=1" FIXED
                 "\"\nfunc @f(%%v: u32x2, %%n: u32) {\n%s\n}",
                 cases[i][0], cases[i][1]);
        assert_int_not_equal(burin_ir_load(ir, text, strlen(text)), BURIN_OK);
        expect_part(burin_ir_message(ir), cases[i][2]);
    }
    burin_ir_destroy(ir);
}

/* Serves as both the meaning and the bound of "ir3.bindless". */
static bool add(void *user, const uint64_t *in, size_t in_count, uint64_t *out, size_t out_count)
{
    assert_int_equal(burin_ir_start(user, 0), BURIN_ERROR_INVALID_ARGUMENT);
    assert_true(in_count == 2 && out_count == 1);
    *out = in[0] + in[1];
    return *out <= UINT32_MAX;
}

static bool follow(void *user, const uint64_t *in, size_t in_count, uint64_t *out, size_t out_count)
{
    (void)user;
    *out = in[0];
    return in_count && out_count;
}

static void test_interpreting(void **state)
{
    (void)state;
    burin_ir *ir = with_vendors();
    burin_ir *plain = loaded(squares_text);
    bool same = true;
    const burin_node i = find(plain, "i");
    const burin_node five = burin_ir_constant(plain, burin_ir_type(plain, i), 5);
    store_product(plain, i, BUILD(plain, find(plain, "store"), "iadd", 0, i, five));
    for (uint32_t index = 4; index < 6; index++) {
        load(ir, squares_text);
        store_product(ir, find(ir, "i"), use(ir, &vendors[1], index));
        expect_ok(ir, burin_ir_set_callback(ir, "ir3.bindless", "evaluate", NULL, NULL));
        assert_int_equal(burin_ir_compare(plain, ir, &same), BURIN_ERROR_UNSUPPORTED);
        expect_part(burin_ir_message(plain), "no callback to execute 'ir3.bindless'");
        expect_ok(ir, burin_ir_set_callback(ir, "ir3.bindless", "evaluate", add, ir));
        expect_ok(plain, burin_ir_compare(plain, ir, &same));
        assert_int_equal(same, index == 5);
    }
    burin_ir_destroy(plain);
    burin_ir_destroy(ir);
}

static void test_analyses_call_back(void **state)
{
    (void)state;
    burin_ir *ir = with_vendors();
    load(ir, squares_text);
    const burin_node store = find(ir, "store");
    const burin_node u32 = burin_ir_type(ir, find(ir, "i"));
    const burin_node small =
        BUILD(ir, store, "iand", 0, find(ir, "i"), burin_ir_constant(ir, u32, 7));
    const burin_node handle = BUILD(ir, store, "ir3.bindless", u32, small, burin_ir_literal(ir, 3));
    const burin_node unknown = use(ir, &vendors[5], 0);
    const burin_node other =
        BUILD(ir, store, "ir3.bindless", u32, unknown, burin_ir_literal(ir, 3));
    assert_int_equal(answer(ir, "upper-bound", handle, 0), UINT32_MAX);
    assert_false(answer(ir, "uniform", handle, 0));
    expect_ok(ir, burin_ir_set_callback(ir, "ir3.bindless", "upper-bound", add, ir));
    expect_ok(ir, burin_ir_set_callback(ir, "ir3.bindless", "uniform", follow, NULL));
    assert_int_equal(answer(ir, "upper-bound", handle, 0), 10);
    assert_true(answer(ir, "uniform", handle, 0));
    assert_false(answer(ir, "uniform", other, 0));

    /* The bound makes this mask needless. */
    store_product(ir, small, BUILD(ir, store, "iand", 0, handle, burin_ir_constant(ir, u32, 15)));
    expect_ok(ir, burin_ir_run(ir, NULL, "range-analysis,algebraic,dce", NULL));
    assert_int_equal(count_of(ir, "iand"), 1);
    burin_ir_destroy(ir);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_they_are_stored_and_optimised),
        cmocka_unit_test(test_indices_are_part_of_identity),
        cmocka_unit_test(test_effects),
        cmocka_unit_test(test_unsound_descriptions),
        cmocka_unit_test(test_wrong_uses),
        cmocka_unit_test(test_interpreting),
        cmocka_unit_test(test_analyses_call_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
