#include "pipeline/registry.h"

#include "target/target.h"

#include <string.h>

#define PASS(id, name, run, ...) bool run(burin_module *m);
#include "pipeline/registry.def"
#undef PASS

#define BLANKS " \t\r\n"
#define MISTAKE BURIN_ERROR_INVALID_ARGUMENT

static const burin_pass passes[] = {
#define PASS(id, name, run, fuses, options, summary) {name, summary, run, fuses, options},
#include "pipeline/registry.def"
#undef PASS
};

static const uint8_t name_lengths[] = {
#define PASS(id, name, ...) sizeof(name) - 1,
#include "pipeline/registry.def"
#undef PASS
};

size_t burin_pass_count(void)
{
    return BURIN_PASS_COUNT;
}

const burin_pass *burin_pass_at(size_t index)
{
    return &passes[index];
}

static bool is_named(const char *wanted, const char *name, size_t length)
{
    return strncmp(wanted, name, length) == 0 && !wanted[length];
}

const burin_pass *burin_find_pass(const char *name, size_t length)
{
    for (size_t i = 0; i < BURIN_PASS_COUNT; i++)
        if (name_lengths[i] == length && is_named(passes[i].name, name, length))
            return &passes[i];
    return NULL;
}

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

    call->options.declared = call->pass->options;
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

bool burin_is_machine_pass(const burin_pass *pass)
{
    static const char label[] = "machine:";
    return strncmp(pass->summary, label, sizeof label - 1) == 0;
}

bool burin_pass_covers(const burin_pass *pass, const char *name)
{
    for (const char *fused = pass->fuses; fused && *fused; fused += *fused == ',') {
        size_t length = strcspn(fused, ",");
        if (is_named(name, fused, length))
            return true;
        fused += length;
    }
    return strcmp(pass->name, name) == 0;
}
