/* Building, reading and editing, and passes of one's own. */
#include "helpers.h"

#include <stdlib.h>
#include <string.h>

static void test_a_built_shader_is_its_text(void **state)
{
    (void)state;
    burin_ir *built = burin_ir_create(NULL);
    burin_ir *parsed = loaded(squares_text);
    build_squares(built);
    assert_string_equal(printed(built), printed(parsed));
    const blob first = saved(built, BURIN_IR_SPIRV);
    const blob second = saved(parsed, BURIN_IR_SPIRV);
    assert_int_equal(first.size, second.size);
    assert_memory_equal(first.bytes, second.bytes, first.size);
    free(first.bytes);
    free(second.bytes);
    burin_ir_destroy(built);
    burin_ir_destroy(parsed);
}

static void test_reading(void **state)
{
    (void)state;
    burin_ir *ir = loaded(squares_text);
    const burin_node square = find(ir, "square");
    const burin_node loop = find(ir, "loop");
    const burin_node block = burin_ir_operand(ir, burin_ir_type(ir, find(ir, "data")), 1);
    uint32_t value = 0;
    assert_string_equal(burin_ir_op(ir, burin_ir_operand(ir, square, 1)), "load");
    assert_int_equal(burin_ir_operand(ir, square, 2), 0);
    assert_int_equal(burin_ir_shape_of(ir, square).kind, BURIN_IR_UNSIGNED);
    assert_int_equal(burin_ir_shape_of(ir, block).kind, BURIN_IR_OTHER);
    assert_true(burin_ir_is(ir, square, "relaxed") && burin_ir_is(ir, square, "commutative"));
    assert_false(burin_ir_is(ir, square, "exact") || burin_ir_is(ir, square, "purple"));
    assert_false(burin_ir_is(ir, find(ir, "store"), "eliminable"));
    assert_int_equal(burin_ir_previous(ir, find(ir, "i")), loop);
    assert_int_equal(burin_ir_part(ir, burin_ir_part(ir, burin_ir_part(ir, loop))), loop);
    assert_int_equal(burin_ir_bits(ir, find(ir, "count")), 9);
    assert_string_equal(burin_ir_index_word(ir, find(ir, "entry_point"), "ExecutionModel"),
                        "GLCompute");
    assert_int_equal(burin_ir_index(ir, find(ir, "store"), "MemoryAccess"), 2);
    assert_string_equal(burin_ir_text(ir, burin_ir_operand(ir, find(ir, "entry_point"), 2)),
                        "main");
    assert_true(burin_ir_decoration(ir, find(ir, "data"), BURIN_IR_WHOLE, "Binding", &value));
    assert_int_equal(value, 1);
    assert_true(burin_ir_decoration(ir, block, 0, "Offset", NULL));
    assert_false(burin_ir_decoration(ir, block, BURIN_IR_WHOLE, "Offset", NULL));
    burin_ir_destroy(ir);
}

static void test_sources(void **state)
{
    static const struct {
        const char *operand, *value, *swizzle;
        bool with_modifiers, absolute, negate;
    } cases[] = {
        {"turned", "v", "\3\1", true, true, true}, {"turned", "minus", "\3\1", false, false, false},
        {"twice", "v", "\1\1", true, true, true},  {"size", "v", "\1", true, true, false},
        {"back", "v", "\3\1", true, true, false},  {"mixed", "mixed", "\0\1", true, false, false},
    };
    (void)state;
    burin_ir *ir = loaded("func @f(%v: f32x4) {\n %plus = fabs %v\n %minus = fneg %plus\n"
                          " %turned = shuffle %v, %minus, 7, 5\n %y = extract %turned, 1\n"
                          " %twice: f32x2 = construct %y, %y\n %size = fabs %y\n"
                          " %back = fneg %turned\n %mixed = shuffle %v, %plus, 0, 4\n}");
    for (size_t i = 0; i < COUNT(cases); i++) {
        const burin_node operand = find(ir, cases[i].operand);
        const burin_ir_source source = burin_ir_source_of(ir, operand, cases[i].with_modifiers);
        assert_string_equal(burin_ir_text(ir, source.value), cases[i].value);
        assert_memory_equal(source.swizzle, cases[i].swizzle,
                            burin_ir_shape_of(ir, operand).components);
        assert_int_equal(source.absolute, cases[i].absolute);
        assert_int_equal(source.negate, cases[i].negate);
    }
    burin_ir_destroy(ir);
}

/* Puts the operation that `user` names in place of each product. */
static burin_status swap_products(burin_ir *ir, void *user)
{
    for (burin_node at = burin_ir_first(ir, find(ir, "main")); at; at = burin_ir_next(ir, at)) {
        const burin_node factor = burin_ir_operand(ir, at, 0);
        if (strcmp(burin_ir_op(ir, at), "imul") == 0)
            burin_ir_replace(ir, at, BUILD(ir, at, user, 0, factor, factor));
    }
    return BURIN_OK;
}

