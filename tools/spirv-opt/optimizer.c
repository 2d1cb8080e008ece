/* SPIRV-Tools' C calls for optimising. */
#include "optimizer.h"

#include "plan.h"

#include <stdlib.h>
#include <string.h>

/* SPIRV-Tools' core library has its own spvOptimizerOptionsCreate(), whose struct starts with a
 * bool. A wrong link order would hand us that one. */
enum { OPTIONS_TAG = 0xB5 };

struct spv_optimizer_options_t {
    unsigned char tag;
    bool skips_validation, keeps_bindings, keeps_constants;
};

struct spv_optimizer_t {
    burin_plan plan;
    burin_report deferred_error; /* The failure of a call that returns nothing. */
    spv_message_consumer consumer;
    void (*user_consumer)(void *user, spv_message_level_t level, const char *message);
    void *user;
    burin_pass_hooks hooks;
};

static void report_at(const spv_optimizer_t *optimizer, spv_message_level_t level,
                      const char *message)
{
    if (optimizer->consumer)
        optimizer->consumer(level, "", &(spv_position_t){0}, message);
    if (optimizer->user_consumer)
        optimizer->user_consumer(optimizer->user, level, message);
}

/* Returns false. */
static bool report_error(const spv_optimizer_t *optimizer, const char *message)
{
    report_at(optimizer, SPV_MSG_ERROR, message);
    return false;
}

spv_optimizer_options spvOptimizerOptionsCreate(void)
{
    spv_optimizer_options options = calloc(1, sizeof *options);
    if (options)
        options->tag = OPTIONS_TAG;
    return options;
}

void spvOptimizerOptionsDestroy(spv_optimizer_options options)
{
    free(options);
}

void spvOptimizerOptionsSetPreserveBindings(spv_optimizer_options options, bool on)
{
    if (options)
        options->keeps_bindings = on;
}

void spvOptimizerOptionsSetPreserveSpecConstants(spv_optimizer_options options, bool on)
{
    if (options)
        options->keeps_constants = on;
}

void spvOptimizerOptionsSetRunValidator(spv_optimizer_options options, bool on)
{
    if (options)
        options->skips_validation = !on;
}

void spvOptimizerOptionsSetValidatorOptions(spv_optimizer_options options,
                                            spv_validator_options validator)
{
    (void)options;
    (void)validator;
}

void spvOptimizerOptionsSetMaxIdBound(spv_optimizer_options options, uint32_t bound)
{
    (void)options;
    (void)bound;
}

spv_optimizer_t *spvOptimizerCreate(spv_target_env environment)
{
    const burin_environment *known = burin_environment_at((unsigned)environment);
    spv_optimizer_t *optimizer = known ? calloc(1, sizeof *optimizer) : NULL;
    if (optimizer) {
        burin_plan_start(&optimizer->plan);
        optimizer->plan.settings.environment = known;
    }
    return optimizer;
}

void spvOptimizerDestroy(spv_optimizer_t *optimizer)
{
    if (optimizer)
        burin_plan_destroy(&optimizer->plan);
    free(optimizer);
}

void spvOptimizerSetMessageConsumer(spv_optimizer_t *optimizer, spv_message_consumer consumer)
{
    burin_optimizer_set_consumer(optimizer, NULL, NULL);
    if (optimizer)
        optimizer->consumer = consumer;
}

void burin_optimizer_set_consumer(spv_optimizer_t *optimizer,
                                  void (*consumer)(void *user, spv_message_level_t level,
                                                   const char *message),
                                  void *user)
{
    if (!optimizer)
        return;
    optimizer->consumer = NULL;
    optimizer->user_consumer = consumer;
    optimizer->user = user;
}

static bool add_flag(burin_plan *plan, const char *word)
{
    const burin_opt_flag *flag = burin_find_opt_flag(word);
    const char *equals = strchr(word, '=');
    if (flag)
        return burin_plan_add(plan, flag, equals ? equals + 1 : NULL);
    burin_report_clear(&plan->report);
    return burin_report_failure(&plan->report, BURIN_ERROR_INVALID_ARGUMENT, "unknown flag '%.80s'",
                                word);
}

void burin_optimizer_add_flag(spv_optimizer_t *optimizer, const char *word)
{
    if (optimizer && !add_flag(&optimizer->plan, word))
        optimizer->deferred_error = optimizer->plan.report;
}

void spvOptimizerRegisterPerformancePasses(spv_optimizer_t *optimizer)
{
    burin_optimizer_add_flag(optimizer, "-O");
}

void spvOptimizerRegisterSizePasses(spv_optimizer_t *optimizer)
{
    burin_optimizer_add_flag(optimizer, "-Os");
}

void spvOptimizerRegisterLegalizationPasses(spv_optimizer_t *optimizer)
{
    burin_optimizer_add_flag(optimizer, "--legalize-hlsl");
}

bool spvOptimizerRegisterPassFromFlag(spv_optimizer_t *optimizer, const char *flag)
{
    return optimizer && (add_flag(&optimizer->plan, flag ? flag : "") ||
                         report_error(optimizer, optimizer->plan.report.message));
}

