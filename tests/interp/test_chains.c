/* Comparing chains of stages, and surviving the failure of any allocation on the way. */
#include "interp/verify/verify.h"
#include "pipeline/equivalence.h"
#include "pipeline/pipeline.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

/* The varying's location and its interpolation, the point size, and the second colour. */
typedef struct variant {
    int location;
    const char *interpolation, *point_size, *second_colour;
} variant;

static const variant plain = {0, "", "1.0", "0.5"};

static const char vertex[] = "entry_point Vertex, @main, \"main\", @in, @out, @size\n"
                             "@in: ptr<Input, f32> = var [Location(0)]\n"
                             "@out: ptr<Output, f32> = var [Location(%d)]\n"
                             "@size: ptr<Output, f32> = var [BuiltIn(PointSize)]\n"
                             "func @main() {\n  %%x = load @in\n  store @out, %%x\n"
                             "  store @size, %s\n}\n";
static const char fragment[] = "entry_point Fragment, @main, \"main\", @in, @first, @second\n"
                               "@in: ptr<Input, f32> = var [Location(%d)%s]\n"
                               "@first: ptr<Output, f32> = var [Location(0)]\n"
                               "@second: ptr<Output, f32> = var [Location(1)]\n"
                               "func @main() {\n  %%x = load @in\n  store @first, %%x\n"
                               "  store @second, %s\n}\n";

/* How many more allocations succeed; negative for all. */
static long allowance = -1;

static void *allocate(void *user, size_t size)
{
    (void)user;
    return allowance < 0 || allowance-- > 0 ? malloc(size) : NULL;
}

static void release(void *user, void *memory)
{
    (void)user;
    free(memory);
}

static burin_entry_shader load(burin_context *context, const char *text)
{
    assert_int_equal(burin_load_text(context, text, strlen(text)), BURIN_OK);
    burin_entry_shader shader = {burin_module_of(context), 0, NULL};
    burin_for_declarations(ref, shader.m)
        shader.entry = burin_op_of(shader.m, ref) == BURIN_OP_ENTRY_POINT ? ref : shader.entry;
    return shader;
}

static burin_verdict compare_within(variant other, burin_verify_options how, long allocations)
{
    const burin_allocator allocator = {allocate, release, NULL};
    burin_context *contexts[4];
    burin_entry_shader shaders[4];
    for (int i = 0; i < 4; i++) {
        char text[1024];
        variant v = i < 2 ? plain : other;
        if (i % 2)
            snprintf(text, sizeof text, fragment, v.location, v.interpolation, v.second_colour);
        else
            snprintf(text, sizeof text, vertex, v.location, v.point_size);
        contexts[i] = burin_context_create(&allocator);
        shaders[i] = load(contexts[i], text);
    }
    allowance = allocations;
    burin_verdict verdict = burin_verify_chains(shaders, shaders + 2, 2, &how);
    allowance = -1;
    for (int i = 0; i < 4; i++)
        burin_context_destroy(contexts[i]);
    return verdict;
}

static burin_answer compare(variant other, burin_verify_options how)
{
    return compare_within(other, how, -1).answer;
}

static void varyings_may_move_but_keep_their_interpolation(void **state)
{
    (void)state;
    static const char *const others[] = {", Flat", ", NoPerspective", ", Centroid", ", Sample"};
    assert_int_equal(compare((variant){5, "", "1.0", "0.5"}, (burin_verify_options){0}),
                     BURIN_SAME);
    for (size_t i = 0; i < sizeof others / sizeof *others; i++)
        assert_int_equal(compare((variant){5, others[i], "1.0", "0.5"},
                                 (burin_verify_options){.equivalence = BURIN_SAME_FLOATS}),
                         BURIN_DIFFERENT);
}

static void outputs_count_unless_dropped(void **state)
{
    (void)state;
    const variant sized = {0, "", "2.0", "0.5"};
    const variant tinted = {0, "", "1.0", "0.25"};
    assert_int_equal(compare(sized, (burin_verify_options){0}), BURIN_DIFFERENT);
    assert_int_equal(compare(sized, (burin_verify_options){.drops_point_size = true}), BURIN_SAME);
    assert_int_equal(compare(tinted, (burin_verify_options){.dropped_colors = 0x0f}),
                     BURIN_DIFFERENT);
    assert_int_equal(compare(tinted, (burin_verify_options){.dropped_colors = 0xf0}), BURIN_SAME);
}

static void lack_of_memory_is_never_an_answer(void **state)
{
    (void)state;
    const variant tinted = {0, "", "1.0", "0.25"};
    const burin_verify_options how = {.equivalence = BURIN_SAME_FLOATS};
    long allocations = 0;
    burin_verdict verdict;
    while ((verdict = compare_within(tinted, how, allocations)).answer == BURIN_NOT_CHECKED) {
        assert_string_equal(verdict.text, "out of memory");
        allocations++;
    }
    assert_int_equal(verdict.answer, BURIN_DIFFERENT);
    assert_true(allocations > 2);
}

static burin_equivalence equivalence_after(const char *list)
{
    burin_verify_options how = {0};
    burin_allow_for_list(&how, list, NULL);
    return how.equivalence;
}

static void passes_are_held_to_their_rows(void **state)
{
    (void)state;
    assert_int_equal(equivalence_after("large-constants(least=2),cse"), BURIN_SAME_BITS);
    assert_int_equal(equivalence_after("cse,large-constants (set=1,binding=2)"),
                     BURIN_NOT_THE_SAME);
    assert_int_equal(equivalence_after("lower-mediump,lower-fp64"), BURIN_SAME_RELAXED);
    assert_int_equal(equivalence_after("lower-system-values(lacks=helper)"), BURIN_SAME_BITS);
    assert_int_equal(equivalence_after("lower-system-values(lacks=helper+vertex-index)"),
                     BURIN_NOT_THE_SAME);
    assert_int_equal(equivalence_after("lower-fs-intrinsics(adjust-depth=off)"), BURIN_SAME_BITS);
    assert_int_equal(equivalence_after("lower-fs-intrinsics(adjust-depth)"), BURIN_NOT_THE_SAME);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(varyings_may_move_but_keep_their_interpolation),
        cmocka_unit_test(outputs_count_unless_dropped),
        cmocka_unit_test(lack_of_memory_is_never_an_answer),
        cmocka_unit_test(passes_are_held_to_their_rows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
