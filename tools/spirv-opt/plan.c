/* Turns spirv-opt's flags into a plan. */
#include "plan.h"

#include "passes/passes.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BLANKS " \t\r\n\f\v"
#define fail_invalid(plan, ...)                                                                    \
    burin_report_failure(&(plan)->report, BURIN_ERROR_INVALID_ARGUMENT, __VA_ARGS__)

const burin_opt_flag burin_opt_flags[] = {
#define FLAG(name, value, action, passes, help)                                                    \
    {name, BURIN_##value, BURIN_DO_##action, passes, help},
#include "flags.def"
#undef FLAG
    {0},
};

/* In the order of spv_target_env, which has one gap. */
static const burin_environment environments[] = {
    {"spv1.0", 0x10000},
    {"vulkan1.0", 0x10000},
    {"spv1.1", 0x10100},
    {"opencl2.1", 0x10000},
    {"opencl2.2", 0x10200},
    {"opengl4.0", 0x10000},
    {"opengl4.1", 0x10000},
    {"opengl4.2", 0x10000},
    {"opengl4.3", 0x10000},
    {"opengl4.5", 0x10000},
    {"spv1.2", 0x10200},
    {"opencl1.2", 0x10000},
    {"opencl1.2embedded", 0x10000},
    {"opencl2.0", 0x10000},
    {"opencl2.0embedded", 0x10000},
    {"opencl2.1embedded", 0x10000},
    {"opencl2.2embedded", 0x10200},
    {"spv1.3", 0x10300},
    {"vulkan1.1", 0x10300},
    {NULL, 0},
    {"spv1.4", 0x10400},
    {"vulkan1.1spv1.4", 0x10400},
    {"spv1.5", 0x10500},
    {"vulkan1.2", 0x10500},
    {"spv1.6", 0x10600},
    {"vulkan1.3", 0x10600},
    {"vulkan1.4", 0x10600},
};
enum { ENVIRONMENT_COUNT = sizeof environments / sizeof *environments };

const burin_environment *burin_environment_at(unsigned number)
{
    return number < ENVIRONMENT_COUNT && environments[number].name ? &environments[number] : NULL;
}

void burin_plan_start(burin_plan *plan)
{
    *plan = (burin_plan){
        .arena = {.allocator = burin_allocator_or_default(NULL), .report = &plan->report}};
}

void burin_plan_destroy(burin_plan *plan)
{
    burin_arena_destroy(&plan->arena);
}

const burin_opt_flag *burin_find_opt_flag(const char *word)
{
    const size_t length = strcspn(word, "=");
    const bool is_short = strncmp(word, "-O", 2) == 0;
    for (const burin_opt_flag *flag = burin_opt_flags; flag->name; flag++)
        if (strncmp(flag->name + is_short, word, length) == 0 && !flag->name[is_short + length])
            return flag;
    return NULL;
}

static bool add_step(burin_plan *plan, burin_plan_step step)
{
    return burin_push(&plan->arena, plan->steps, step);
}

static char *copy_text(burin_plan *plan, const char *text, size_t length)
{
    char *copy = burin_arena_zeroed(&plan->arena, length + 1, 1);
    return copy ? memcpy(copy, text, length) : NULL;
}

/* Does one of the steps from `first` on set this constant? */
static bool sets_default(const burin_plan *plan, uint32_t first, uint32_t id)
{
    for (uint32_t i = first; i < plan->steps.count; i++)
        if (plan->steps.items[i].id == id)
            return true;
    return false;
}

static bool add_defaults(burin_plan *plan, const char *name, const char *list)
{
    const uint32_t first = plan->steps.count;
    for (list += strspn(list, BLANKS); *list; list += strspn(list, BLANKS)) {
        const size_t length = strcspn(list, BLANKS);
        const char *colon = memchr(list, ':', length);
        uint64_t id = 0;
        if (!colon || colon + 1 == list + length ||
            !burin_read_opt_integer(list, colon, false, 32, &id))
            return fail_invalid(plan, "%s takes pairs as in \"1:64 2:true\", not '%.*s'", name,
                                length < 80 ? (int)length : 80, list);
        if (sets_default(plan, first, (uint32_t)id))
            return fail_invalid(plan, "%s gives the id %lu two values", name, (unsigned long)id);
        list += length;
        const burin_plan_step step = {.action = BURIN_DO_SET_DEFAULTS,
                                      .id = (uint32_t)id,
                                      .value =
                                          copy_text(plan, colon + 1, (size_t)(list - colon - 1))};
        if (!step.value || !add_step(plan, step))
            return false;
    }
    return true;
}

/* Reads "A:B", which ends at `end`. */
static bool read_pair(const char *text, const char *end, uint64_t pair[2])
{
    const char *colon = memchr(text, ':', (size_t)(end - text));
    return colon && burin_read_digits(text, colon, 10, &pair[0]) &&
           burin_read_digits(colon + 1, end, 10, &pair[1]) && (pair[0] | pair[1]) <= UINT32_MAX;
}

static bool add_pass_with_pair(burin_plan *plan, const char *pass, const char *first,
                               const char *second, const uint64_t pair[2])
{
    char call[64];
    snprintf(call, sizeof call, "%s(%s=%lu,%s=%lu)", pass, first, (unsigned long)pair[0], second,
             (unsigned long)pair[1]);
    const char *passes = copy_text(plan, call, strlen(call));
    return passes && add_step(plan, (burin_plan_step){.action = BURIN_DO_LIST, .passes = passes});
}

static bool add_switch(burin_plan *plan, const char *name, const char *value)
{
    uint64_t sets[2];
    if (!read_pair(value, value + strlen(value), sets))
        return fail_invalid(plan, "%s takes two sets as in 0:2, not '%.80s'", name, value);
    return add_pass_with_pair(plan, "switch-descriptor-set", "from", "to", sets);
}

static bool add_combinations(burin_plan *plan, const char *name, const char *value)
{
    const char *list = value + strspn(value, BLANKS);
    do {
        const char *end = list + strcspn(list, BLANKS);
        uint64_t place[2];
        if (!read_pair(list, end, place))
            return fail_invalid(plan, "%s takes sets and bindings as in \"0:1 0:2\", not '%.80s'",
                                name, value);
        if (!add_pass_with_pair(plan, "combine-samplers", "set", "binding", place))
            return false;
        list = end + strspn(end, BLANKS);
    } while (*list);
    return true;
}

static bool add_reconvergence(burin_plan *plan, const char *name, const char *value)
{
    const bool adds = strcmp(value, "add") == 0;
    if (!adds && strcmp(value, "remove") != 0)
        return fail_invalid(plan, "%s takes add or remove, not '%.80s'", name, value);
    return add_step(plan,
                    (burin_plan_step){.action = BURIN_DO_LIST,
                                      .passes = adds ? "set-maximal-reconvergence(mode=add)"
                                                     : "set-maximal-reconvergence(mode=remove)"});
}

static bool add_packing(burin_plan *plan, const char *name, const char *value)
{
    static const struct {
        const char *name;
        uint32_t rule;
    } rules[] = {{"std140", BURIN_PACK_BLOCKS_RULE_STD140},
                 {"std140EnhancedLayout", BURIN_PACK_BLOCKS_RULE_STD140},
                 {"std430", BURIN_PACK_BLOCKS_RULE_STD430},
                 {"std430EnhancedLayout", BURIN_PACK_BLOCKS_RULE_STD430},
                 {"scalar", BURIN_PACK_BLOCKS_RULE_SCALAR},
                 {"scalarEnhancedLayout", BURIN_PACK_BLOCKS_RULE_SCALAR},
                 {"hlslCbuffer", BURIN_PACK_BLOCKS_RULE_HLSL},
                 {"hlslCbufferPackOffset", BURIN_PACK_BLOCKS_RULE_HLSL}};
    /* The last colon, since an HLSL name may have a namespace. */
    const char *colon = strrchr(value, ':');
    for (size_t i = 0; colon && colon != value && i < sizeof rules / sizeof *rules; i++) {
        if (strcmp(colon + 1, rules[i].name) != 0)
            continue;
        const burin_plan_step step = {.action = BURIN_DO_PACK_STRUCT,
                                      .id = rules[i].rule,
                                      .value = copy_text(plan, value, (size_t)(colon - value))};
        return step.value && add_step(plan, step);
    }
    return fail_invalid(plan,
                        "%s takes a struct's name, a colon, and std140, std430, scalar or "
                        "hlslCbuffer, not '%.80s'",
                        name, value);
}

static bool set_target(burin_plan *plan, const char *name)
{
    for (unsigned i = 0; i < ENVIRONMENT_COUNT; i++)
        if (environments[i].name && strcmp(environments[i].name, name) == 0) {
            plan->settings.environment = &environments[i];
            return true;
        }
    return fail_invalid(
        plan,
        "--target-env takes vulkan1.0 to vulkan1.4, vulkan1.1spv1.4, spv1.0 to spv1.6 or "
        "opengl4.0 to opengl4.5, not '%.80s'",
        name);
}

/* These numbers have no effect here, but one that is invalid for spirv-opt is still an error. */
static bool check_number(burin_plan *plan, const char *name, const char *value)
{
    static const struct {
        const char *name;
        long long min;
    } counts[] = {{"--loop-fission", 1},
                  {"--loop-fusion", 1},
                  {"--loop-peeling-threshold", 1},
                  {"--loop-unroll-partial", 1},
                  {"--max-id-bound", 0x3FFFFF}};
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++)
        if (strcmp(name, counts[i].name) == 0 && strtoll(value, NULL, 10) < counts[i].min &&
            /* The bound is unsigned, so -1 lifts it. */
            (counts[i].min == 1 || strtoll(value, NULL, 10) >= 0))
            return fail_invalid(plan, "%s takes a decimal number of at least %lld, not '%.80s'",
                                name, counts[i].min, value);
    return strcmp(name, "--scalar-replacement") != 0 || !value[strspn(value, "0123456789")] ||
           fail_invalid(plan, "%s takes a decimal number, not '%.80s'", name, value);
}

