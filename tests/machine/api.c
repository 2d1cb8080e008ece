/* Machine level through the public headers: the state's setters, and running out of memory. */
#include "harness.h"

#include <burin/ir.h>
#include <burin/link.h>
#include <burin/target.h>

#include <stdlib.h>
#include <string.h>

enum { R8G8_UNORM = 16, B8G8R8A8_UNORM = 44, D32_SFLOAT = 126, MANY = 100 };

/* Under ASan each object is an allocation of its own, so the later ones are sampled. */
enum { THINNING = 8 };

typedef struct heap {
    size_t calls, first_failure, live;
} heap;

static void *heap_allocate(void *user, size_t size)
{
    heap *self = user;
    if (++self->calls >= self->first_failure)
        return NULL;
    self->live++;
    return memset(test_malloc(size), 0xa5, size);
}

static void heap_release(void *user, void *memory)
{
    ((heap *)user)->live--;
    test_free(memory);
}

static burin_options *options_for(const char *name, const burin_pipeline *pipeline)
{
    burin_options *options = burin_options_create(NULL);
    burin_target *target = NULL;
    assert_int_equal(burin_target_create(NULL, name, &target), BURIN_OK);
    assert_int_equal(burin_options_set_target(options, target), BURIN_OK);
    assert_int_equal(burin_options_set_pipeline(options, pipeline), BURIN_OK);
    burin_target_destroy(target);
    return options;
}

static void setters_refuse_what_is_wrong(void **state)
{
    (void)state;
    const burin_status wrong = BURIN_ERROR_INVALID_ARGUMENT;
    burin_pipeline *pipeline = burin_pipeline_create(NULL);
    for (uint32_t i = MANY; i-- > 0;)
        assert_int_equal(
            burin_pipeline_add_binding(pipeline, i % 3, i, BURIN_DESCRIPTOR_SAMPLER, 1), BURIN_OK);
    assert_int_equal(burin_pipeline_add_binding(pipeline, 1, 4, BURIN_DESCRIPTOR_STORAGE_BUFFER, 1),
                     wrong);
    assert_int_equal(burin_pipeline_add_binding(pipeline, 9, 0, (burin_descriptor_type)MANY, 1),
                     wrong);
    assert_int_equal(burin_pipeline_add_binding(NULL, 0, 0, BURIN_DESCRIPTOR_SAMPLER, 1), wrong);
    assert_int_equal(burin_pipeline_set_vertex_format(pipeline, 32, R8G8_UNORM), wrong);
    assert_int_equal(burin_pipeline_set_color_format(pipeline, 0, D32_SFLOAT), wrong);
    const burin_blend_factor one = BURIN_BLEND_ONE;
    assert_int_equal(burin_pipeline_set_blend(pipeline, 32, one, one, BURIN_BLEND_ADD), wrong);
    assert_int_equal(burin_pipeline_set_blend(pipeline, 0, one, one, (burin_blend_op)5), wrong);
    assert_int_equal(
        burin_pipeline_set_alpha_blend(pipeline, 0, (burin_blend_factor)19, one, BURIN_BLEND_ADD),
        wrong);
    assert_int_equal(burin_pipeline_set_logic_op(pipeline, true, (burin_logic_op)16), wrong);
    assert_int_equal(burin_pipeline_set_samples(pipeline, 3), wrong);
    assert_int_equal(burin_pipeline_set_switch(pipeline, (burin_pipeline_switch)2, true), wrong);
    assert_int_equal(burin_options_set_pipeline(NULL, pipeline), wrong);
    burin_pipeline_destroy(pipeline);
}

static void the_layout_reaches_the_passes(void **state)
{
    (void)state;
    static const char source[] =
        "entry_point GLCompute, @main, \"main\"\n"
        "$Block = struct [Block] { u32 [Offset(0)] }\n"
        "@out: ptr<StorageBuffer, $Block> = var [DescriptorSet(0), Binding(7)]\n"
        "func @main() {\n  %at = deref @out, 0\n  store %at, 1\n}\n";
    burin_pipeline *pipeline = burin_pipeline_create(NULL);
    burin_pipeline_add_binding(pipeline, 0, 7, BURIN_DESCRIPTOR_STORAGE_BUFFER, 1);
    burin_pipeline_add_binding(pipeline, 0, 2, BURIN_DESCRIPTOR_SAMPLED_IMAGE, 3);
    burin_options *options = options_for("scalar", pipeline);
    burin_ir *ir = burin_ir_create(NULL);
    const void *text = NULL;
    size_t size = 0;
    assert_int_equal(burin_ir_load(ir, source, sizeof source - 1), BURIN_OK);
    assert_int_equal(burin_ir_run(ir, options, NULL, NULL), BURIN_OK);
    assert_int_equal(burin_ir_save(ir, BURIN_IR_TEXT, &text, &size), BURIN_OK);
    assert_non_null(strstr(text, "set_descriptor 96u, set=0"));
    assert_int_equal(burin_ir_save(ir, BURIN_IR_SPIRV, &text, &size), BURIN_ERROR_UNSUPPORTED);
    assert_non_null(strstr(burin_ir_message(ir), "machine level"));
    burin_ir_destroy(ir);
    burin_options_destroy(options);
    burin_pipeline_destroy(pipeline);
}

/* Returns false once lowering makes fewer than `nth` allocations. */
static bool fail_nth(const module *input, const burin_options *options, size_t nth)
{
    heap memory = {.first_failure = SIZE_MAX};
    burin_ir *ir = burin_ir_create(&(burin_allocator){heap_allocate, heap_release, &memory});
    assert_int_equal(burin_ir_load(ir, input->words, input->count * sizeof *input->words),
                     BURIN_OK);
    memory.first_failure = memory.calls + nth;
    const burin_status status = burin_ir_run(ir, options, NULL, NULL);
    const bool has_failed = memory.calls >= memory.first_failure;
    assert_int_equal(status == BURIN_ERROR_OUT_OF_MEMORY, has_failed);
    assert_int_not_equal(status, BURIN_ERROR_INTERNAL);
    burin_ir_destroy(ir);
    assert_int_equal(memory.live, 0);
    return has_failed;
}

static void any_allocation_may_fail(void **state)
{
    (void)state;
    size_t failures = 0;
    burin_pipeline *pipeline = burin_pipeline_create(NULL);
    burin_pipeline_set_vertex_format(pipeline, 0, R8G8_UNORM);
    burin_pipeline_set_color_format(pipeline, 0, B8G8R8A8_UNORM);
    for (const char *const *name = (const char *const[]){"scalar", "vec4", NULL}; *name; name++) {
        burin_options *options = options_for(*name, pipeline);
        for (const module *input = modules; input->name; input++)
            for (size_t nth = 1; fail_nth(input, options, nth); nth += 1 + nth / THINNING)
                failures++;
        burin_options_destroy(options);
    }
    burin_pipeline_destroy(pipeline);
    assert_int_not_equal(failures, 0);
}

int main(int count, char **arguments)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(setters_refuse_what_is_wrong),
        cmocka_unit_test(the_layout_reaches_the_passes),
        cmocka_unit_test(any_allocation_may_fail),
    };
    load_modules(count, arguments);
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    free_modules();
    return failures;
}