bool spvOptimizerRegisterPassesFromFlags(spv_optimizer_t *optimizer, const char **flags,
                                         size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!spvOptimizerRegisterPassFromFlag(optimizer, flags ? flags[i] : NULL))
            return false;
    return optimizer != NULL;
}

bool spvOptimizerRegisterPassesFromFlagsWhilePreservingTheInterface(spv_optimizer_t *optimizer,
                                                                    const char **flags,
                                                                    size_t count)
{
    return spvOptimizerRegisterPassFromFlag(optimizer, "--preserve-interface") &&
           spvOptimizerRegisterPassesFromFlags(optimizer, flags, count);
}

void burin_optimizer_defer_error(spv_optimizer_t *optimizer, const char *message)
{
    burin_report_failure(&optimizer->deferred_error, BURIN_ERROR_UNSUPPORTED, "%s", message);
}

void burin_optimizer_set_environment(spv_optimizer_t *optimizer, spv_target_env environment)
{
    optimizer->plan.settings.environment = burin_environment_at((unsigned)environment);
}

void burin_optimizer_set_validation(spv_optimizer_t *optimizer, bool validates_each)
{
    optimizer->plan.settings.validates_each = validates_each;
}

static void add_step(spv_optimizer_t *optimizer, burin_plan_step step)
{
    if (!burin_push(&optimizer->plan.arena, optimizer->plan.steps, step))
        burin_optimizer_defer_error(optimizer, "out of memory");
}

void burin_optimizer_add_default(spv_optimizer_t *optimizer, uint32_t id, uint64_t bits)
{
    add_step(optimizer, (burin_plan_step){.action = BURIN_DO_SET_DEFAULTS, .id = id, .bits = bits});
}

void burin_optimizer_add_passes(spv_optimizer_t *optimizer, const char *passes)
{
    add_step(optimizer, (burin_plan_step){.action = BURIN_DO_LIST, .passes = passes});
}

void burin_optimizer_set_hooks(spv_optimizer_t *optimizer, burin_pass_hooks hooks)
{
    optimizer->hooks = hooks;
}

typedef struct watcher {
    const burin_pass_hooks *hooks;
    burin_context *context;
} watcher;

static void before_pass(void *user, const burin_pass_run *pass_run)
{
    const watcher *self = user;
    (void)pass_run;
    self->hooks->before(self->hooks->user);
}

static void after_pass(void *user, const burin_pass_run *pass_run, bool changed)
{
    const watcher *self = user;
    const burin_pass_hooks *hooks = self->hooks;
    const char *text = NULL;
    size_t length = 0;
    (void)changed;
    hooks->after(hooks->user, pass_run->pass->name);
    if (hooks->print && burin_store_text(self->context, &text, &length) == BURIN_OK)
        hooks->print(hooks->user, pass_run->pass->name, text, length);
}

static spv_binary run(const spv_optimizer_t *optimizer, burin_plan_settings settings,
                      const uint32_t *words, size_t count)
{
    burin_context *context = burin_context_create(NULL);
    const char *failure = "out of memory";
    spv_binary binary = NULL;
    const burin_observer observer = {before_pass, after_pass,
                                     &(watcher){&optimizer->hooks, context}};
    if (context && burin_execute_plan(context, &optimizer->plan, settings,
                                      optimizer->hooks.before ? &observer : NULL, words, count,
                                      &words, &count) == BURIN_OK)
        binary = burin_copy_binary(words, count);
    else if (context)
        failure = burin_context_message(context);
    if (!binary)
        report_error(optimizer, failure);
    else if (burin_module_of(context)->report->warning && optimizer->plan.steps.count)
        report_at(optimizer, SPV_MSG_WARNING, burin_module_of(context)->report->warning);
    burin_context_destroy(context);
    return binary;
}

spv_result_t spvOptimizerRun(spv_optimizer_t *optimizer, const uint32_t *words, size_t count,
                             spv_binary *out, spv_optimizer_options options)
{
    if (out)
        *out = NULL;
    if (!optimizer)
        return SPV_ERROR_INTERNAL;
    if (options && options->tag != OPTIONS_TAG) {
        report_error(optimizer,
                     "the options come from SPIRV-Tools' own library; put burin's library "
                     "before it on the link line");
        return SPV_ERROR_INTERNAL;
    }
    burin_plan_settings settings = optimizer->plan.settings;
    if (options) {
        settings.skips_validation |= options->skips_validation;
        settings.keeps_bindings |= options->keeps_bindings;
        settings.keeps_constants |= options->keeps_constants;
    }
    if (!words || !out)
        report_error(optimizer, "spvOptimizerRun needs a module and a place for its output");
    else if (optimizer->deferred_error.status != BURIN_OK)
        report_error(optimizer, optimizer->deferred_error.message);
    else
        *out = run(optimizer, settings, words, count);
    return out && *out ? SPV_SUCCESS : SPV_ERROR_INTERNAL;
}
