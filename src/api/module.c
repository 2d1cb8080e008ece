/* The public calls that load, validate, save and compare the module of a burin_ir. */
#include "api/handle.h"
#include "formats/binary/binary.h"
#include "interp/verify/verify.h"
#include "ir/admit.h"
#include "ir/ir.h"
#include "ir/validate.h"

#include <fenv.h>
#include <string.h>

enum { LATEST_MINOR_VERSION = 6, IS_LISTED = 1 };

burin_ir *burin_ir_create(const burin_allocator *allocator)
{
    burin_context *context = burin_context_create(allocator);
    if (!context)
        return NULL;
    const burin_allocator chosen = context->scratch.allocator;
    burin_ir *ir = chosen.allocate(chosen.user, sizeof *ir);
    if (ir)
        *ir = (burin_ir){.context = context,
                         .m = &context->module,
                         .spare = context->module,
                         .kept = context->scratch};
    else
        burin_context_destroy(context);
    return ir;
}

void burin_ir_destroy(burin_ir *ir)
{
    if (!ir || ir->is_busy || ir->is_in_pass)
        return;
    burin_module_destroy(&ir->spare);
    burin_arena_destroy(&ir->kept);
    burin_context_destroy(ir->context);
    ir->kept.allocator.release(ir->kept.allocator.user, ir);
}

const char *burin_ir_message(const burin_ir *ir)
{
    return ir ? ir->m->report->message : "there is no burin_ir";
}

bool burin_enter(burin_ir *ir)
{
    if (!ir || ir->is_busy)
        return false;
    burin_report_clear(ir->m->report);
    return true;
}

/* A module's sticky failure stays in the report. */
bool burin_enter_module(burin_ir *ir)
{
    if (ir && !ir->is_sound)
        return burin_misuse(ir, "there is no module; load or start one");
    return burin_enter(ir);
}

bool burin_enter_settled(burin_ir *ir)
{
    return burin_enter_module(ir) && burin_settle(ir);
}

burin_status burin_status_of(const burin_ir *ir)
{
    return ir && !ir->is_busy ? ir->m->report->status : BURIN_ERROR_INVALID_ARGUMENT;
}

bool burin_settle(burin_ir *ir)
{
    burin_module *m = ir->m;
    burin_ref culprit = 0;
    if (ir->is_settled)
        return true;
    burin_forget_answers(ir);
    burin_for_functions(func, m) {
        burin_resolve_function(m, func);
        burin_check_nesting(m, func);
    }
    ir->is_settled = !burin_failed(m) && burin_validate(m, &culprit);
    return ir->is_settled;
}

/* Passes leave unlinked nodes behind in any state. This clears them, so that no caller can use one.
 */
static void clear_leftovers(burin_module *m)
{
    for (burin_ref ref = 0; ref < m->count; ref++)
        burin_at(m, ref)->mark = 0;
    burin_for_functions(func, m)
        burin_for_body(ref, m, func)
            burin_at(m, ref)->mark = IS_LISTED;
    for (burin_ref ref = BURIN_DECLARATIONS + 1; ref < m->count; ref++) {
        const bool stands_alone = burin_has_flag(m, ref, BURIN_GLOBAL) &&
                                  burin_is(m, ref, BURIN_IS_TYPE | BURIN_IS_ANNOTATION);
        if (!burin_at(m, ref)->mark && !stands_alone &&
            !burin_has_flag(m, ref, BURIN_INTERNED | BURIN_DECLARED))
            *burin_at(m, ref) = burin_blank_inst(0);
    }
}

static void adopt(burin_ir *ir, bool may_have_leftovers)
{
    burin_forget_answers(ir);
    ir->m->registrations = ir->operations;
    ir->is_sound = ir->is_settled = !burin_failed(ir->m);
    if (ir->is_sound && may_have_leftovers)
        clear_leftovers(ir->m);
}

void burin_adopt_module(burin_ir *ir)
{
    adopt(ir, true);
}

static bool enter_to_replace(burin_ir *ir)
{
    if (!burin_enter(ir))
        return false;
    if (ir->is_in_pass)
        return burin_misuse(ir, "a pass cannot replace its module");
    burin_forget_answers(ir);
    return true;
}

static bool looks_like_spirv(const void *bytes, size_t size)
{
    return size >= sizeof(uint32_t) && (memcmp(bytes, "\x03\x02\x23\x07", sizeof(uint32_t)) == 0 ||
                                        memcmp(bytes, "\x07\x23\x02\x03", sizeof(uint32_t)) == 0);
}

/* The bytes may be at any address. */
static void load_spirv(burin_ir *ir, const void *bytes, size_t size)
{
    const uint32_t *words = (uintptr_t)bytes % sizeof *words ? NULL : bytes;
    if (!burin_check_size(ir->m, size))
        return;
    void *copy = words ? NULL : burin_arena_allocate(ir->m->scratch, size, 1);
    if (size % sizeof *words)
        burin_fail_invalid(ir->m, "word %zu: the module ends inside a word", size / sizeof *words);
    else if (words || copy)
        burin_load_spirv(ir->context, words ? words : memcpy(copy, bytes, size),
                         size / sizeof *words);
}

