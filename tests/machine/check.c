/* The check that ends the lowering names whatever a faulty one would leave behind. */
#include "passes/machine/machine.h"
#include "pipeline/pipeline.h"
#include "target/state.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include <cmocka.h>

typedef struct leftover {
    const char *code;
    const char *lacks, *has; /* Built-in targets; the second may be NULL. */
    const char *message;
    const char *key, *value; /* One more setting for the first, or NULL. */
} leftover;

static const leftover leftovers[] = {
    {"%v: ptr<Function, f32> = var", "scalar", NULL, "the variable 'v'", NULL, NULL},
    {"%p: ptr<Workgroup, u32> = as_pointer 0u, %i\n%y = load %p", "vec4", NULL, "load is left",
     NULL, NULL},
    {"%y: u32 = load_descriptor %i", "vec4", NULL, "load_descriptor is left", NULL, NULL},
    {"%y = fadd %pair, %pair", "scalar", "vec4", "fadd is left with more components", NULL, NULL},
    {"%y = dot %pair, %pair", "scalar", "vec4", "dot is left with more components", NULL, NULL},
    {"%m: f32x2x2 = construct %pair, %pair\n%y = transpose %m", "vec4", NULL, "transpose is left",
     NULL, NULL},
    {"%y = fsub %x, %x", "vec4", "scalar", "fsub is left, which the target lacks", NULL, NULL},
    {"%y = fclamp %x, %x, %x", "scalar", "vulkan", "fclamp is left", NULL, NULL},
    {"%y = min_num %x, %x", "vec4", "scalar", "min_num is left", NULL, NULL},
    {"%y = umod %i, %i", "scalar", "vulkan", "umod is left", NULL, NULL},
    {"%y = udiv %long, %long", "scalar", "vulkan", "udiv is left", NULL, NULL},
    {"%y = iadd %long, %long", "scalar", "scalar", "iadd is left", "lacks_int64", "add"},
    {"%y = sqrt %double", "scalar", "scalar", "sqrt is left", "lacks_float64", "sqrt"},
    {"%y = fadd %double, %double", "scalar", "scalar", "fadd is left", "float_widths", "32"},
};

/* Returns the message, which is empty if the check passes. */
static const char *check(burin_context *context, const char *code, const char *name,
                         const char *key, const char *value)
{
    char text[1000];
    burin_target *target = NULL;
    snprintf(text, sizeof text,
             "func @f(%%x: f32, %%pair: f32x2, %%i: u32, %%long: u64, %%double: f64) {\n%s\n}\n",
             code);
    assert_int_equal(burin_load_text(context, text, strlen(text)), BURIN_OK);
    assert_int_equal(burin_target_create(NULL, name, &target), BURIN_OK);
    assert_true(!key || burin_target_set(target, key, value) == BURIN_OK);
    const bool passes = burin_check_machine_level(
        &(burin_pass_context){.m = burin_module_of(context), .target = target, .has_target = true});
    burin_target_destroy(target);
    assert_int_equal(passes, !*burin_context_message(context));
    return burin_context_message(context);
}

static void each_is_named_where_the_target_lacks_it(void **state)
{
    (void)state;
    burin_context *context = burin_context_create(NULL);
    for (size_t i = 0; i < sizeof leftovers / sizeof *leftovers; i++) {
        const leftover *row = &leftovers[i];
        const char *message = check(context, row->code, row->lacks, row->key, row->value);
        if (!strstr(message, row->message))
            fail_msg("'%s' gave '%s'", row->code, message);
        if (row->has)
            assert_string_equal(check(context, row->code, row->has, NULL, NULL), "");
    }
    burin_context_destroy(context);
}

static void cooperative_matrices_are_only_carried(void **state)
{
    (void)state;
    burin_context *context = burin_context_create(NULL);
    const char *code = "%m: cooperative_matrix_khr<f32, 3, 16, 16, 2> = construct %x\n"
                       "%y = fsub %m, %m";
    assert_string_equal(check(context, code, "vec4", NULL, NULL), "");
    burin_context_destroy(context);
}

static void a_rasterizer_gets_what_it_needs(void **unused)
{
    static const char vertex[] = "entry_point Vertex, @main, \"main\"\nfunc @main() {\n"
                                 "store_output 0u, 1.0, location=Position, slots=1\n}\n";
    static const char fragment[] = "entry_point Fragment, @main, \"main\"\nfunc @main() {\n}\n";
    static const struct {
        const char *text, *target, *message;
        uint32_t planes;
    } rows[] = {
        {vertex, "minimal", "no PointSize", 0},      {vertex, "scalar", NULL, 0},
        {vertex, "scalar", "no ClipDistance", 1},    {fragment, "minimal", NULL, 0},
        {fragment, "minimal", "no ClipDistance", 1}, {fragment, "scalar", NULL, 1},
    };
    (void)unused;
    burin_context *context = burin_context_create(NULL);
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        const burin_state state = {.clip_planes = rows[i].planes};
        burin_target target;
        assert_int_equal(burin_load_text(context, rows[i].text, strlen(rows[i].text)), BURIN_OK);
        assert_true(burin_init_built_in_target(&target, rows[i].target));
        const bool passes = burin_check_machine_level(&(burin_pass_context){
            .m = burin_module_of(context), .target = &target, .has_target = true, .state = &state});
        assert_int_equal(passes, !rows[i].message);
        assert_true(!rows[i].message || strstr(burin_context_message(context), rows[i].message));
    }
    burin_context_destroy(context);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_is_named_where_the_target_lacks_it),
        cmocka_unit_test(cooperative_matrices_are_only_carried),
        cmocka_unit_test(a_rasterizer_gets_what_it_needs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
