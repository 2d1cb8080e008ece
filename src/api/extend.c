/* The public calls that register custom passes and operations, and that run passes. */
#include "api/extend.h"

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

/* A stage of a link is in the linker's module, so the pass gets a copy and gives it back. */
static bool run_custom_pass_on(burin_ir *ir, burin_module *m, const burin_custom_pass *pass)
{
    if (m == ir->m)
        return run_custom_pass(ir, pass);
    const bool changed = burin_module_clone(ir->m, m) && run_custom_pass(ir, pass);
    if (burin_failed(ir->m))
        *m->report = *ir->m->report;
    else if (changed)
        burin_module_clone(m, ir->m);
    return changed;
}

static void run_list(burin_ir *ir, burin_pass_context *c, const char *list)
{
    while (!burin_failed(c->m)) {
        const burin_custom_pass *custom = next_custom_pass(ir, &list);
        burin_pass_call call;
        if (custom)
            ir->is_changed |= run_custom_pass_on(ir, c->m, custom);
        else if (burin_next_pass(&list, &call, c->m->report))
            burin_run_call(c, &call);
        else
            break;
    }
}

burin_status burin_ir_set_passes_at(burin_ir *ir, burin_ir_point point, const char *passes)
{
    _Static_assert((int)BURIN_IR_BEFORE_LOWERING == BURIN_POINT_BEFORE_LOWERING &&
                       (int)BURIN_IR_AFTER_VARIABLES == BURIN_POINT_AFTER_VARIABLES &&
                       (int)BURIN_IR_AFTER_ARITHMETIC == BURIN_POINT_AFTER_ARITHMETIC,
                   "the points have their public numbers");
    burin_report earlier;
    if (!enter_to_add(ir, &earlier))
        return burin_status_of(ir);
    if ((unsigned)point >= BURIN_POINT_COUNT) {
        burin_misuse(ir, "there is no point %d", (int)point);
    } else if (check_list(ir, burin_word(passes))) {
        const char *kept = keep_text(ir, burin_word(passes));
        ir->passes_at[point] = kept ? kept : ir->passes_at[point];
    }
    return leave(ir, &earlier);
}

static burin_lowering_filter *find_filter(const burin_ir *ir, const char *pass)
{
    burin_lowering_filter *filter = ir->filters;
    while (filter && strcmp(filter->pass, pass) != 0)
        filter = filter->next;
    return filter;
}

static void set_filter(burin_ir *ir, const char *pass, burin_ir_filter *accepts, void *user)
{
    /* The passes that call burin_may_lower(). */
    static const char *const names[] = {"scalarize-alu", "lower-idiv",     "lower-int64",
                                        "lower-fp64",    "lower-indirect", "lower-non-uniform",
                                        "lower-math"};
    const char *const *name = names;
    while (strcmp(*name, pass) != 0)
        if (++name == names + sizeof names / sizeof *names) {
            burin_misuse(ir, "'%.80s' is no pass that takes a filter", pass);
            return;
        }
    burin_lowering_filter *filter = find_filter(ir, pass);
    if (!filter) {
        if (!(filter = burin_arena_allocate(&ir->kept, 1, sizeof *filter)))
            return;
        filter->next = ir->filters;
        ir->filters = filter;
    }
    *filter = (burin_lowering_filter){filter->next, *name, accepts, user};
}

burin_status burin_ir_set_filter(burin_ir *ir, const char *pass, burin_ir_filter *filter,
                                 void *user)
{
    burin_report earlier;
    if (!enter_to_add(ir, &earlier))
        return burin_status_of(ir);
    set_filter(ir, burin_word(pass), filter, user);
    return leave(ir, &earlier);
}

static void reach(void *user, burin_pass_context *c, burin_point point)
{
    burin_ir *ir = user;
    if (ir->passes_at[point])
        run_list(ir, c, ir->passes_at[point]);
}

static bool may_lower(void *user, const burin_pass_context *c, const char *pass, burin_ref inst)
{
    burin_ir *ir = user;
    const burin_lowering_filter *filter = find_filter(ir, pass);
    if (!filter || !filter->accepts || burin_failed(c->m))
        return true;
    /* In a link, the filter reads the linker's module. */
    burin_module *own = ir->m;
    ir->m = c->m;
    ir->is_filtering = true;
    const bool accepted = filter->accepts(ir, inst, filter->user);
    ir->is_filtering = false;
    ir->m = own;
    return accepted;
}

void burin_attach_hooks(burin_ir *ir, burin_pass_context *c)
{
    ir->hooks = (burin_driver_hooks){reach, may_lower, ir};
    c->hooks = &ir->hooks;
}

bool burin_enter_to_run(burin_ir *ir)
{
    return burin_enter_settled(ir) &&
           (!ir->is_in_pass || burin_misuse(ir, "a pass cannot run passes"));
}

static void run(burin_ir *ir, const burin_options *options)
{
    const burin_observer observer = {.after = track_change, .user = &ir->is_changed};
    burin_pass_context *c = &ir->context->passes;
    ir->is_changed = options->setting_count || options->freeze;
    burin_attach_hooks(ir, c);
    if (options->passes) {
        c->observer = &observer;
        burin_start_passes(c, options);
        run_list(ir, c, options->passes);
        burin_end_passes(c, options);
    } else {
        burin_run_passes(c, options, &observer);
    }
    c->hooks = NULL;
}

burin_status burin_ir_run(burin_ir *ir, const burin_options *options, const char *passes,
                          bool *changed)
{
    burin_options asked = options ? *options : (burin_options){0};
    asked.passes = passes ? (char *)passes : asked.passes;
    if (changed)
        *changed = false;
    if (!burin_enter_to_run(ir) || !check_list(ir, burin_word(asked.passes)))
        return burin_status_of(ir);
    burin_forget_answers(ir);
    ir->is_busy = true;
    run(ir, &asked);
    ir->is_busy = false;
    burin_adopt_module(ir);
    if (changed)
        *changed = ir->is_changed;
    return burin_status_of(ir);
}
