/* What a driver does: it picks entry points, links, takes part in lowering, and reads the result.
 */
#include "helpers.h"

#include <burin/target.h>
#include <stdlib.h>
#include <string.h>

static const char pipeline[] =
    "entry_point Vertex, @vertex, \"main\", @in, @position, @used, @unused\n"
    "entry_point Fragment, @fragment, \"main\", @varying, @color\n"
    "execution_mode @fragment, OriginUpperLeft\n"
    "@in: ptr<Input, f32x4> = var [Location(0)]\n"
    "@position: ptr<Output, f32x4> = var [BuiltIn(Position)]\n"
    "@used: ptr<Output, f32x4> = var [Location(0)]\n"
    "@unused: ptr<Output, f32x4> = var [Location(1)]\n"
    "@varying: ptr<Input, f32x4> = var [Location(0)]\n"
    "@color: ptr<Output, f32x4> = var [Location(0)]\n"
    "func @vertex() {\n  %v = load @in\n  store @position, %v\n  store @used, %v\n"
    "  %s = sin %v\n  store @unused, %s\n}\n"
    "func @fragment() {\n  %v = load @varying\n  %c = cos %v\n  %e = exp2 %c\n  store @color, "
    "%e\n}\n";

static const char kernel[] =
    "entry_point GLCompute, @main, \"main\"\nexecution_mode @main, LocalSize(4, 1, 1)\n"
    "$Words = runtime_array<u32> [ArrayStride(4)]\n"
    "$Buffer = struct [Block] { words: $Words [Offset(0)] }\n"
    "@in: ptr<StorageBuffer, $Buffer> = var [DescriptorSet(0), Binding(0)]\n"
    "@out: ptr<StorageBuffer, $Buffer> = var [DescriptorSet(0), Binding(1)]\n"
    "@index: ptr<Input, u32> = var [BuiltIn(LocalInvocationIndex)]\n"
    "func @main() {\n  %i = load @index\n  %far = imul %i, 500\n  %from = deref @in, 0, %far\n"
    "  %word = load %from\n  %third = udiv %word, %i\n  %to = deref @out, 0, %i\n  store %to, "
    "%third\n}\n";

static burin_options *options;

static burin_ir *stage(const char *model)
{
    burin_ir *ir = loaded(pipeline);
    expect_ok(ir, burin_ir_select_entry_point(ir, "main", model));
    return ir;
}

static void test_selecting_an_entry_point(void **state)
{
    (void)state;
    burin_ir *ir = loaded(pipeline);
    assert_int_equal(burin_ir_select_entry_point(ir, "main", NULL), BURIN_ERROR_INVALID_ARGUMENT);
    expect_part(burin_ir_message(ir), "more than one");
    assert_int_equal(burin_ir_select_entry_point(ir, "other", NULL), BURIN_ERROR_INVALID_ARGUMENT);
    assert_int_equal(burin_ir_select_entry_point(ir, NULL, "Pixel"), BURIN_ERROR_INVALID_ARGUMENT);
    assert_int_equal(burin_ir_link(&ir, 1, options), BURIN_ERROR_INVALID_ARGUMENT);
    expect_ok(ir, burin_ir_select_entry_point(ir, NULL, "Fragment"));
    assert_true(count_of(ir, "func") == 1 && count_of(ir, "cos") == 1);
    burin_ir *twice[] = {ir, ir};
    assert_int_equal(burin_ir_link(twice, 2, options), BURIN_ERROR_INVALID_ARGUMENT);
    expect_part(burin_ir_message(ir), "both fragment");
    expect_ok(ir, burin_ir_validate(ir));
    burin_ir_destroy(ir);
}

static bool unless_cos(const burin_ir *ir, burin_node node, void *user)
{
    (void)user;
    return burin_ir_opcode_of(ir, node) != BURIN_IR_OP_COS;
}

static bool never(const burin_ir *ir, burin_node node, void *user)
{
    *(burin_ir_opcode *)user = burin_ir_opcode_of(ir, node);
    return false;
}

/* Appends a digit each for the loads, the input intrinsics, and the exp2 that it meets. */
static burin_status take_census(burin_ir *ir, void *user)
{
    char *end = strchr(user, '\0');
    end[0] = (char)('0' + (count_of(ir, "load") > 0));
    end[1] = (char)('0' + (count_of(ir, "load_interpolated_input") > 0));
    end[2] = (char)('0' + count_of(ir, "exp2"));
    end[3] = ' ';
    return BURIN_OK;
}

static burin_status swap_function(burin_ir *ir, void *user)
{
    const burin_node old = find(ir, "exp2");
    const burin_node operand = burin_ir_operand(ir, old, 0);
    return burin_ir_replace(ir, old,
                            burin_ir_build_op(ir, old, *(burin_ir_opcode *)user, 0, &operand, 1));
}

