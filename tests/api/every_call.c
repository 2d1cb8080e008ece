/* Every public function, with each allocation failing in turn. A call says that it is out of memory
 * just when an allocation failed in it, and nothing leaks. test_symbols.py checks that none is
 * missing here. The modules are a vertex stage, its fragment stage, and one with constants. */
#include "harness.h"
#include "heap.h"

#include <burin/bindings.h>
#include <burin/ir.h>
#include <burin/link.h>
#include <burin/reflect.h>
#include <burin/target.h>
#include <burin/translate.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { VERTEX, FRAGMENT, SPECIALISABLE };
enum { R8G8B8A8_UNORM = 37, MANY_SETTINGS = 20, MANY_EDITS = 300 };

/* Under ASan each piece of an arena is an allocation, so the later ones are sampled. */
enum { THINNING = 100 };

static heap memory;
static burin_allocator allocator;
static size_t reported;

static bool was_starved(burin_status status, const char *call)
{
    const bool is_starved = memory.refusals > reported;
    reported = memory.refusals;
    if (status != (is_starved ? BURIN_ERROR_OUT_OF_MEMORY : BURIN_OK))
        fail_msg("allocation %zu: status %d from %s", memory.first_failure, status, call);
    return is_starved;
}

/* A failure harms nothing, so the same call then succeeds. */
#define RETRY(call) (void)(was_starved(call, #call) && was_starved(call, #call))
#define MADE(call) ((call) ? BURIN_OK : BURIN_ERROR_OUT_OF_MEMORY)

/* A failure spoils the IR's module. */
#define FAILS(call) was_starved(call, #call)

/* Each job returns a digest of its outputs. */
static void fail_each_allocation(uint64_t (*job)(size_t), size_t choice)
{
    uint64_t usual = 0;
    for (size_t nth = 0;; nth += 1 + nth / THINNING) {
        memory = (heap){.first_failure = nth, .last_failure = nth};
        allocator = allocator_of(&memory);
        reported = 0;
        const uint64_t digest = job(choice);
        usual = nth ? usual : digest;
        assert_int_equal(digest, usual);
        assert_int_equal(memory.live, 0);
        assert_int_equal(memory.refusals, reported);
        if (nth && !memory.refusals)
            return;
    }
}

static burin_options *create_options(const char *built_in)
{
    burin_options *options = NULL;
    burin_target *target = NULL;
    RETRY(MADE(options = burin_options_create(&allocator)));
    RETRY(burin_options_set(options, BURIN_OPTION_FREEZE, true));
    RETRY(burin_target_create(&allocator, built_in, &target));
    RETRY(burin_target_set(target, "integer_division", "off"));
    RETRY(burin_options_set_target(options, target));
    burin_target_destroy(target);
    return options;
}

static burin_pipeline *create_pipeline(void)
{
    const uint32_t write_mask = 0xf;
    burin_pipeline *pipeline = NULL;
    RETRY(MADE(pipeline = burin_pipeline_create(&allocator)));
    for (const module *stage = modules; stage <= modules + FRAGMENT; stage++)
        RETRY(burin_pipeline_add(pipeline, stage->name, stage->words, stage->count, NULL));
    RETRY(burin_pipeline_set_topology(pipeline, BURIN_TOPOLOGY_TRIANGLES));
    RETRY(burin_pipeline_set_polygon_mode(pipeline, BURIN_POLYGON_MODE_FILL));
    RETRY(burin_pipeline_set_attachments(pipeline, &write_mask, 1));
    RETRY(burin_pipeline_promise(pipeline, BURIN_PROMISE_NO_ALPHA_TO_COVERAGE, true));
    for (uint32_t i = 0; i < MANY_SETTINGS; i++)
        RETRY(burin_pipeline_add_binding(pipeline, 0, i, BURIN_DESCRIPTOR_UNIFORM_BUFFER, 1));
    RETRY(burin_pipeline_set_vertex_format(pipeline, 0, R8G8B8A8_UNORM));
    RETRY(burin_pipeline_set_color_format(pipeline, 0, R8G8B8A8_UNORM));
    RETRY(burin_pipeline_set_blend(pipeline, 0, BURIN_BLEND_ONE, BURIN_BLEND_ONE, BURIN_BLEND_ADD));
    RETRY(burin_pipeline_set_alpha_blend(pipeline, 0, BURIN_BLEND_ONE, BURIN_BLEND_ONE,
                                         BURIN_BLEND_MAX));
    RETRY(burin_pipeline_set_logic_op(pipeline, false, BURIN_LOGIC_XOR));
    for (uint32_t i = 0; i < MANY_SETTINGS; i++)
        RETRY(burin_pipeline_set_texture_parameter(pipeline, 1, i, BURIN_PARAMETER_MAG_FILTER, 1));
    RETRY(burin_pipeline_set_clip_planes(pipeline, 0, 0));
    RETRY(burin_pipeline_set_clip_distances(pipeline, 0));
    RETRY(burin_pipeline_set_clip_location(pipeline, 30));
    RETRY(burin_pipeline_set_samples(pipeline, 1));
    RETRY(burin_pipeline_set_tessellation(pipeline, BURIN_TESSELLATION_INPUT_VERTICES, 3));
    RETRY(burin_pipeline_set_payload_size(pipeline, 0));
    RETRY(burin_pipeline_set_switch(pipeline, BURIN_SWITCH_SAMPLE_SHADING, true));
    return pipeline;
}

