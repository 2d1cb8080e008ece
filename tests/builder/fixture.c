#include "fixture.h"

#include "formats/text/text.h"
#include "ir/validate.h"

#include <stdlib.h>
#include <string.h>

static void *allocate(void *user, size_t size)
{
    const fixture *f = user;
    return f->is_out_of_memory ? NULL : malloc(size);
}

static void release(void *user, void *memory)
{
    (void)user;
    free(memory);
}

burin_module *open_module(fixture *f, const char *text)
{
    *f = (fixture){
        .arena = {.allocator = {.allocate = allocate, .release = release, .user = f},
                  .report = &f->report},
        .module = {.scratch = &f->arena, .report = &f->report},
    };
    if (!burin_parse_text(&f->module, text, strlen(text)))
        fail_msg("%s", f->report.message);
    return &f->module;
}

void close_module(fixture *f)
{
    burin_module_destroy(&f->module);
    burin_arena_destroy(&f->arena);
}

static const char *print(fixture *f)
{
    const char *text = "";
    size_t length = 0;
    burin_ref culprit = 0;
    if (burin_failed(&f->module) || !burin_validate(&f->module, &culprit) ||
        !burin_print_text(&f->module, &text, &length))
        fail_msg("%s", f->report.message);
    char *copy = burin_arena_zeroed(&f->arena, length + 1, 1);
    return memcpy(copy, text, length);
}

void expect_module(fixture *f, const char *text)
{
    fixture expected;
    open_module(&expected, text);
    assert_string_equal(print(f), print(&expected));
    close_module(&expected);
    close_module(f);
}

burin_ref named(const burin_module *m, const char *name)
{
    for (burin_ref ref = 0; ref < m->count; ref++)
        if (burin_at(m, ref)->name && strcmp(burin_text_of(m, burin_at(m, ref)->name), name) == 0)
            return ref;
    fail_msg("nothing is named %s", name);
    return 0;
}