static void test_linking_with_points_and_filters(void **state)
{
    (void)state;
    char census[16] = "";
    burin_ir_opcode replacement = BURIN_IR_OP_LOG2;
    burin_ir *stages[] = {stage("Fragment"), stage("Vertex")};
    burin_ir *ir = stages[0];
    expect_ok(ir, burin_ir_add_pass(ir, "test.census", take_census, census));
    expect_ok(ir, burin_ir_add_pass(ir, "test.swap", swap_function, &replacement));
    expect_ok(ir, burin_ir_set_passes_at(ir, BURIN_IR_BEFORE_LOWERING, "test.census"));
    expect_ok(ir, burin_ir_set_passes_at(ir, BURIN_IR_AFTER_VARIABLES, "test.census"));
    expect_ok(ir,
              burin_ir_set_passes_at(ir, BURIN_IR_AFTER_ARITHMETIC, "test.census, test.swap, dce"));
    expect_ok(ir, burin_ir_set_filter(ir, "scalarize-alu", unless_cos, NULL));
    assert_int_not_equal(burin_ir_set_passes_at(ir, BURIN_IR_AFTER_VARIABLES, "test.other"),
                         BURIN_OK);
    assert_int_not_equal(burin_ir_set_filter(ir, "dce", unless_cos, NULL), BURIN_OK);
    expect_ok(ir, burin_ir_link(stages, 2, options));
    assert_string_equal(census, "101 011 014 ");
    assert_true(count_of(ir, "cos") == 1 && count_of(ir, "exp2") == 3 && count_of(ir, "log2") == 1);
    assert_true(count_of(stages[1], "store_output") && !count_of(stages[1], "sin"));

    /* A pass that fails takes every stage with it. */
    replacement = BURIN_IR_OP_IADD;
    for (size_t i = 0; i < 2; i++) {
        load(stages[i], pipeline);
        expect_ok(stages[i],
                  burin_ir_select_entry_point(stages[i], NULL, i ? "Vertex" : "Fragment"));
    }
    memset(census, 0, sizeof census);
    assert_int_not_equal(burin_ir_link(stages, 2, options), BURIN_OK);
    expect_part(burin_ir_message(ir), "test.swap");
    assert_int_not_equal(burin_ir_validate(stages[1]), BURIN_OK);
    burin_ir_destroy(stages[0]);
    burin_ir_destroy(stages[1]);
}

static void test_each_filter_keeps_its_instruction(void **state)
{
    static const struct {
        const char *pass, *run, *text;
        burin_ir_opcode kept;
    } cases[] = {
        {"lower-idiv", "lower-idiv", kernel, BURIN_IR_OP_UDIV},
        {"lower-int64", "lower-int64(operations=add)",
         "func @f(%a: u64) -> u64 {\n%b = iadd %a, %a\nreturn %b\n}\n", BURIN_IR_OP_IADD},
        {"lower-fp64", "lower-fp64(operations=floor)",
         "func @f(%a: f64) -> f64 {\n%b = floor %a\nreturn %b\n}\n", BURIN_IR_OP_FLOOR},
        {"lower-indirect", "lower-indirect(modes=local)",
         "func @f(%i: u32) {\n%v: ptr<array<u32, 2>> = var\n%p = deref %v, %i\nstore %p, 1\n}\n",
         BURIN_IR_OP_STORE},
        {"lower-non-uniform", "lower-non-uniform",
         "$B = struct [Block] { x: u32 [Offset(0)] }\n@b: ptr<StorageBuffer, array<$B, 2>> = var "
         "[DescriptorSet(0), Binding(0)]\n"
         "func @f(%i: u32) {\n%p = deref @b, %i, 0 [non_uniform]\nstore %p, 1\n}\n",
         BURIN_IR_OP_STORE},
    };
    (void)state;
    for (size_t i = 0; i < COUNT(cases); i++) {
        burin_ir *ir = loaded(cases[i].text);
        burin_ir_opcode offered = BURIN_IR_OP_NONE;
        bool changed = true;
        expect_ok(ir, burin_ir_set_filter(ir, cases[i].pass, never, &offered));
        expect_ok(ir, burin_ir_run(ir, NULL, cases[i].run, &changed));
        assert_int_equal(offered, cases[i].kept);
        assert_false(changed);
        expect_ok(ir, burin_ir_set_filter(ir, cases[i].pass, NULL, NULL));
        expect_ok(ir, burin_ir_run(ir, NULL, cases[i].run, &changed));
        assert_true(changed);
        burin_ir_destroy(ir);
    }
}

/* Guards the load. A margin beyond its last byte makes the check wrong. */
static bool is_same_with_check(uint32_t margin)
{
    burin_ir *sides[] = {loaded(kernel), loaded(kernel)};
    burin_ir *ir = sides[1];
    bool same = false;
    for (size_t i = 0; i < 2; i++)
        expect_ok(sides[i], burin_ir_run(sides[i], options, NULL, NULL));
    const burin_node access = find(ir, "load_ssbo");
    const burin_node offset = burin_ir_operand(ir, access, 1);
    const burin_node u32 = burin_ir_type(ir, offset);
    const burin_node size = BUILD(ir, access, "buffer_size", u32, burin_ir_operand(ir, access, 0));
    const burin_node last =
        burin_ir_constant(ir, u32, burin_ir_index_of(ir, access, BURIN_IR_INDEX_BASE) + 3 + margin);
    burin_ir_wrap_in_if(
        ir, access, access,
        BUILD(ir, access, "ult", 0, BUILD(ir, access, "iadd", 0, offset, last), size));
    expect_ok(sides[0], burin_ir_compare(sides[0], ir, &same));
    burin_ir_destroy(sides[0]);
    burin_ir_destroy(ir);
    return same;
}