static uint64_t optimise_and_specialise(size_t unused)
{
    (void)unused;
    const module *input = &modules[SPECIALISABLE];
    const uint32_t *words = NULL;
    size_t count = 0;
    burin_context *context = NULL;
    burin_shader *shader = NULL;
    burin_options *options = create_options(NULL);
    RETRY(MADE(context = burin_context_create(&allocator)));
    for (uint32_t id = 0; id < MANY_SETTINGS; id++)
        RETRY(burin_options_set_constant(options, id, &id, sizeof id));
    burin_options_clear_constants(options);
    RETRY(burin_options_set_constant_text(options, "0", "1"));
    RETRY(burin_options_set_passes(options, "dce"));
    RETRY(burin_optimize(context, options, input->words, input->count, &words, &count));
    const uint64_t digest = digest_of(0, words, count * sizeof *words);
    RETRY(burin_options_set_passes(options, NULL));
    RETRY(burin_shader_create(context, NULL, input->words, input->count, &shader));
    RETRY(burin_specialize(context, options, shader, &words, &count));
    const uint64_t both = digest_of(digest, words, count * sizeof *words);
    assert_string_equal(burin_context_message(context), "");
    assert_string_not_equal(burin_version(), "");
    burin_shader_destroy(shader);
    burin_context_destroy(context);
    burin_options_destroy(options);
    return both;
}

static const char *const targets[] = {"vulkan", "portable", "scalar", "vec4"};
enum { SPIRV_TARGETS = 2 };

static uint64_t link_stages(size_t target)
{
    burin_options *options = create_options(targets[target]);
    burin_pipeline *pipeline = create_pipeline();
    burin_context *context = NULL;
    size_t count = 0;
    RETRY(MADE(context = burin_context_create(&allocator)));
    RETRY(burin_link(context, options, pipeline));
    const uint32_t *words = burin_linked_stage(context, BURIN_STAGE_FRAGMENT, &count);
    const uint64_t digest = digest_of(0, words, count * sizeof *words);
    burin_context_destroy(context);
    burin_pipeline_destroy(pipeline);
    burin_options_destroy(options);
    return digest;
}

static uint64_t digest_of_tree(uint64_t digest, const burin_reflection *part)
{
    const uint64_t facts[] = {burin_reflection_kind_of(part), burin_reflection_number(part, NULL)};
    const char *text = burin_reflection_text(burin_reflection_get(part, NULL), NULL);
    digest = digest_of(digest_of(digest, facts, sizeof facts), text, strlen(text));
    for (size_t i = 0; i < burin_reflection_count(part); i++)
        digest = digest_of_tree(digest + strlen(burin_reflection_key(part, i)),
                                burin_reflection_at(part, i));
    return digest;
}

static uint64_t map_and_reflect(size_t unused)
{
    (void)unused;
    burin_options *options = create_options(NULL);
    burin_pipeline *pipeline = create_pipeline();
    burin_context *context = NULL;
    burin_binding_map *map = NULL;
    const burin_reflection *tree = NULL;
    RETRY(MADE(context = burin_context_create(&allocator)));
    RETRY(MADE(map = burin_binding_map_create(&allocator)));
    RETRY(burin_binding_map_move_name(map, "albedo", BURIN_PART_SAMPLER, 7, 0));
    RETRY(burin_binding_map_move(map, 0, 0, BURIN_PART_WHOLE, 8, 0));
    RETRY(burin_binding_map_move_set(map, 0, BURIN_PART_WHOLE, 9, 1));
    RETRY(burin_binding_map_move_push_constants(map, 9, BURIN_NEXT_BINDING));
    RETRY(burin_binding_map_set(map, BURIN_BINDINGS_SPLIT_SAMPLERS, true));
    RETRY(burin_options_set_binding_map(options, map));
    RETRY(burin_options_set(options, BURIN_OPTION_FLIP_Y, true));
    RETRY(burin_link(context, options, pipeline));
    RETRY(burin_reflect_output(context, &tree));
    uint64_t digest = digest_of_tree(0, tree);
    const module *input = &modules[SPECIALISABLE];
    RETRY(burin_reflect(context, input->words, input->count, &tree));
    digest = digest_of_tree(digest, tree);
    burin_context_destroy(context);
    burin_binding_map_destroy(map);
    burin_pipeline_destroy(pipeline);
    burin_options_destroy(options);
    return digest;
}

