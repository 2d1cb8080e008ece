/* Reflection and the binding map through the public calls. The modules are mesh.vert and mesh.frag.
 */
#include "harness.h"

#include <burin/bindings.h>
#include <burin/link.h>
#include <burin/reflect.h>

#include <stdlib.h>

enum { VERTEX, FRAGMENT };

static const burin_reflection *item(const burin_reflection *record, const char *list, size_t index)
{
    return burin_reflection_at(burin_reflection_get(record, list), index);
}

static void the_tree_has_words_with_numbers(void **state)
{
    const burin_reflection *root = NULL;
    const module *frag = &modules[FRAGMENT];
    assert_int_equal(burin_reflect(*state, frag->words, frag->count, &root), BURIN_OK);
    const burin_reflection *detail = item(root, "descriptors", 2);
    assert_string_equal(burin_reflection_key(detail, 0), "name");
    assert_string_equal(burin_reflection_text(detail, "name"), "detail");
    assert_int_equal(burin_reflection_number(detail, "count"), 2);
    assert_int_equal(burin_reflection_number(detail, "type"),
                     BURIN_DESCRIPTOR_COMBINED_IMAGE_SAMPLER);
    assert_int_equal(burin_reflection_number(item(detail, "stages", 0), NULL), 0x10);

    assert_null(item(root, "descriptors", 3));
    assert_null(item(root, "mapping", 0));
    assert_int_equal(burin_reflection_kind_of(NULL), BURIN_REFLECTION_NONE);
    assert_int_equal(burin_reflection_count(burin_reflection_get(detail, "name")), 0);
    assert_string_equal(burin_reflection_text(detail, "binding"), "");

    /* It outlasts the module that it describes. */
    free(optimised_in(*state, NULL, &modules[VERTEX]).words);
    assert_string_equal(burin_reflection_text(detail, "name"), "detail");
}

static void failures_give_no_tree(void **state)
{
    const burin_reflection *root = NULL;
    const uint32_t *out = NULL;
    size_t count = 0;
    assert_int_equal(burin_reflect_output(*state, &root), BURIN_ERROR_INVALID_ARGUMENT);
    assert_int_equal(burin_reflect(*state, NULL, 9, &root), BURIN_ERROR_INVALID_ARGUMENT);
    assert_int_equal(burin_reflect(NULL, NULL, 0, NULL), BURIN_ERROR_INVALID_ARGUMENT);
    assert_int_equal(burin_reflect(*state, modules->words, 7, &root), BURIN_ERROR_INVALID_MODULE);
    free(optimised_in(*state, NULL, modules).words);
    assert_int_not_equal(burin_optimize(*state, NULL, modules->words, 7, &out, &count), BURIN_OK);
    assert_int_equal(burin_reflect_output(*state, &root), BURIN_ERROR_INVALID_ARGUMENT);
    assert_null(root);
}

static void expect_camera_at(burin_context *context, uint32_t binding, size_t entry_points)
{
    const burin_reflection *root = NULL;
    assert_int_equal(burin_reflect_output(context, &root), BURIN_OK);
    assert_int_equal(burin_reflection_count(burin_reflection_get(root, "entry_points")),
                     entry_points);
    assert_int_equal(burin_reflection_number(item(root, "descriptors", 0), "binding"), binding);
    const burin_reflection *to = burin_reflection_get(item(root, "mapping", 0), "to");
    assert_int_equal(burin_reflection_number(to, "binding"), binding);
}

static void every_call_maps_once(void **state)
{
    burin_context *context = *state;
    burin_options *options = burin_options_create(NULL);
    burin_binding_map *map = burin_binding_map_create(NULL);
    assert_int_equal(burin_binding_map_move_set(map, 0, BURIN_PART_WHOLE, 0, 10), BURIN_OK);
    assert_int_equal(burin_binding_map_move_set(map, 0, BURIN_PART_WHOLE, 1, 0),
                     BURIN_ERROR_INVALID_ARGUMENT);
    burin_options_set_binding_map(options, map);
    burin_options_set(options, BURIN_OPTION_FLIP_Y, true);

    const module once = optimised_in(context, options, &modules[VERTEX]);
    expect_camera_at(context, 10, 1);

    burin_shader *shader = NULL;
    const uint32_t *out = NULL;
    size_t count = 0;
    assert_int_equal(burin_shader_create(context, options, modules->words, modules->count, &shader),
                     BURIN_OK);
    expect_camera_at(context, 10, 1);
    assert_int_equal(burin_specialize(context, options, shader, &out, &count), BURIN_OK);
    assert_true(has_words(&once, out, count));

    burin_pipeline *pipeline = burin_pipeline_create(NULL);
    for (const module *stage = modules; stage->name; stage++)
        burin_pipeline_add(pipeline, NULL, stage->words, stage->count, NULL);
    assert_int_equal(burin_link(context, options, pipeline), BURIN_OK);
    expect_camera_at(context, 10, 2);

    burin_options_set(options, BURIN_OPTION_SMALL, true);
    free(optimised_in(context, options, &modules[VERTEX]).words);
    expect_camera_at(context, 10, 1);

    free(once.words);
    burin_pipeline_destroy(pipeline);
    burin_shader_destroy(shader);
    burin_binding_map_destroy(map);
    burin_options_destroy(options);
}

int main(int count, char **arguments)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(the_tree_has_words_with_numbers, create_context,
                                        destroy_context),
        cmocka_unit_test_setup_teardown(failures_give_no_tree, create_context, destroy_context),
        cmocka_unit_test_setup_teardown(every_call_maps_once, create_context, destroy_context),
    };
    load_modules(count, arguments);
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    free_modules();
    return failures;
}
