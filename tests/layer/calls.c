/* Every way in which SPIR-V reaches a driver, most of which Debian 12's lavapipe lacks. */
#include "mock.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static module better;
static VkShaderModuleCreateInfo code;
static char log_path[] = "layer-log-XXXXXX";

static int set_up(void **state)
{
    (void)state;
    driver = (mock){modules, &better, .shaders_taken = -1, .has_extensions = true};
    code = (VkShaderModuleCreateInfo){.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                      .codeSize = modules->count * sizeof *modules->words,
                                      .pCode = modules->words};
    open_layer();
    return truncate(log_path, 0);
}

static int tear_down(void **state)
{
    (void)state;
    close_layer();
    return 0;
}

static void expect_in_log(const char *text)
{
    char log[4096] = "";
    FILE *file = fopen(log_path, "r");
    assert_non_null(file);
    assert_true(fread(log, 1, sizeof log - 1, file) > 0);
    fclose(file);
    if (!strstr(log, text))
        fail_msg("the log lacks '%s':\n%s", text, log);
}

/* Returns the letter of what the driver took. */
static char create_module(VkShaderModule *made)
{
    assert_int_equal(CALL(vkCreateShaderModule)(device, &code, NULL, made), VK_SUCCESS);
    return *(const char *)*made;
}

static void a_module_and_its_identifier_are_optimised(void **state)
{
    (void)state;
    VkShaderModule made = VK_NULL_HANDLE;
    VkShaderModuleIdentifierEXT identifier = {0};
    assert_int_equal(create_module(&made), 'P');
    CALL(vkGetShaderModuleCreateInfoIdentifierEXT)(device, &code, &identifier);
    assert_int_equal(identifier.identifier[0], 'P');
    expect_in_log(": optimised from ");
}

static void a_bad_module_passes_through(void **state)
{
    (void)state;
    module cut = copy_of("cut", modules->words, modules->count - 2);
    VkShaderModule made = VK_NULL_HANDLE;
    driver.original = &cut;
    code.pCode = cut.words;
    code.codeSize = cut.count * sizeof *cut.words;
    assert_int_equal(create_module(&made), 'O');
    expect_in_log("passed through: word ");
    code.codeSize--;
    assert_int_equal(create_module(&made), '?');
    expect_in_log("passed through: it is not an array of 32-bit words");
    free(cut.words);
}

static void a_driver_that_refuses_gets_the_original(void **state)
{
    (void)state;
    VkShaderModule made = VK_NULL_HANDLE;
    driver.shaders_taken = 0;
    assert_int_equal(create_module(&made), 'O');
    expect_in_log("passed through: the driver refused");
}

static void expect_shader_objects(const char *seen)
{
    const VkShaderCreateInfoEXT spirv = {
        .codeType = VK_SHADER_CODE_TYPE_SPIRV_EXT, .codeSize = code.codeSize, .pCode = code.pCode};
    VkShaderCreateInfoEXT infos[] = {spirv, spirv, spirv};
    infos[1].codeType = VK_SHADER_CODE_TYPE_BINARY_EXT;
    VkShaderEXT made[3];
    assert_int_equal(CALL(vkCreateShadersEXT)(device, 3, infos, NULL, made), VK_SUCCESS);
    assert_string_equal(driver.seen, seen);
    assert_int_equal(driver.live_objects, 3);
    assert_ptr_equal(infos[0].pCode, code.pCode);
}

static void shader_objects_are_optimised_unless_binary(void **state)
{
    (void)state;
    expect_shader_objects("POP");
}

static void shader_objects_that_are_refused_start_again(void **state)
{
    (void)state;
    driver.shaders_taken = 1;
    expect_shader_objects("OOO");
    expect_in_log("passed through: the driver refused");
}