static void reflecting(void **state)
{
    (void)state;
    fail_each_allocation(map_and_reflect, 0);
}

static uint64_t translate(size_t which)
{
    const burin_language language = (burin_language)which;
    burin_pipeline *pipeline = create_pipeline();
    burin_context *context = NULL;
    burin_shader *shader = NULL;
    burin_translation out[2];
    const burin_reflection *tree = NULL;
    const module *input = &modules[FRAGMENT];
    RETRY(MADE(context = burin_context_create(&allocator)));
    RETRY(burin_translate(context, NULL, language, input->words, input->count, out));
    uint64_t digest = digest_of(0, out->bytes, out->size);
    RETRY(burin_shader_create(context, NULL, input->words, input->count, &shader));
    RETRY(burin_translate_shader(context, NULL, language, shader, NULL, out));
    digest = digest_of(digest, out->bytes, out->size);
    RETRY(burin_translate_pipeline(context, NULL, language, pipeline, out));
    RETRY(burin_reflect_output(context, &tree));
    digest = digest_of_tree(digest_of(digest, out->bytes, out->size), tree);
    if (language == BURIN_LANGUAGE_DXIL)
        RETRY(burin_root_signature(context, out));
    digest = digest_of(digest, out->bytes, out->size);
    burin_shader_destroy(shader);
    burin_context_destroy(context);
    burin_pipeline_destroy(pipeline);
    return digest;
}

static void translating(void **state)
{
    (void)state;
    fail_each_allocation(translate, BURIN_LANGUAGE_WGSL);
    fail_each_allocation(translate, BURIN_LANGUAGE_DXIL);
}

static burin_ir *create_ir(void)
{
    burin_ir *ir = NULL;
    RETRY(MADE(ir = burin_ir_create(&allocator)));
    return ir;
}

static void load(burin_ir *ir, const module *input)
{
    RETRY(burin_ir_load(ir, input->words, input->count * sizeof *input->words));
}

static burin_status do_nothing(burin_ir *ir, void *user)
{
    (void)user;
    return burin_ir_validate(ir);
}

static uint64_t lower_and_save(size_t target)
{
    burin_options *options = create_options(targets[target]);
    burin_pipeline *pipeline = create_pipeline();
    burin_ir *before = create_ir();
    burin_ir *after = create_ir();
    RETRY(burin_options_set_pipeline(options, pipeline));
    RETRY(burin_ir_add_pass(after, "test.nothing", do_nothing, NULL));
    RETRY(burin_ir_add_operation(after, "test.op", "result=1"));
    RETRY(burin_ir_set_callback(after, "test.op", "evaluate", NULL, NULL));
    RETRY(burin_ir_start(after, 0));
    do
        load(after, &modules[VERTEX]);
    while (FAILS(burin_ir_run(after, NULL, "test.nothing", NULL)) ||
           FAILS(burin_ir_run(after, options, NULL, NULL)));

    uint64_t digest = 0;
    RETRY(burin_ir_ask(after, "peak-values", 0, 0, &digest));
    for (burin_ir_form form = target < SPIRV_TARGETS ? BURIN_IR_SPIRV : BURIN_IR_TEXT;
         form <= BURIN_IR_BINARY_WITHOUT_NAMES; form++) {
        const void *bytes = NULL;
        size_t size = 0;
        RETRY(burin_ir_save(after, form, &bytes, &size));
        RETRY(burin_ir_load(before, bytes, size));
        digest = digest_of(digest, bytes, size);
    }
    burin_ir_destroy(before);
    burin_ir_destroy(after);
    burin_pipeline_destroy(pipeline);
    burin_options_destroy(options);
    return digest;
}

