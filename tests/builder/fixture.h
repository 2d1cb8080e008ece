/* A module that is parsed from text, changed by a test, and compared with other text. */
#ifndef BURIN_TESTS_BUILDER_FIXTURE_H
#define BURIN_TESTS_BUILDER_FIXTURE_H

#include "ir/builder.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

typedef struct fixture {
    burin_report report;
    burin_arena arena;
    burin_module module;
    bool is_out_of_memory; /* Makes every allocation fail. */
} fixture;

burin_module *open_module(fixture *f, const char *text);
void close_module(fixture *f);

/* Asserts that the module is valid and prints as `text` does, and closes it. */
void expect_module(fixture *f, const char *text);

/* The value or declaration with this debug name. */
burin_ref named(const burin_module *m, const char *name);

#endif