static void test_a_bounds_check_compares_equal(void **state)
{
    (void)state;
    assert_true(is_same_with_check(0));
    assert_false(is_same_with_check(1));
    assert_false(is_same_with_check(16000));
}

static void test_names(void **state)
{
    (void)state;
    burin_ir *ir = loaded(kernel);
    assert_int_equal(burin_ir_opcode_of(ir, burin_ir_literal(ir, UINT32_C(1) << 31)),
                     BURIN_IR_OP_LITERAL);
    assert_int_equal(burin_ir_opcode_of(ir, 0), BURIN_IR_OP_NONE);
    expect_ok(ir, burin_ir_run(ir, options, NULL, NULL));
    const burin_node store = find(ir, "store_ssbo");
    assert_int_equal(burin_ir_opcode_of(ir, store), BURIN_IR_OP_STORE_SSBO);
    assert_int_equal(burin_ir_index_of(ir, store, BURIN_IR_INDEX_ALIGN), 4);
    expect_ok(ir, burin_ir_set_index(ir, store, BURIN_IR_INDEX_ACCESS,
                                     BURIN_IR_ACCESS_COHERENT | BURIN_IR_ACCESS_WRAPS));
    expect_part(printed(ir), "access=coherent|wraps");
    expect_ok(ir, burin_ir_add_operation(ir, "test.op", "result=1"));
    assert_int_equal(
        burin_ir_opcode_of(ir, burin_ir_build(ir, store, "test.op",
                                              burin_ir_number_type(ir, BURIN_IR_FLOAT, 32, 1), NULL,
                                              0)),
        BURIN_IR_OP_CUSTOM);
    assert_int_not_equal(burin_ir_set_index(ir, store, BURIN_IR_INDEX_LOCATION, 0), BURIN_OK);
    expect_part(burin_ir_message(ir), "store_ssbo has no index 'location'");
    burin_ir_destroy(ir);
}

static void test_texture_operands(void **state)
{
    (void)state;
    burin_ir *ir = loaded(
        "$Sparse = struct { i32, f32 }\n"
        "func @f(%t: image<f32, 2D, 0, 0, 0, 1, Unknown>, %s: sampler, %uv: f32x2, %dx: f32x2, "
        "%dy: f32x2, %o: i32x2, %z: f32, %least: f32, %level: i32) {\n"
        "  %a: f32x4 = image_sample_explicit_lod %t, %s, %uv, Grad(%dx, "
        "%dy)|Offset(%o)|MinLod(%least)\n"
        "  %b: $Sparse = image_sparse_sample_dref_explicit_lod %t, %s, %uv, %z, Lod(%least)\n"
        "  %c: i32x2 = image_query_size_lod %t, %level\n}\n");
    static const struct {
        const char *node, *operands[BURIN_IR_TEXTURE_MIN_LOD + 1];
    } cases[] = {
        {"a",
         {"t", "s", "uv", [BURIN_IR_TEXTURE_DX] = "dx", "dy",
          "o", [BURIN_IR_TEXTURE_MIN_LOD] = "least"}},
        {"b", {"t", "s", "uv", "z", [BURIN_IR_TEXTURE_LOD] = "least"}},
        {"c", {"t", [BURIN_IR_TEXTURE_LOD] = "level"}},
        {"uv", {NULL}},
    };
    for (size_t i = 0; i < COUNT(cases); i++)
        for (burin_ir_texture_role role = 0; role <= BURIN_IR_TEXTURE_MIN_LOD; role++)
            assert_int_equal(burin_ir_texture_operand(ir, find(ir, cases[i].node), role),
                             cases[i].operands[role] ? find(ir, cases[i].operands[role]) : 0);
    assert_int_equal(burin_ir_texture_position(ir, find(ir, "a"), BURIN_IR_TEXTURE_DY), 5);
    assert_int_equal(burin_ir_texture_position(ir, find(ir, "a"), BURIN_IR_TEXTURE_LOD),
                     BURIN_IR_ABSENT);
    burin_ir_destroy(ir);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_selecting_an_entry_point),
        cmocka_unit_test(test_linking_with_points_and_filters),
        cmocka_unit_test(test_each_filter_keeps_its_instruction),
        cmocka_unit_test(test_a_bounds_check_compares_equal),
        cmocka_unit_test(test_names),
        cmocka_unit_test(test_texture_operands),
    };
    burin_target *target = NULL;
    options = burin_options_create(NULL);
    if (burin_target_create(NULL, "scalar", &target) || burin_options_set_target(options, target))
        return EXIT_FAILURE;
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    burin_target_destroy(target);
    burin_options_destroy(options);
    return failures;
}
