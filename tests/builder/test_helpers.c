/* The visitor, def-use information, decorations, entry points and built-ins, outside any link. */
#include "fixture.h"

#include "analysis/built_in_accesses.h"
#include "analysis/uses.h"
#include "analysis/workgroup_sizes.h"
#include "ir/built_ins.h"
#include "ir/op_index.h"
#include "ir/rewrite.h"

#include <string.h>

#define FUNCTION(body) "func @f(%x: f32) -> f32 {\n" body "\n}\n"
#define SUBTRACTION FUNCTION("%d = fsub %x, 1.0 [exact]\n %s = fmul %d, %d\n return %s")

static burin_ref lower(burin_builder *b, burin_ref inst, void *state)
{
    (void)state;
    const burin_ref x = burin_arg(b->m, inst, 0);
    if (burin_op_of(b->m, inst) == BURIN_OP_FSUB)
        return burin_fadd(b, x, burin_fneg(b, burin_arg(b->m, inst, 1)));
    if (burin_op_of(b->m, inst) == BURIN_OP_FNEG)
        return burin_fmul(b, x, burin_float_like(b, x, -1));
    return 0;
}

static void replaces_instructions(void **state)
{
    (void)state;
    fixture f;
    burin_module *m = open_module(&f, SUBTRACTION);
    assert_false(burin_replace_each_op(m, BURIN_OP_FNEG, lower, NULL));
    assert_true(burin_replace_each_op(m, BURIN_OP_FSUB, lower, NULL));
    expect_module(&f, FUNCTION("%0 = fneg 1.0 [exact]\n %d = fadd %x, %0 [exact]\n"
                               "%s = fmul %d, %d\n return %s"));

    m = open_module(&f, SUBTRACTION);
    const unsigned options = BURIN_REVISIT | BURIN_INHERIT_NO_FLAGS | BURIN_INHERIT_NO_NAME;
    assert_true(burin_replace_each(m, lower, NULL, options));
    assert_false(burin_replace_each(m, lower, NULL, options));
    expect_module(
        &f, FUNCTION("%0 = fmul 1.0, -1.0\n %1 = fadd %x, %0\n %s = fmul %1, %1\n return %s"));
}

static void counts_and_indexes_uses(void **state)
{
    (void)state;
    fixture f;
    burin_module *m =
        open_module(&f, FUNCTION("%a = fmul %x, %x\n %b = fadd %a, %x\n %c = fneg %a\n return %b"));
    const burin_use_counts counts = burin_count_uses(m);
    const burin_use_index index = burin_index_uses(m);
    for (burin_ref ref = 0; ref <= m->count; ref++) {
        const burin_use_list uses = burin_users_of(&index, ref);
        assert_int_equal(uses.count, burin_use_count(&counts, ref));
        burin_for_items(i, uses)
            assert_int_equal(burin_arg(m, uses.items[i].user, uses.items[i].operand), ref);
    }
    assert_int_equal(burin_use_count(&counts, named(m, "x")), 3);
    assert_int_equal(burin_use_count(&counts, named(m, "c")), 0);
    const burin_use_list uses = burin_users_of(&index, named(m, "a"));
    assert_true(uses.count == 2 && uses.items[0].user == named(m, "b"));
    close_module(&f);
}

static const char stages[] =
    "entry_point Vertex, @vertex, \"vertex\", @out\n"
    "entry_point GLCompute, @small, \"small\"\n"
    "entry_point GLCompute, @large, \"large\"\n"
    "execution_mode @small, LocalSize(1, 1, 1)\n"
    "execution_mode @large, LocalSize(64, 2, 1)\n"
    "$Vertex = struct [Block] {\n f32x4 [BuiltIn(Position)]\n f32 [BuiltIn(PointSize)]\n }\n"
    "@out: ptr<Output, $Vertex> = var [Location(3)]\n"
    "func @vertex() {\n %size = deref @out, 1\n store %size, 1.0\n }\n"
    "func @shared() {\n }\n"
    "func @small() {\n call @shared()\n }\n"
    "func @large() {\n call @shared()\n }\n";