static void code_in_a_stage_is_optimised(void **state)
{
    (void)state;
    /* The code stands between structures that the layer does not know. */
    const VkBaseInStructure last = {.sType = VK_STRUCTURE_TYPE_MAX_ENUM};
    const VkBaseInStructure first = {VK_STRUCTURE_TYPE_MAX_ENUM, (const void *)&code};
    VkPipelineShaderStageCreateInfo stages[] = {{.pNext = &first}, {0}};
    VkPipeline made[2];
    create_module(&stages[1].module);
    code.pNext = &last;

    const VkComputePipelineCreateInfo compute[] = {{.stage = stages[0]}, {.stage = stages[1]}};
    const VkGraphicsPipelineCreateInfo graphics = {.stageCount = 2, .pStages = stages};
    const VkRayTracingPipelineCreateInfoKHR rays = {.stageCount = 2, .pStages = stages};
    assert_int_equal(CALL(vkCreateComputePipelines)(device, NULL, 2, compute, NULL, made), 0);
    assert_int_equal(CALL(vkCreateGraphicsPipelines)(device, NULL, 1, &graphics, NULL, made),
                     VK_PIPELINE_COMPILE_REQUIRED);
    assert_int_equal(CALL(vkCreateRayTracingPipelinesKHR)(device, NULL, NULL, 1, &rays, NULL, made),
                     VK_SUCCESS);
    assert_string_equal(driver.seen, "PPPPPP");
    assert_int_equal(driver.live_objects, 1);
    assert_null(stages[0].module);
}

static void code_in_a_deferred_stage_passes_through(void **state)
{
    const VkPipelineShaderStageCreateInfo stage = {.pNext = &code};
    const VkRayTracingPipelineCreateInfoKHR rays = {.stageCount = 1, .pStages = &stage};
    VkPipeline made = VK_NULL_HANDLE;
    assert_int_equal(CALL(vkCreateRayTracingPipelinesKHR)(device, (VkDeferredOperationKHR)state,
                                                          NULL, 1, &rays, NULL, &made),
                     VK_OPERATION_DEFERRED_KHR);
    assert_string_equal(driver.seen, "O");
    expect_in_log("its pipeline is deferred");
}

static void stages_that_vulkan_ignores_are_not_read(void **state)
{
    (void)state;
    const VkGraphicsPipelineLibraryCreateInfoEXT parts = {
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT,
        .flags = VK_GRAPHICS_PIPELINE_LIBRARY_VERTEX_INPUT_INTERFACE_BIT_EXT};
    const VkGraphicsPipelineCreateInfo graphics = {
        .pNext = &parts,
        .stageCount = 1,
        .pStages = &(VkPipelineShaderStageCreateInfo){.pNext = &code}};
    VkPipeline made = VK_NULL_HANDLE;
    CALL(vkCreateGraphicsPipelines)(device, NULL, 1, &graphics, NULL, &made);
    assert_int_equal(driver.shaders_taken, -1);
}

static void calls_that_the_driver_lacks_stay_missing(void **state)
{
    (void)state;
    driver.has_extensions = false;
    assert_null(find_call("vkCreateShadersEXT"));
    assert_null(find_call("vkCreateRayTracingPipelinesKHR"));
    assert_non_null(find_call("vkDestroyShaderModule"));
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(int count, char **arguments)
{
    const struct CMUnitTest tests[] = {
        TEST(a_module_and_its_identifier_are_optimised),
        TEST(a_bad_module_passes_through),
        TEST(a_driver_that_refuses_gets_the_original),
        TEST(shader_objects_are_optimised_unless_binary),
        TEST(shader_objects_that_are_refused_start_again),
        TEST(code_in_a_stage_is_optimised),
        TEST(code_in_a_deferred_stage_passes_through),
        TEST(stages_that_vulkan_ignores_are_not_read),
        TEST(calls_that_the_driver_lacks_stay_missing),
    };
    load_modules(count, arguments);
    better = optimised(NULL, modules);
    if (close(mkstemp(log_path)) != 0 || setenv("BURIN_LAYER_LOG", log_path, true) != 0)
        return EXIT_FAILURE;
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    unlink(log_path);
    free(better.words);
    free_modules();
    return failures;
}
