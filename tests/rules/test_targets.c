/* What the passes do for targets other than plain Vulkan. */
#include "passes/passes.h"
#include "straight_line.h"
#include "target/target.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <string.h>

#include <cmocka.h>

static bool apply_late_rules(burin_pass_context *c)
{
    return burin_algebraic_late(c, &(burin_algebraic_late_options){.repeat = true});
}

typedef struct trial {
    bool (*pass)(burin_pass_context *m);
    const char *feature; /* Or NULL. */
    const char *declarations, *body;
    const char *wanted; /* In the result. */
} trial;

#define ARRAY(storage, type) "@array: ptr<" storage ", " type "> = var\n"
#define INDEXING "%r = amul %i, %j\n%k = iadd %r, 1\n%p = deref @array, %k\nstore %p, %a\n"
#define BUFFER(type)                                                                               \
    "$A = " type " [ArrayStride(4)]\n$B = struct [Block] { $A [Offset(0)] }\n"                     \
    "@buffer: ptr<StorageBuffer, $B> = var [DescriptorSet(0), Binding(0)]\n"
#define IN_BUFFER "%p = deref @buffer, 0, %r\nstore %p, %a\n"
#define STAGE(model) "entry_point " model ", @main, \"main\"\n"
#define SUM "%m = fmul %a, %b\n%r = fadd %m, %b\nstore @out, %r\n"

static const trial trials[] = {
    {burin_lower_amul, "imul24", ARRAY("Workgroup", "array<f32, 64>"), INDEXING, "%r = imul24 "},
    {burin_lower_amul, NULL, ARRAY("Workgroup", "array<f32, 64>"), INDEXING, "%r = imul "},
    {burin_lower_amul, "imul24", ARRAY("Private", "array<f32, 9000000>"), INDEXING, "%r = imul "},
    /* One product feeds both a small array and something else. */
    {burin_lower_amul, "imul24", ARRAY("Workgroup", "array<f32, 64>"),
     INDEXING "%f: f32 = u2f %k\nstore @out, %f\n", "%r = imul "},
    {burin_lower_amul, "imul24", BUFFER("runtime_array<f32>"), "%r = amul %i, 12\n" IN_BUFFER,
     "%r = imul "},
    /* Truncation could bring a stray index back within a robust buffer. */
    {burin_lower_amul, "imul24", BUFFER("array<f32, 64>"), "%r = amul %i, 12\n" IN_BUFFER,
     "%r = imul "},
    {burin_lower_amul, "imul24", BUFFER("runtime_array<f32>"),
     "%s = iand %i, 255\n%r = amul %s, 12\n" IN_BUFFER, "%r = imul24 "},

    {apply_late_rules, "fast-fma", STAGE("Fragment"), SUM, "%r = fma %a, %b, %b"},
    {apply_late_rules, "saturate", STAGE("Fragment"), SUM, "%r = fadd "},
    {apply_late_rules, "fast-fma", STAGE("Vertex"), SUM, "%r = fadd "},
    {apply_late_rules, "fast-fma", STAGE("Fragment"), SUM "store @out, %m\n", "%r = fadd "},

    {apply_late_rules, "saturate", "", "%r = fsat %a\nstore @out, %r\n", "%r = fsat %a"},
    {apply_late_rules, NULL, "", "%r = fsat %a\nstore @out, %r\n", "%r = select "},

    /* A lowering fires on what is exact, and its replacement is exact too. */
    {burin_algebraic, "no-fma", "", "%r = fma %a, %b, %b [exact]\nstore @out, %r\n",
     "fmul %a, %b [exact]"},
};

static void each_trial_holds(void **unused)
{
    (void)unused;
    burin_context *context = burin_context_create(NULL);
    for (const trial *t = trials; t < trials + sizeof trials / sizeof *trials; t++) {
        burin_target target = {0};
        assert_true(!t->feature || burin_target_set_feature(&target, t->feature, true));
        burin_module *m = parse(context,
                                "%s@out: ptr<Private, f32> = var\nfunc @main() {\n}\n"
                                "func @f(%%a: f32, %%b: f32, %%i: u32, %%j: u32) {\n%s}",
                                t->declarations, t->body);
        assert_non_null(m);
        t->pass(&(burin_pass_context){.m = m, .target = &target, .has_target = true});
        const char *text = NULL;
        size_t length = 0;
        assert_int_equal(burin_store_text(context, &text, &length), BURIN_OK);
        if (!strstr(text, t->wanted))
            fail_msg("no '%s' in\n%s", t->wanted, text);
    }
    burin_context_destroy(context);
}

static void features_are_set_by_name(void **unused)
{
    (void)unused;
    burin_target target = {0};
    assert_true(burin_target_set_feature(&target, "vec4", true));
    assert_true(burin_target_set_feature(&target, "bfe", true));
    assert_true(burin_target_set_feature(&target, "vec4", false));
    assert_false(burin_target_set_feature(&target, "vec5", true));
    assert_int_equal(target.features, BURIN_FEATURE_BIT(BFE));
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_trial_holds),
                                       cmocka_unit_test(features_are_set_by_name)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
