/* Translation to DXIL through the public calls. The modules are pipeline.vert and pipeline.frag. */
#include "harness.h"
#include "heap.h"

#include <burin/reflect.h>
#include <burin/translate.h>

#include <pthread.h>
#include <string.h>

enum { VERTEX, FRAGMENT, THREADS = 4, ROUNDS = 20 };

/* Makes all that a pipeline needs, and continues a hash of it. */
static burin_status make_pipeline(burin_context *context, uint64_t *digest)
{
    burin_translation out[3] = {0};
    const burin_reflection *root = NULL;
    burin_pipeline *pipeline = burin_pipeline_create(NULL);
    for (const module *each = modules; each->name; each++)
        burin_pipeline_add(pipeline, each->name, each->words, each->count, "main");
    burin_status status =
        burin_translate_pipeline(context, NULL, BURIN_LANGUAGE_DXIL, pipeline, out);
    burin_pipeline_destroy(pipeline);
    status = status ? status : burin_root_signature(context, &out[2]);
    status = status ? status : burin_reflect_output(context, &root);
    for (size_t i = 0; i < 3 && !status; i++) {
        assert_memory_equal(out[i].bytes, "DXBC", 4);
        *digest = digest_of(*digest, out[i].bytes, out[i].size);
    }
    return status;
}

static void stages_share_one_reflection(void **state)
{
    uint64_t digest = 0;
    const burin_reflection *root = NULL;
    assert_int_equal(make_pipeline(*state, &digest), BURIN_OK);
    assert_int_equal(burin_reflect_output(*state, &root), BURIN_OK);
    const burin_reflection *d3d12 = burin_reflection_get(root, "d3d12");
    const burin_reflection *shaders = burin_reflection_get(d3d12, "shaders");
    assert_string_equal(burin_reflection_text(burin_reflection_at(shaders, FRAGMENT), "profile"),
                        "ps_6_0");
    assert_int_equal(burin_reflection_number(burin_reflection_at(shaders, VERTEX), "shader_model"),
                     0x60);
    assert_int_equal(burin_reflection_count(burin_reflection_get(d3d12, "bindings")), 3);
    assert_int_equal(burin_reflection_number(burin_reflection_get(d3d12, "push_constants"), "size"),
                     20);
    assert_int_equal(burin_reflection_count(burin_reflection_get(root, "descriptors")), 2);
}

static void any_allocation_may_fail(void **state)
{
    uint64_t expected = 0;
    assert_int_equal(make_pipeline(*state, &expected), BURIN_OK);
    for (size_t nth = 1, has_failed = 1; has_failed; nth = next_allocation(nth)) {
        heap memory = {0};
        const burin_allocator allocator = allocator_of(&memory);
        burin_context *context = burin_context_create(&allocator);
        uint64_t digest = 0;
        memory.first_failure = memory.last_failure = memory.calls + nth;
        const burin_status status = make_pipeline(context, &digest);
        has_failed = memory.calls >= memory.first_failure;
        assert_int_equal(status, has_failed ? BURIN_ERROR_OUT_OF_MEMORY : BURIN_OK);
        memory.last_failure = 0;
        digest = 0;
        assert_int_equal(make_pipeline(context, &digest), BURIN_OK);
        assert_int_equal(digest, expected);
        burin_context_destroy(context);
        assert_int_equal(memory.live, 0);
    }
}

typedef struct variant {
    const burin_shader *shader;
    const char *scale;
    uint64_t digest; /* 0 after a failure. */
} variant;

static void *specialize(void *user)
{
    variant *v = user;
    burin_context *context = burin_context_create(NULL);
    burin_options *options = burin_options_create(NULL);
    burin_translation out;
    burin_options_set_constant_text(options, "SCALE", v->scale);
    v->digest = 0;
    for (int i = 0; i < ROUNDS && burin_translate_shader(context, options, BURIN_LANGUAGE_DXIL,
                                                         v->shader, "main", &out) == BURIN_OK;
         i++)
        v->digest = digest_of(v->digest, out.bytes, out.size);
    burin_options_destroy(options);
    burin_context_destroy(context);
    return NULL;
}

static void threads_specialize_one_shader(void **state)
{
    burin_shader *shader = NULL;
    assert_int_equal(
        burin_shader_create(*state, NULL, modules[VERTEX].words, modules[VERTEX].count, &shader),
        BURIN_OK);
    variant alone[2] = {{shader, "2", 0}, {shader, "3", 0}};
    variant together[THREADS];
    pthread_t threads[THREADS];
    specialize(&alone[0]);
    specialize(&alone[1]);
    assert_true(alone[0].digest && alone[1].digest && alone[0].digest != alone[1].digest);
    for (size_t i = 0; i < THREADS; i++) {
        together[i] = alone[i % 2];
        assert_int_equal(pthread_create(&threads[i], NULL, specialize, &together[i]), 0);
    }
    for (size_t i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
        assert_int_equal(together[i].digest, alone[i % 2].digest);
    }
    burin_translation out;
    assert_int_equal(
        burin_translate_shader(*state, NULL, BURIN_LANGUAGE_DXIL, shader, "absent", &out),
        BURIN_ERROR_INVALID_ARGUMENT);
    burin_shader_destroy(shader);
}

static void only_dxil_has_a_root_signature(void **state)
{
    const module *frag = &modules[FRAGMENT];
    burin_translation out;
    assert_int_equal(
        burin_translate(*state, NULL, BURIN_LANGUAGE_WGSL, frag->words, frag->count, &out),
        BURIN_OK);
    assert_int_equal(burin_root_signature(*state, &out), BURIN_ERROR_INVALID_ARGUMENT);
    assert_null(out.bytes);
    assert_int_equal(burin_root_signature(*state, NULL), BURIN_ERROR_INVALID_ARGUMENT);
    assert_int_equal(burin_translate_shader(*state, NULL, BURIN_LANGUAGE_DXIL, NULL, NULL, &out),
                     BURIN_ERROR_INVALID_ARGUMENT);
}

int main(int count, char **arguments)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stages_share_one_reflection),
        cmocka_unit_test(any_allocation_may_fail),
        cmocka_unit_test(threads_specialize_one_shader),
        cmocka_unit_test(only_dxil_has_a_root_signature),
    };
    load_modules(count, arguments);
    const int failures = cmocka_run_group_tests(tests, create_context, destroy_context);
    free_modules();
    return failures;
}
