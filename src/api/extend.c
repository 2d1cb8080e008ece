/* The public calls that register custom passes and operations, and that run passes. */
#include "api/handle.h"
#include "pipeline/orders.h"

#include <string.h>

#define BLANKS " \t\r\n"
#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-"

/* These calls need no module, and must not hide a module's sticky failure. */
static bool enter_to_add(burin_ir *ir, burin_report *earlier)
{
    if (ir)
        *earlier = *ir->m->report;
    return burin_enter(ir);
}

static burin_status leave(burin_ir *ir, const burin_report *earlier)
{
    const burin_status status = burin_status_of(ir);
    if (status == BURIN_OK && !ir->is_sound)
        *ir->m->report = *earlier;
    return status;
}

static const char *keep_text(burin_ir *ir, const char *text)
{
    char *copy = burin_arena_allocate(&ir->kept, strlen(text) + 1, 1);
    return copy ? memcpy(copy, text, strlen(text) + 1) : NULL;
}

static bool check_name(burin_ir *ir, const char *name, bool is_taken)
{
    if (!strchr(name, '.') || name[strspn(name, NAME_CHARACTERS)])
        return burin_misuse(ir, "'%.80s' is no name such as 'acme.my-thing', with a dot", name);
    return !is_taken || burin_misuse(ir, "'%.80s' has been added already", name);
}

static const burin_custom_pass *find_custom_pass(const burin_ir *ir, const char *name,
                                                 size_t length)
{
    const burin_custom_pass *pass = ir->passes;
    while (pass && (strncmp(pass->name, name, length) != 0 || pass->name[length]))
        pass = pass->next;
    return pass;
}

static void add_pass(burin_ir *ir, burin_custom_pass pass)
{
    if (!pass.run)
        burin_misuse(ir, "a pass needs a function");
    if (!check_name(ir, pass.name, find_custom_pass(ir, pass.name, strlen(pass.name))))
        return;
    burin_custom_pass *kept = burin_arena_allocate(&ir->kept, 1, sizeof *kept);
    pass.name = keep_text(ir, pass.name);
    if (!kept || burin_failed(ir->m))
        return;
    *kept = pass;
    ir->passes = kept;
}

burin_status burin_ir_add_pass(burin_ir *ir, const char *name, burin_ir_pass *pass, void *user)
{
    burin_report earlier;
    if (!enter_to_add(ir, &earlier))
        return burin_status_of(ir);
    add_pass(ir, (burin_custom_pass){ir->passes, burin_word(name), pass, user});
    return leave(ir, &earlier);
}

static void add_operation(burin_ir *ir, burin_registration added)
{
    burin_module *m = ir->m;
    if (!check_name(ir, added.name, burin_find_registration(m, added.name)) ||
        !burin_read_description(added.description, &added.custom, m->report) ||
        (ir->is_sound && !burin_check_declared(m, &added)))
        return;
    burin_registration *kept = burin_arena_allocate(&ir->kept, 1, sizeof *kept);
    added.name = keep_text(ir, added.name);
    added.description = keep_text(ir, added.description);
    if (!kept || burin_failed(m))
        return;
    *kept = added;
    ir->operations = m->registrations = kept;
}

burin_status burin_ir_add_operation(burin_ir *ir, const char *name, const char *description)
{
    burin_report earlier;
    if (!enter_to_add(ir, &earlier))
        return burin_status_of(ir);
    add_operation(ir, (burin_registration){.next = ir->operations,
                                           .name = burin_word(name),
                                           .description = burin_word(description)});
    return leave(ir, &earlier);
}