static bool accept_all(const burin_ir *ir, burin_node node, void *user)
{
    (void)user;
    return burin_ir_opcode_of(ir, node) != BURIN_IR_OP_NONE;
}

/* Touches an index and the uses of every instruction that has them. */
static burin_status revisit(burin_ir *ir, void *user)
{
    burin_status status = BURIN_OK;
    size_t count = 0;
    (void)user;
    for (burin_node node = 0; node < burin_ir_node_limit(ir) && !status; node++) {
        const uint32_t base = burin_ir_index_of(ir, node, BURIN_IR_INDEX_BASE);
        if (burin_ir_texture_operand(ir, node, BURIN_IR_TEXTURE_IMAGE))
            assert_int_equal(burin_ir_texture_position(ir, node, BURIN_IR_TEXTURE_IMAGE), 0);
        if (burin_ir_opcode_of(ir, node) != BURIN_IR_OP_LOAD_INPUT)
            continue;
        status = burin_ir_uses(ir, node, NULL, 0, &count);
        status = status ? status : burin_ir_set_index(ir, node, BURIN_IR_INDEX_BASE, base);
        status =
            status ? status
                   : burin_ir_replace_uses_after(ir, node, burin_ir_clone(ir, node, node, node), 0);
        break;
    }
    return status;
}

static uint64_t link_to_machine(size_t unused)
{
    (void)unused;
    burin_options *options = create_options("scalar");
    burin_ir *stages[] = {create_ir(), create_ir()};
    RETRY(burin_ir_add_pass(stages[VERTEX], "test.revisit", revisit, NULL));
    RETRY(burin_ir_set_passes_at(stages[VERTEX], BURIN_IR_AFTER_VARIABLES, "test.revisit"));
    RETRY(burin_ir_set_filter(stages[FRAGMENT], "scalarize-alu", accept_all, NULL));
    do {
        load(stages[VERTEX], &modules[VERTEX]);
        load(stages[FRAGMENT], &modules[FRAGMENT]);
    } while (FAILS(burin_ir_select_entry_point(stages[VERTEX], NULL, "Vertex")) ||
             FAILS(burin_ir_link(stages, 2, options)));
    const void *bytes = NULL;
    size_t size = 0;
    RETRY(burin_ir_save(stages[VERTEX], BURIN_IR_TEXT, &bytes, &size));
    const uint64_t digest = digest_of(0, bytes, size);
    burin_ir_destroy(stages[VERTEX]);
    burin_ir_destroy(stages[FRAGMENT]);
    burin_options_destroy(options);
    return digest;
}

static uint64_t compare(size_t stage)
{
    burin_ir *sides[] = {create_ir(), create_ir()};
    bool same = false;
    load(sides[0], &modules[stage]);
    load(sides[1], &modules[stage]);
    RETRY(burin_ir_compare(sides[0], sides[1], &same));
    assert_true(same);
    burin_ir_destroy(sides[0]);
    burin_ir_destroy(sides[1]);
    return 0;
}

typedef enum edit {
    LITERAL,
    STRING,
    NUMBER_TYPE,
    CONSTANT,
    BUILD,
    DECORATE,
    SET_NAME,
    SET_OPERAND,
    BUILD_OP,
    CLONE,
    MOVE,
    WRAP,
    EDIT_COUNT
} edit;

static burin_status status_of(burin_ir *ir, burin_node made)
{
    return made ? BURIN_OK : burin_ir_validate(ir);
}

static burin_status apply(burin_ir *ir, edit which, burin_node sum, uint32_t turn)
{
    char text[64];
    snprintf(text, sizeof text, "a name that takes up some room, number %u", turn);
    const burin_node type = burin_ir_type(ir, sum);
    const burin_node operands[] = {sum, sum};
    const burin_node numbers[] = {burin_ir_operand(ir, sum, 0), burin_ir_operand(ir, sum, 0)};
    switch (which) {
    case LITERAL:
        return status_of(ir, burin_ir_literal(ir, ~turn));
    case STRING:
        return status_of(ir, burin_ir_string(ir, text));
    case NUMBER_TYPE:
        return status_of(ir, burin_ir_number_type(ir, BURIN_IR_UNSIGNED + turn % 3,
                                                  16U << turn / 3 % 3, 1 + turn / 9 % 4));
    case CONSTANT:
        return status_of(ir, burin_ir_constant(ir, type, turn));
    case BUILD:
        return status_of(ir, burin_ir_build(ir, burin_ir_next(ir, sum), "imul", 0, operands, 2));
    case BUILD_OP:
        return status_of(ir, burin_ir_build_op(ir, sum, BURIN_IR_OP_IMUL, 0, numbers, 2));
    case CLONE:
        return status_of(ir, burin_ir_clone(ir, sum, sum, sum));
    case MOVE:
        return burin_ir_move(ir, sum, sum, burin_ir_next(ir, sum));
    case WRAP:
        return status_of(
            ir, burin_ir_wrap_in_if(
                    ir, sum, sum,
                    burin_ir_constant(ir, burin_ir_number_type(ir, BURIN_IR_BOOL, 1, 1), 1)));
    case DECORATE:
        return status_of(ir, burin_ir_decorate(ir, sum, BURIN_IR_WHOLE, "Alignment", turn));
    case SET_NAME:
        return burin_ir_set_name(ir, sum, text);
    default:
        return burin_ir_set_operand(ir, sum, 1, burin_ir_operand(ir, sum, 0));
    }
}