static bool apply_flag(burin_plan *plan, const burin_opt_flag *flag, const char *value)
{
    burin_plan_settings *settings = &plan->settings;
    switch (flag->action) {
    case BURIN_DO_NOTHING:
        return true;
    case BURIN_DO_TARGET:
        return set_target(plan, value);
    case BURIN_DO_SKIP_VALIDATION:
        return settings->skips_validation = true;
    case BURIN_DO_VALIDATE_EACH:
        return settings->validates_each = true;
    case BURIN_DO_KEEP_BINDINGS:
        return settings->keeps_bindings = true;
    case BURIN_DO_KEEP_INTERFACE:
        return settings->keeps_interface = true;
    case BURIN_DO_KEEP_CONSTANTS:
        return settings->keeps_constants = true;
    case BURIN_DO_SET_DEFAULTS:
        return add_defaults(plan, flag->name, value);
    case BURIN_DO_COMBINE_SAMPLERS:
        return add_combinations(plan, flag->name, value);
    case BURIN_DO_RECONVERGENCE:
        return add_reconvergence(plan, flag->name, value);
    case BURIN_DO_PACK_STRUCT:
        return add_packing(plan, flag->name, value);
    case BURIN_DO_SWITCH_SET:
        return add_switch(plan, flag->name, value);
    default:
        return add_step(plan, (burin_plan_step){.action = flag->action, .passes = flag->passes});
    }
}

bool burin_plan_add(burin_plan *plan, const burin_opt_flag *flag, const char *value)
{
    burin_report_clear(&plan->report);
    if (value && flag->value == BURIN_NO_VALUE)
        return fail_invalid(plan, "%s takes no value", flag->name);
    if (!value && flag->value == BURIN_NEXT_VALUE)
        return fail_invalid(plan, "%s needs a value", flag->name);
    const uint32_t step_count = plan->steps.count;
    value = value ? value : "";
    if (check_number(plan, flag->name, value) && apply_flag(plan, flag, value))
        return true;
    plan->steps.count = step_count;
    return false;
}
