/* Writes the functions, then the globals and types that they turned out to need, and joins the
 * parts in the order in which people read them. WGSL itself asks only that directives come first.
 */
#include "formats/wgsl/writer.h"
#include "ir/built_ins.h"
#include "ir/calls.h"

#include <string.h>

enum { DIRECTIVES, TYPES, CONSTANTS, GLOBALS, CODE, PART_COUNT };

/* The application refers to these by name, so they choose first. */
static void name_public_things(burin_wgsl_writer *w)
{
    const burin_module *m = w->m;
    burin_for_declarations(ref, m)
        if (burin_op_of(m, ref) == BURIN_OP_ENTRY_POINT)
            w->facts[ref].name = burin_wgsl_public_name(
                w, burin_text_of(m, burin_arg(m, ref, BURIN_ENTRY_NAME)), "main");
    burin_for_declarations(ref, m) {
        if (burin_op_of(m, ref) != BURIN_OP_SPEC_CONST)
            continue;
        /* Setting an override that the text lacks is an error, so an unused one stays if it can. */
        const burin_type_info info = burin_value_info(m, ref);
        if (info.bits == 32 || info.kind == BURIN_CLASS_BOOL)
            burin_wgsl_name_of(w, ref);
    }
}

static void find_sizes(burin_wgsl_writer *w, const burin_refs *entries)
{
    burin_module *m = w->m;
    w->sizes = burin_arena_zeroed(m->scratch, 3 * (size_t)entries->count + 1, sizeof *w->sizes);
    const burin_ref *declarations = burin_workgroup_size_declarations(m);
    for (uint32_t i = 0; i < entries->count && !burin_failed(m); i++)
        if (!burin_workgroup_size_from(m, declarations[entries->items[i]],
                                       w->sizes + 3 * (size_t)i))
            w->sizes[3 * (size_t)i] = 0;
}

/* Adds all the records that it will need, so that the side tables can be made. */
static bool prepare(burin_wgsl_writer *w, burin_refs *entries)
{
    burin_module *m = w->m;
    burin_for_declarations(ref, m)
        if (burin_op_of(m, ref) == BURIN_OP_ENTRY_POINT)
            burin_push(m->scratch, *entries, ref);
    if (!entries->count)
        return burin_fail_unsupported(m, "cannot translate a module that has no entry point");
    burin_drop_unreached_functions(m);
    burin_wgsl_hide_constants(m);
    find_sizes(w, entries);
    w->facts = burin_arena_zeroed(m->scratch, m->count, sizeof *w->facts);
    if (burin_failed(m) || !burin_find_resource_uses(m, &w->uses))
        return false;
    burin_for_items(i, *entries) {
        w->facts[entries->items[i]].uses = i;
        w->facts[burin_arg(m, entries->items[i], BURIN_ENTRY_FUNCTION)].is_pinned = true;
    }
    return true;
}

static void put_directives(burin_wgsl_writer *w)
{
    static const char *const directives[BURIN_WGSL_DIRECTIVE_COUNT] = {
        "enable f16",
        "enable subgroups",
        "enable clip_distances",
        "enable dual_source_blending",
        "enable primitive_index",
        "requires subgroup_id",
    };
    for (unsigned i = 0; i < BURIN_WGSL_DIRECTIVE_COUNT; i++)
        if (w->features >> i & 1)
            burin_wgsl_put(w, "%s;\n", directives[i]);
    if (w->waives_derivatives)
        burin_wgsl_put(w, "diagnostic(off, derivative_uniformity);\n");
    if (w->waives_subgroups)
        burin_wgsl_put(w, "diagnostic(off, subgroup_uniformity);\n");
    burin_wgsl_put(w, w->out.count ? "\n" : "");
}

static void swap(burin_wgsl_text *a, burin_wgsl_text *b)
{
    const burin_wgsl_text kept = *a;
    *a = *b;
    *b = kept;
}

static void put_pending(burin_wgsl_writer *w, burin_wgsl_text parts[PART_COUNT])
{
    for (uint32_t i = 0; i < w->pending.count && !burin_failed(w->m); i++) {
        const burin_ref ref = w->pending.items[i];
        const bool is_type = burin_is(w->m, ref, BURIN_IS_TYPE);
        w->current = ref;
        swap(&w->out, &parts[is_type ? TYPES : CONSTANTS]);
        if (is_type)
            burin_wgsl_declare_struct(w, ref);
        else
            burin_wgsl_declare_constant(w, ref);
        swap(&w->out, &parts[is_type ? TYPES : CONSTANTS]);
    }
}

static void put_parts(burin_wgsl_writer *w, const burin_refs *entries,
                      burin_wgsl_text parts[PART_COUNT])
{
    const burin_module *m = w->m;
    name_public_things(w);
    burin_wgsl_survey_overrides(w);
    burin_wgsl_survey_globals(w);
    burin_for_declarations(var, m)
        if (burin_op_of(m, var) == BURIN_OP_VAR && w->uses.by_ref[var])
            burin_wgsl_declare_global(w, var);
    burin_wgsl_put(w, w->out.count ? "\n" : "");
    swap(&w->out, &parts[GLOBALS]);

    burin_for_functions(func, m)
        if (!w->facts[func].is_pinned)
            burin_wgsl_put_function(w, func);
    for (uint32_t i = 0; i < entries->count && !burin_failed(m); i++)
        burin_wgsl_put_entry_point(w, entries->items[i]);
    if (w->from_bits)
        burin_wgsl_put(w, "fn %i(bits: u32) -> f32 {\n  return bitcast<f32>(bits);\n}\n\n",
                       w->from_bits);
    swap(&w->out, &parts[CODE]);

    w->func = 0;
    put_pending(w, parts);
    if (parts[CONSTANTS].count)
        burin_push(m->scratch, parts[CONSTANTS], '\n');
    put_directives(w);
    swap(&w->out, &parts[DIRECTIVES]);
}

static void join_parts(const burin_wgsl_writer *w, const burin_wgsl_text parts[PART_COUNT],
                       const char **text, size_t *length)
{
    size_t total = 0;
    for (unsigned i = 0; i < PART_COUNT; i++)
        total += parts[i].count;
    char *joined = burin_arena_allocate(w->request->output, total + 1, 1);
    if (!joined)
        return;
    total = 0;
    for (unsigned i = 0; i < PART_COUNT; i++) {
        if (parts[i].count)
            memcpy(joined + total, parts[i].items, parts[i].count);
        total += parts[i].count;
    }
    /* The code ends with an empty line. */
    *length = w->request->minifies ? burin_wgsl_minify(joined, total) : total - 1;
    joined[*length] = '\0';
    *text = joined;
}

bool burin_write_wgsl(burin_module *m, const burin_wgsl_request *request, const char **text,
                      size_t *length)
{
    const burin_arena_mark mark = m->scratch->top;
    burin_wgsl_writer w = {.m = m, .request = request, .defaults = {.m = m}};
    burin_wgsl_text parts[PART_COUNT] = {0};
    burin_refs entries = {0};
    if (prepare(&w, &entries))
        put_parts(&w, &entries, parts);
    if (!burin_failed(m))
        burin_wgsl_reflect_module(&w);
    if (!burin_failed(m))
        join_parts(&w, parts, text, length);
    burin_arena_release(m->scratch, mark);
    return !burin_failed(m);
}