static burin_node load_sum(burin_ir *ir)
{
    static const char text[] = "func @f(%a: u32) -> u32 {\n%sum = iadd %a, 1\nreturn %sum\n}\n";
    RETRY(burin_ir_load(ir, text, strlen(text)));
    burin_node node = burin_ir_first(ir, 0);
    while (strcmp(burin_ir_op(ir, node), "func") != 0)
        node = burin_ir_next(ir, node);
    const burin_node end = burin_ir_part(ir, burin_ir_first(ir, node));
    return burin_ir_previous(ir, burin_ir_previous(ir, end));
}

/* Repeats one edit until it has outgrown the module's arrays. */
static uint64_t edit_often(size_t which)
{
    burin_ir *ir = create_ir();
    burin_node sum = load_sum(ir);
    for (uint32_t turn = 0; turn < MANY_EDITS; turn++)
        if (FAILS(apply(ir, (edit)which, sum, turn)))
            sum = load_sum(ir);
    (void)(FAILS(burin_ir_set_flag(ir, sum, "relaxed", true)) ||
           FAILS(burin_ir_replace(ir, sum, burin_ir_operand(ir, sum, 0))) ||
           FAILS(burin_ir_validate(ir)));
    FAILS(burin_ir_remove(ir, load_sum(ir)));
    burin_ir_destroy(ir);
    return 0;
}

static void optimising(void **state)
{
    (void)state;
    fail_each_allocation(optimise_and_specialise, 0);
}

static void linking(void **state)
{
    (void)state;
    fail_each_allocation(link_to_machine, 0);
    for (size_t target = 0; target < SPIRV_TARGETS; target++)
        fail_each_allocation(link_stages, target);
}

static void lowering(void **state)
{
    (void)state;
    for (size_t target = 0; target < sizeof targets / sizeof *targets; target++)
        fail_each_allocation(lower_and_save, target);
}

static void comparing(void **state)
{
    (void)state;
    fail_each_allocation(compare, VERTEX);
    fail_each_allocation(compare, FRAGMENT);
}

static void editing(void **state)
{
    (void)state;
    for (size_t which = 0; which < EDIT_COUNT; which++)
        fail_each_allocation(edit_often, which);
}

static void reading_allocates_nothing(void **state)
{
    (void)state;
    memory = (heap){0};
    reported = 0;
    burin_ir *ir = create_ir();
    load(ir, &modules[FRAGMENT]);
    const size_t calls = memory.calls;
    for (burin_node node = 0; node < burin_ir_node_limit(ir); node++) {
        burin_ir_shape_of(ir, node);
        burin_ir_operand_count(ir, node);
        burin_ir_bits(ir, node);
        burin_ir_text(ir, node);
        burin_ir_index(ir, node, "base");
        burin_ir_index_word(ir, node, "op");
        burin_ir_is(ir, node, "eliminable");
        burin_ir_decoration(ir, node, BURIN_IR_WHOLE, "Location", NULL);
        burin_ir_source_of(ir, node, true);
    }
    assert_string_equal(burin_ir_message(ir), "");
    assert_int_equal(memory.calls, calls);
    burin_ir_destroy(ir);
}

int main(int count, char **arguments)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(optimising), cmocka_unit_test(linking),
        cmocka_unit_test(lowering),   cmocka_unit_test(comparing),
        cmocka_unit_test(reflecting), cmocka_unit_test(translating),
        cmocka_unit_test(editing),    cmocka_unit_test(reading_allocates_nothing),
    };
    load_modules(count, arguments);
    allocator = allocator_of(&memory);
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    free_modules();
    return failures;
}
