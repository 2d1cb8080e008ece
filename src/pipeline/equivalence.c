/* Derives the options of verification from the rows of the passes that ran. */
#include "pipeline/equivalence.h"

#include "pipeline/pass_list.h"
#include "pipeline/run.h"

static void weaken(burin_verify_options *how, burin_equivalence equivalence)
{
    if (how->equivalence < equivalence)
        how->equivalence = equivalence;
}

static bool is_in_effect(const burin_pass_option *option, const void *options)
{
    const void *member = (const char *)options + option->offset;
    if (option->type == BURIN_OPTION_TYPE_SWITCH)
        return *(const bool *)member;
    if (option->type == BURIN_OPTION_TYPE_FLOAT)
        return !isnan(*(const float *)member);
    const uint32_t value = *(const uint32_t *)member;
    const uint32_t counted = option->equivalence_for ? option->equivalence_for : UINT32_MAX;
    if (value == BURIN_OMITTED || option->type == BURIN_OPTION_TYPE_NUMBER)
        return value != BURIN_OMITTED;
    return counted & (option->type == BURIN_OPTION_TYPE_SET ? value : UINT32_C(1) << value);
}

void burin_allow_for(burin_verify_options *how, const burin_pass_run *run)
{
    weaken(how, run->pass->equivalence);
    for (uint32_t i = 0; i < run->pass->option_count; i++) {
        const burin_pass_option *option = &run->pass->options[i];
        if (!is_in_effect(option, run->options))
            continue;
        weaken(how, option->equivalence);
        how->allows_out_of_bounds_loads |= option->loads_out_of_bounds;
    }
}

void burin_allow_for_list(burin_verify_options *how, const char *list, const burin_target *target)
{
    const burin_pass_context c = {.target = target ? target : &burin_plain_vulkan,
                                  .has_target = target};
    burin_report ignored = {0};
    for (burin_pass_call call; burin_next_pass(&list, &call, &ignored);) {
        burin_any_options options;
        burin_options_of_call(&c, &call, &options);
        burin_allow_for(how, &(burin_pass_run){.pass = call.pass, .options = &options});
    }
}

void burin_allow_for_features(burin_verify_options *how, uint64_t features)
{
    const uint64_t approximated = BURIN_FEATURE_BIT(NO_DIVIDE) | BURIN_FEATURE_BIT(NO_REMAINDER) |
                                  BURIN_FEATURE_BIT(NO_POW) | BURIN_FEATURE_BIT(NO_FMA);
    if (features & approximated)
        weaken(how, BURIN_SAME_ROUNDED);
}
