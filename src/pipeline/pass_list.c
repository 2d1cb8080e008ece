/* Parses and runs a user's list of passes. */
#include "pipeline/pass_list.h"

#include "pipeline/run.h"

#include <string.h>

#define BLANKS " \t\r\n"
#define MISTAKE BURIN_ERROR_INVALID_ARGUMENT

bool burin_next_pass(const char **list, burin_pass_call *call, burin_report *report)
{
    const char *at = *list + strspn(*list, BLANKS);
    *call = (burin_pass_call){.name = at, .length = strcspn(at, ",(" BLANKS)};
    if (!*at)
        return false;
    call->pass = burin_find_pass(at, call->length);
    if (!call->length)
        return burin_report_failure(report, MISTAKE, "there is a comma with no pass beside it");
    if (!call->pass)
        return burin_report_failure(report, MISTAKE, "there is no pass called '%.*s'",
                                    call->length < 80 ? (int)call->length : 80, at);

    call->options.declared = call->pass->option_syntax;
    at += call->length;
    at += strspn(at, BLANKS);
    if (*at == '(') {
        size_t length = strcspn(++at, ")");
        if (!at[length])
            return burin_report_failure(report, MISTAKE, "the bracket after '%s' is not closed",
                                        call->pass->name);
        if (!burin_parse_pass_options(&call->options, at, length, report))
            return false;
        at += length + 1;
        at += strspn(at, BLANKS);
    }
    if (*at && *at != ',')
        return burin_report_failure(report, MISTAKE, "a comma must follow '%s'", call->pass->name);
    /* A comma at the very end is left for the next call to find. */
    *list = at + (*at && at[1 + strspn(at + 1, BLANKS)]);
    return true;
}

void burin_options_of_call(const burin_pass_context *c, const burin_pass_call *call,
                           burin_any_options *options)
{
    burin_default_options(c, call->pass, options);
    for (uint32_t i = 0; i < call->pass->option_count; i++) {
        if (!(call->options.given >> i & 1))
            continue;
        void *member = (char *)options + call->pass->options[i].offset;
        if (call->pass->options[i].type == BURIN_OPTION_TYPE_SWITCH)
            *(bool *)member = call->options.values[i];
        else
            memcpy(member, &call->options.values[i], sizeof(uint32_t));
    }
}

bool burin_run_call(burin_pass_context *c, const burin_pass_call *call)
{
    burin_any_options options;
    burin_pass_run run;
    burin_options_of_call(c, call, &options);
    return burin_begin_pass(c, &run, call->pass, call->pass->option_count ? &options : NULL) &&
           burin_end_pass(c, &run, burin_dispatch_pass(c, call->pass, &options));
}

bool burin_run_list(burin_pass_context *c, const char *list)
{
    bool changed = false;
    for (burin_pass_call call; burin_next_pass(&list, &call, c->m->report);)
        changed |= burin_run_call(c, &call);
    return changed;
}