burin_status burin_ir_set_callback(burin_ir *ir, const char *operation, const char *purpose,
                                   burin_ir_callback *callback, void *user)
{
    static const char *const purposes[BURIN_CALLBACK_COUNT] = {"evaluate", "uniform",
                                                               "upper-bound"};
    burin_report earlier;
    if (!enter_to_add(ir, &earlier))
        return burin_status_of(ir);
    burin_registration *known = burin_find_registration(ir->m, burin_word(operation));
    size_t kind = 0;
    while (kind < BURIN_CALLBACK_COUNT && strcmp(purposes[kind], burin_word(purpose)) != 0)
        kind++;
    if (!known)
        burin_misuse(ir, "no operation '%.80s' has been added", burin_word(operation));
    else if (kind == BURIN_CALLBACK_COUNT)
        burin_misuse(ir, "a callback is for evaluate, uniform or upper-bound, not '%.80s'",
                     burin_word(purpose));
    else
        known->hooks[kind] = (burin_hook){callback, user};
    burin_forget_answers(ir);
    return leave(ir, &earlier);
}

/* Takes a pass of the user's off the front of the list, if one stands there. */
static const burin_custom_pass *next_custom_pass(burin_ir *ir, const char **list)
{
    const char *at = *list + strspn(*list, BLANKS);
    const size_t length = strspn(at, NAME_CHARACTERS);
    const burin_custom_pass *pass = find_custom_pass(ir, at, length);
    if (!pass)
        return NULL;
    at += length + strspn(at + length, BLANKS);
    if (*at && *at != ',')
        burin_misuse(ir, "a comma must follow '%.80s'", pass->name);
    *list = at + (*at && at[1 + strspn(at + 1, BLANKS)]);
    return pass;
}

static bool check_list(burin_ir *ir, const char *list)
{
    burin_pass_call call;
    while (!burin_failed(ir->m))
        if (!next_custom_pass(ir, &list) && !burin_next_pass(&list, &call, ir->m->report))
            break;
    return !burin_failed(ir->m);
}

/* Returns whether it edited the module. */
static bool run_custom_pass(burin_ir *ir, const burin_custom_pass *pass)
{
    burin_report *report = ir->m->report;
    burin_adopt_module(ir);
    ir->is_busy = ir->is_edited = false;
    ir->is_in_pass = true;
    const burin_status status = pass->run(ir, pass->user);
    if (status == BURIN_OK)
        burin_enter_settled(ir);
    ir->is_in_pass = false;
    ir->is_busy = true;
    burin_forget_answers(ir);
    if (status != BURIN_OK || burin_failed(ir->m)) {
        const burin_report inner = *report;
        burin_report_clear(report);
        burin_report_failure(report, status != BURIN_OK ? status : inner.status,
                             "the pass '%.80s' failed%s%.900s", pass->name,
                             *inner.message ? ": " : "", inner.message);
    }
    return ir->is_edited;
}

static void track_change(void *user, const burin_pass_run *run, bool changed)
{
    (void)run;
    *(bool *)user |= changed;
}

static bool run(burin_ir *ir, const burin_options *options)
{
    bool changed = options->setting_count || options->freeze;
    const burin_observer observer = {.after = track_change, .user = &changed};
    burin_pass_context *c = &ir->context->passes;
    if (!options->passes) {
        burin_run_passes(c, options, &observer);
        return changed;
    }
    c->observer = &observer;
    burin_start_passes(c, options);
    for (const char *list = options->passes; !burin_failed(ir->m);) {
        const burin_custom_pass *custom = next_custom_pass(ir, &list);
        burin_pass_call call;
        if (custom)
            changed |= run_custom_pass(ir, custom);
        else if (burin_next_pass(&list, &call, ir->m->report))
            burin_run_call(c, &call);
        else
            break;
    }
    burin_end_passes(c, options);
    return changed;
}

burin_status burin_ir_run(burin_ir *ir, const burin_options *options, const char *passes,
                          bool *changed)
{
    burin_options asked = options ? *options : (burin_options){0};
    asked.passes = passes ? (char *)passes : asked.passes;
    if (changed)
        *changed = false;
    if (!burin_enter_settled(ir) ||
        (ir->is_in_pass && !burin_misuse(ir, "a pass cannot run passes")) ||
        !check_list(ir, burin_word(asked.passes)))
        return burin_status_of(ir);
    burin_forget_answers(ir);
    ir->is_busy = true;
    const bool did_change = run(ir, &asked);
    ir->is_busy = false;
    burin_adopt_module(ir);
    if (changed)
        *changed = did_change;
    return burin_status_of(ir);
}