static void test_a_pass_of_ones_own(void **state)
{
    (void)state;
    burin_ir *before = loaded(squares_text);
    burin_ir *ir = loaded(squares_text);
    bool changed = false;
    bool same = false;
    expect_ok(ir, burin_ir_add_pass(ir, "test.and", swap_products, "iand"));
    expect_ok(ir, burin_ir_run(ir, NULL, NULL, NULL));
    expect_ok(before, burin_ir_compare(before, ir, &same));
    assert_true(same);

    /* x & x is x, which only the pass that follows knows. */
    expect_ok(ir, burin_ir_run(ir, NULL, "dce, test.and ,algebraic", &changed));
    assert_true(changed);
    assert_int_equal(count_of(ir, "imul") + count_of(ir, "iand"), 0);
    expect_ok(ir, burin_ir_run(ir, NULL, "test.and", &changed));
    assert_false(changed);
    expect_ok(before, burin_ir_compare(before, ir, &same));
    assert_false(same);
    assert_string_not_equal(burin_ir_message(before), "");
    burin_ir_destroy(before);
    burin_ir_destroy(ir);
}

static burin_status remove_load(burin_ir *ir, void *user)
{
    (void)user;
    return burin_ir_remove(ir, find(ir, "load"));
}

static burin_status run_more(burin_ir *ir, void *user)
{
    (void)user;
    burin_ir_destroy(ir);
    return burin_ir_run(ir, NULL, "dce", NULL);
}

static void test_passes_that_fail(void **state)
{
    static const struct {
        const char *passes, *message;
        bool spoils;
    } cases[] = {
        {"dce,test.typo", "there is no pass called 'test.typo'", false},
        {"test.remove(x)", "a comma must follow 'test.remove'", false},
        {"test.remove,dce", "the pass 'test.remove' failed: operand 1 of switch must be", true},
        {"test.nest", "the pass 'test.nest' failed: a pass cannot run passes", true},
        {"test.float", "operand 1 of fadd has the wrong type", true},
    };
    (void)state;
    burin_ir *ir = burin_ir_create(NULL);
    expect_ok(ir, burin_ir_add_pass(ir, "test.remove", remove_load, NULL));
    expect_ok(ir, burin_ir_add_pass(ir, "test.nest", run_more, NULL));
    expect_ok(ir, burin_ir_add_pass(ir, "test.float", swap_products, "fadd"));
    assert_int_equal(burin_ir_add_pass(ir, "test.nest", run_more, NULL),
                     BURIN_ERROR_INVALID_ARGUMENT);
    assert_int_equal(burin_ir_add_pass(ir, "dce", run_more, NULL), BURIN_ERROR_INVALID_ARGUMENT);
    for (size_t i = 0; i < COUNT(cases); i++) {
        load(ir, squares_text);
        assert_int_not_equal(burin_ir_run(ir, NULL, cases[i].passes, NULL), BURIN_OK);
        expect_part(burin_ir_message(ir), cases[i].message);
        assert_int_equal(burin_ir_validate(ir) != BURIN_OK, cases[i].spoils);
    }
    burin_ir_destroy(ir);
}

static void test_editing(void **state)
{
    (void)state;
    burin_ir *ir = loaded(squares_text);
    const burin_node store = find(ir, "store");
    const burin_node choice = find(ir, "switch");
    expect_ok(ir, burin_ir_remove(ir, choice));
    assert_int_equal(burin_ir_next(ir, choice), store);
    assert_string_equal(burin_ir_op(ir, choice), "");
    assert_int_equal(burin_ir_validate(ir), BURIN_ERROR_INVALID_MODULE);
    expect_ok(ir, burin_ir_set_operand(ir, store, 1, find(ir, "i")));
    expect_part(printed(ir), ", %i, Aligned(4)");

    assert_int_equal(BUILD(ir, store, "iadd", 0, choice, choice), 0);
    assert_int_equal(burin_ir_literal(ir, 1), 0);
    assert_int_equal(burin_ir_validate(ir), BURIN_ERROR_INVALID_ARGUMENT);
    expect_part(burin_ir_message(ir), "is no node of this module");
    burin_ir_destroy(ir);
}

static void test_intrinsics_have_named_indices(void **state)
{
    (void)state;
    burin_ir *ir = loaded(squares_text);
    const burin_node i = find(ir, "i");
    const burin_node load = BUILD(ir, find(ir, "store"), "load_shared", burin_ir_type(ir, i), i,
                                  burin_ir_literal(ir, 16));
    const void *bytes = NULL;
    size_t size = 0;
    assert_int_equal(burin_ir_index(ir, load, "base"), 16);
    expect_part(printed(ir), "load_shared %i, base=16");
    assert_int_equal(burin_ir_save(ir, BURIN_IR_SPIRV, &bytes, &size), BURIN_ERROR_UNSUPPORTED);
    expect_ok(ir, burin_ir_save(ir, BURIN_IR_BINARY, &bytes, &size));
    burin_ir_destroy(ir);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_built_shader_is_its_text),
        cmocka_unit_test(test_reading),
        cmocka_unit_test(test_sources),
        cmocka_unit_test(test_a_pass_of_ones_own),
        cmocka_unit_test(test_passes_that_fail),
        cmocka_unit_test(test_editing),
        cmocka_unit_test(test_intrinsics_have_named_indices),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