static void reads_decorations(void **state)
{
    (void)state;
    fixture f;
    const burin_module *m = open_module(&f, stages);
    const burin_ref out = named(m, "out");
    const burin_ref block = burin_pointee_of(m, out);
    assert_int_equal(burin_get_decoration(m, out, BURIN_DECORATION_LOCATION, 9), 3);
    assert_int_equal(burin_get_decoration(m, block, BURIN_DECORATION_BLOCK, 0), 1);
    assert_int_equal(burin_get_decoration(m, block, BURIN_DECORATION_BUILT_IN, 9), 9);
    assert_int_equal(burin_get_member_decoration(m, block, 1, BURIN_DECORATION_BUILT_IN, 9),
                     BURIN_BUILT_IN_POINT_SIZE);
    assert_int_equal(burin_get_member_decoration(m, block, 1, BURIN_DECORATION_BLOCK, 9), 9);
    close_module(&f);
}

static void finds_built_ins(void **state)
{
    (void)state;
    fixture f;
    burin_module *m = open_module(&f, stages);
    const burin_ref entry = burin_single_entry_point(m, BURIN_EXECUTION_MODEL_VERTEX);
    const uint32_t output = BURIN_STORAGE_CLASS_OUTPUT;
    const burin_built_in_accesses size =
        burin_find_built_in_accesses(m, entry, output, BURIN_BUILT_IN_POINT_SIZE);
    assert_true(size.stores.count == 1 && !size.loads.count && !size.has_others);
    assert_false(
        burin_find_built_in_accesses(m, entry, output, BURIN_BUILT_IN_POSITION).stores.count);

    const uint32_t index = BURIN_BUILT_IN_VERTEX_INDEX;
    assert_false(burin_built_in_variable(m, entry, BURIN_STORAGE_CLASS_INPUT, index));
    const burin_ref var = burin_require_built_in_input(m, entry, index, burin_sint_type(m, 32, 1));
    assert_int_equal(burin_built_in_variable(m, entry, BURIN_STORAGE_CLASS_INPUT, index), var);
    assert_int_equal(burin_require_built_in_input(m, entry, index, 0), var);
    assert_int_equal(burin_arg_count(m, entry), BURIN_ENTRY_INTERFACE + 2);
    close_module(&f);
}

static void tells_entry_points_apart(void **state)
{
    (void)state;
    fixture f;
    burin_module *m = open_module(&f, stages);
    assert_false(burin_single_entry_point(m, BURIN_EXECUTION_MODEL_GL_COMPUTE));
    const burin_ref *entries = burin_entry_points_by_function(m);
    const burin_ref large = entries[named(m, "large")];
    const burin_ref mode = burin_find_execution_mode(m, large, BURIN_EXECUTION_MODE_LOCAL_SIZE);
    assert_int_equal(burin_literal_arg(m, mode, 2), 64);
    burin_ref size[3];
    assert_false(burin_workgroup_size(m, entries[named(m, "vertex")], size));
    assert_true(burin_workgroup_size(m, large, size));
    assert_int_equal(size[1], burin_const_u32(m, 2));

    const burin_function_sizes sizes = burin_workgroup_sizes_by_function(m);
    assert_int_equal(sizes.count, 4);
    burin_for_items(i, sizes) {
        const burin_function_size item = sizes.items[i];
        assert_int_equal(item.size[0] == size[0], item.func == named(m, "large"));
        assert_true(item.func != named(m, "shared") || !item.size[0]);
    }

    burin_keep_only_entry_point(m, large);
    assert_int_equal(burin_single_entry_point(m, BURIN_ANY_MODEL), large);
    expect_module(&f, "entry_point GLCompute, @large, \"large\"\n"
                      "execution_mode @large, LocalSize(64, 2, 1)\n"
                      "func @shared() {\n }\n func @large() {\n call @shared()\n }\n");
}

static void test_every_operation_is_found_by_its_name(void **state)
{
    (void)state;
    for (unsigned op = 0; op < BURIN_OP_COUNT; op++)
        assert_int_equal(burin_op_named(burin_op_table[op].name, strlen(burin_op_table[op].name)),
                         op);
    assert_int_equal(burin_op_named("fadd", 3), BURIN_OP_NONE);
    assert_int_equal(burin_op_named("", 0), BURIN_OP_NONE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_every_operation_is_found_by_its_name),
        cmocka_unit_test(replaces_instructions),
        cmocka_unit_test(counts_and_indexes_uses),
        cmocka_unit_test(reads_decorations),
        cmocka_unit_test(finds_built_ins),
        cmocka_unit_test(tells_entry_points_apart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