burin_status burin_ir_load(burin_ir *ir, const void *bytes, size_t size)
{
    if (!enter_to_replace(ir))
        return burin_status_of(ir);
    const bool is_binary = bytes && burin_looks_binary(bytes, size);
    if (!bytes || !size)
        burin_misuse(ir, "there is nothing to load");
    else if (looks_like_spirv(bytes, size))
        load_spirv(ir, bytes, size);
    else if (is_binary)
        burin_load_binary(ir->context, bytes, size);
    else
        burin_load_text(ir->context, bytes, size);
    for (const burin_registration *known = ir->operations; known; known = known->next)
        burin_check_declared(ir->m, known);
    /* That reader makes only the nodes that the file lists. */
    adopt(ir, !is_binary);
    return burin_status_of(ir);
}

burin_status burin_ir_start(burin_ir *ir, unsigned minor)
{
    if (!enter_to_replace(ir))
        return burin_status_of(ir);
    burin_start_module(ir->context);
    if (minor > LATEST_MINOR_VERSION)
        burin_misuse(ir, "there is no SPIR-V 1.%u", minor);
    else if (burin_module_reset(ir->m, 0))
        ir->m->version = UINT32_C(1) << 16 | minor << 8;
    burin_adopt_module(ir);
    return burin_status_of(ir);
}

burin_status burin_ir_validate(burin_ir *ir)
{
    burin_enter_settled(ir);
    return burin_status_of(ir);
}

/* Writing SPIR-V rewrites what it cannot express, so it gets a copy. */
static void save_spirv(burin_ir *ir, const void **bytes, size_t *size)
{
    const uint32_t *words = NULL;
    burin_pass_context passes = ir->context->passes;
    passes.m = &ir->spare;
    passes.hooks = NULL;
    burin_arena_release(&ir->context->output, (burin_arena_mark){0});
    if (burin_module_clone(&ir->spare, ir->m))
        burin_store_module(&passes, &ir->context->output, &words, size);
    *bytes = words;
    *size *= sizeof *words;
}

static void save_text(burin_ir *ir, const void **bytes, size_t *size)
{
    const char *text = NULL;
    if (burin_store_text(ir->context, &text, size) == BURIN_OK)
        ((char *)text)[*size] = '\0';
    *bytes = text;
}

static void save(burin_ir *ir, burin_ir_form form, const void **bytes, size_t *size)
{
    const burin_arena_mark mark = ir->m->scratch->top;
    if (form == BURIN_IR_SPIRV)
        save_spirv(ir, bytes, size);
    else if (form == BURIN_IR_TEXT)
        save_text(ir, bytes, size);
    else if (form == BURIN_IR_BINARY || form == BURIN_IR_BINARY_WITHOUT_NAMES)
        burin_store_binary(ir->context, form == BURIN_IR_BINARY, bytes, size);
    else
        burin_misuse(ir, "there is no form %d", (int)form);
    burin_arena_release(ir->m->scratch, mark);
}

burin_status burin_ir_save(burin_ir *ir, burin_ir_form form, const void **bytes, size_t *size)
{
    const void *saved = NULL;
    size_t length = 0;
    if (burin_enter_settled(ir) &&
        ((bytes && size) || burin_misuse(ir, "saving needs a place for the bytes and their size")))
        save(ir, form, &saved, &length);
    const burin_status status = burin_status_of(ir);
    if (bytes)
        *bytes = status == BURIN_OK ? saved : NULL;
    if (size)
        *size = status == BURIN_OK ? length : 0;
    return status;
}

static bool compare(burin_ir *first, burin_ir *second)
{
    const bool is_exact =
        first->context->passes.exact_floats || second->context->passes.exact_floats;
    const burin_verify_options how = {.equivalence = is_exact ? BURIN_SAME_BITS : BURIN_SAME_FLOATS,
                                      .reaches_ends = true,
                                      .ends_buffers =
                                          burin_may_contain(second->m, BURIN_OP_BUFFER_SIZE)};
    first->is_busy = second->is_busy = true;
    /* The interpreter uses the host's doubles, which the caller may have set to flush or trap. */
    fenv_t callers;
    fegetenv(&callers);
    fesetenv(FE_DFL_ENV);
    const burin_verdict verdict = burin_verify_modules(first->m, second->m, &how);
    fesetenv(&callers);
    first->is_busy = second->is_busy = false;
    if (verdict.answer != BURIN_SAME)
        burin_report_failure(first->m->report,
                             strstr(verdict.text, "out of memory") ? BURIN_ERROR_OUT_OF_MEMORY
                                                                   : BURIN_ERROR_UNSUPPORTED,
                             "%s", verdict.text);
    if (verdict.answer == BURIN_DIFFERENT)
        first->m->report->status = BURIN_OK;
    return verdict.answer == BURIN_SAME;
}

burin_status burin_ir_compare(burin_ir *first, burin_ir *second, bool *same)
{
    if (same)
        *same = false;
    if (!burin_enter_settled(first))
        return burin_status_of(first);
    if (!same || !second)
        burin_misuse(first, "comparing needs two modules and a place for the answer");
    else if (burin_enter_settled(second))
        *same = compare(first, second);
    else
        burin_report_failure(first->m->report, burin_status_of(second), "the second module: %.900s",
                             burin_ir_message(second));
    return burin_status_of(first);
}
