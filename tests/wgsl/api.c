/* Translation through the public calls. The modules are pipeline.vert and pipeline.frag. */
#include "harness.h"

#include <burin/reflect.h>
#include <burin/target.h>
#include <burin/translate.h>

#include <string.h>

enum { VERTEX, FRAGMENT };

static burin_status translate(burin_context *context, const burin_options *options,
                              burin_translation *out)
{
    const module *frag = &modules[FRAGMENT];
    return burin_translate(context, options, BURIN_LANGUAGE_WGSL, frag->words, frag->count, out);
}

static burin_pipeline *both_stages(void)
{
    burin_pipeline *pipeline = burin_pipeline_create(NULL);
    for (const module *each = modules; each->name; each++)
        assert_int_equal(burin_pipeline_add(pipeline, each->name, each->words, each->count, "main"),
                         BURIN_OK);
    return pipeline;
}

static void the_text_outlasts_its_reflection(void **state)
{
    burin_translation out;
    const burin_reflection *root = NULL;
    assert_int_equal(translate(*state, NULL, &out), BURIN_OK);
    assert_int_equal(burin_reflect_output(*state, &root), BURIN_OK);
    const burin_reflection *webgpu = burin_reflection_get(root, "webgpu");
    assert_int_equal(burin_reflection_count(burin_reflection_get(webgpu, "bindings")), 3);
    assert_int_equal(burin_reflection_count(burin_reflection_get(root, "mapping")), 3);
    assert_int_equal(strlen(out.bytes), out.size);
    assert_non_null(strstr(out.bytes, "textureSample(albedo, albedo_sampler, uv)"));
}

static void stages_come_back_in_the_order_given(void **state)
{
    burin_translation out[2];
    burin_pipeline *pipeline = both_stages();
    assert_int_equal(burin_translate_pipeline(*state, NULL, BURIN_LANGUAGE_WGSL, pipeline, out),
                     BURIN_OK);
    assert_non_null(strstr(out[VERTEX].bytes, "@location(1) @interpolate(flat) layer: f32"));
    assert_non_null(strstr(out[FRAGMENT].bytes, "@fragment"));
    burin_pipeline_destroy(pipeline);
}

static void mistakes_give_no_text(void **state)
{
    burin_translation out;
    const burin_reflection *root = NULL;
    const module *frag = &modules[FRAGMENT];
    assert_int_equal(translate(NULL, NULL, &out), BURIN_ERROR_INVALID_ARGUMENT);
    assert_int_equal(translate(*state, NULL, NULL), BURIN_ERROR_INVALID_ARGUMENT);
    assert_int_equal(burin_translate_pipeline(*state, NULL, BURIN_LANGUAGE_WGSL, NULL, &out),
                     BURIN_ERROR_INVALID_ARGUMENT);
    assert_int_equal(burin_translate(*state, NULL, BURIN_LANGUAGE_WGSL, frag->words, 9, &out),
                     BURIN_ERROR_INVALID_MODULE);

    burin_target *target = NULL;
    burin_options *options = burin_options_create(NULL);
    assert_int_equal(burin_target_create(NULL, "portable", &target), BURIN_OK);
    burin_options_set_target(options, target);
    assert_int_equal(translate(*state, options, &out), BURIN_ERROR_INVALID_ARGUMENT);
    assert_non_null(strstr(burin_context_message(*state), "'webgpu'"));
    assert_null(out.bytes);
    assert_int_equal(burin_reflect_output(*state, &root), BURIN_ERROR_INVALID_ARGUMENT);
    burin_target_destroy(target);
    burin_options_destroy(options);
}

int main(int count, char **arguments)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_text_outlasts_its_reflection),
        cmocka_unit_test(stages_come_back_in_the_order_given),
        cmocka_unit_test(mistakes_give_no_text),

    };
    load_modules(count, arguments);
    const int failures = cmocka_run_group_tests(tests, create_context, destroy_context);
    free_modules();
    return failures;
}
