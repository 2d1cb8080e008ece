/* The SPIR-V reader's driver. It reads the header; then everything outside functions, with a first
 * scan of each function; then forward references; and last the functions' bodies. */
#include "formats/spirv/reader.h"
#include "formats/spirv/spirv.h"
#include "ir/admit.h"
#include "ir/calls.h"
#include "ir/capabilities.h"
#include "support/byte_order.h"

enum {
    OLDEST_VERSION = 0x10000,
    NEWEST_VERSION = 0x10600,
    UNIVERSAL_ID_BOUND = 4194304,
    WORDS_PER_NODE = 4,
    USUAL_ANNOTATIONS = 128,
};

static bool use_host_order(burin_reader *r)
{
    if (r->count && r->words[0] == BURIN_SPIRV_MAGIC)
        return true;
    if (!r->count || burin_swap_bytes(r->words[0]) != BURIN_SPIRV_MAGIC)
        return burin_fail_invalid(r->m, "this is not SPIR-V: it lacks the magic number");
    uint32_t *swapped = burin_arena_allocate(r->m->scratch, r->count, sizeof *swapped);
    for (uint32_t i = 0; swapped && i < r->count; i++)
        swapped[i] = burin_swap_bytes(r->words[i]);
    r->words = swapped;
    return swapped != NULL;
}

static bool read_header(burin_reader *r)
{
    burin_module *m = r->m;
    if (!use_host_order(r))
        return false;
    burin_read_at(r, r->count);
    if (r->count < BURIN_SPIRV_HEADER_WORDS)
        return burin_fail_invalid(m, "the module is truncated inside its header");

    burin_read_at(r, 1);
    m->version = r->words[1];
    m->generator = r->words[2];
    if (m->version < OLDEST_VERSION || m->version > NEWEST_VERSION || m->version & 0xFF)
        return burin_fail_unsupported(m, "SPIR-V version %u.%u is not supported; 1.0 to 1.6 are",
                                      (unsigned)(m->version >> 16),
                                      (unsigned)(m->version >> 8 & 0xFF));
    burin_read_at(r, 3);
    r->bound = r->words[3];
    if (!r->bound || (r->bound > UNIVERSAL_ID_BOUND && r->bound > r->count))
        return burin_fail_invalid(m, "the id bound, %u, is not between 1 and SPIR-V's limit of %u",
                                  (unsigned)r->bound, UNIVERSAL_ID_BOUND - 1);
    r->near_count = r->bound < r->count ? r->bound : r->count;
    r->ids = burin_arena_zeroed(m->scratch, r->near_count, sizeof *r->ids);

    /* Index 0 means none. */
    r->user = BURIN_NEXT_NODE;
    return r->ids && burin_reserve(m->scratch, r->annotations, USUAL_ANNOTATIONS) &&
           burin_push(m->scratch, r->region_ends, 0) && burin_push(m->scratch, r->region_ends, 0) &&
           burin_push(m->scratch, r->region_ends, UINT32_MAX) &&
           burin_push(m->scratch, r->annotations, (burin_annotation){0}) &&
           burin_push(m->scratch, r->blocks, (burin_block){0});
}

/* Some tools pad their output with zeros. */
static bool is_padding(const burin_reader *r, uint32_t at)
{
    while (at < r->count && !r->words[at])
        at++;
    return at == r->count;
}

static bool read_outside_functions(burin_reader *r)
{
    for (uint32_t at = BURIN_SPIRV_HEADER_WORDS;
         at < r->count && (r->words[at] || !is_padding(r, at));) {
        if (!burin_check_length(r, at))
            return false;
        burin_read_at(r, at);
        const uint32_t opcode = burin_opcode_at(r, at);
        const bool starts_run =
            (opcode == OpName || opcode == OpDecorate) && burin_reads_globals_fast(r);
        const uint32_t after_run = starts_run ? burin_queue_common_annotations(r, at) : at;
        if (after_run > at)
            at = after_run;
        else if (opcode == OpFunction)
            at = burin_scan_function(r, at);
        else
            at = burin_read_global(r, at) ? at + burin_length_at(r, at) : 0;
        if (burin_failed(r->m))
            return false;
    }
    return true;
}

static bool check_complete(burin_reader *r)
{
    burin_module *m = r->m;
    bool has_entry = false;
    bool is_library = false;
    burin_for_items(i, r->deferred)
        has_entry |= burin_opcode_at(r, r->deferred.items[i].at) == OpEntryPoint;
    for (burin_ref ref = burin_next(m, BURIN_DECLARATIONS);
         burin_op_of(m, ref) == BURIN_OP_CAPABILITY; ref = burin_next(m, ref))
        is_library |= burin_literal_arg(m, ref, 0) == BURIN_CAPABILITY_LINKAGE;

    burin_read_at(r, r->count);
    if (!burin_may_contain(m, BURIN_OP_MEMORY_MODEL))
        return burin_fail_invalid(m, "the module has no OpMemoryModel; is it truncated?");
    if (!is_library && (!has_entry || !r->functions.count))
        return burin_fail_invalid(m, "the module has no %s; is it truncated?",
                                  has_entry ? "function" : "entry point");
    return true;
}

/* A quick proof that there is no recursion, which works when the entry point is first and callees
 * come before their callers, as most front ends order them. */
static bool is_trivially_acyclic(const burin_reader *r)
{
    const burin_function_extent *functions = r->functions.items;
    uint32_t caller = 0;
    burin_for_items(i, r->function_uses) {
        const burin_reference use = r->function_uses.items[i];
        while (caller + 1 < r->functions.count && functions[caller + 1].at < use.at)
            caller++;
        burin_for_args(arg, r->m, use.ref)
            if (burin_op_of(r->m, *arg) == BURIN_OP_FUNC &&
                (*arg == functions[0].func || (caller && *arg >= functions[caller].func)))
                return false;
    }
    return true;
}

static bool check_recursion(burin_reader *r)
{
    burin_refs order = {0};
    burin_ref use = is_trivially_acyclic(r) ? 0 : burin_order_functions(r->m, &order);
    /* Only what an entry point reaches may not recurse. */
    if (use && !burin_find_capability(r->m, BURIN_CAPABILITY_LINKAGE)) {
        burin_drop_unreached_functions(r->m);
        use = burin_order_functions(r->m, &order);
    }
    if (!use)
        return true;
    burin_for_items(i, r->function_uses)
        if (r->function_uses.items[i].ref == use)
            burin_read_at(r, r->function_uses.items[i].at);
    return burin_fail_recursion(r->m, use);
}

static bool read_module(burin_reader *r)
{
    if (!read_header(r) || !read_outside_functions(r) || !check_complete(r) ||
        !burin_read_deferred_globals(r))
        return false;
    burin_for_items(i, r->functions) {
        r->function = r->functions.items[i];
        if (!burin_read_function(r))
            return false;
    }
    return check_recursion(r);
}

static bool read_words(burin_module *m, const uint32_t *words, size_t count, bool skips_fast_paths)
{
    if (!burin_check_size(m, count <= UINT32_MAX ? (uint64_t)count * sizeof *words : count) ||
        !burin_module_reset(m, (uint32_t)count / WORDS_PER_NODE))
        return false;
    burin_arena_mark mark = m->scratch->top;
    m->report->unit = "word";
    m->report->position = 0;
    m->report->warning = NULL;
    read_module(&(burin_reader){
        .m = m, .words = words, .count = (uint32_t)count, .skips_fast_paths = skips_fast_paths});
    m->report->unit = NULL;
    burin_arena_release(m->scratch, mark);
    return !burin_failed(m);
}

bool burin_read_spirv(burin_module *m, const uint32_t *words, size_t count)
{
    return read_words(m, words, count, false);
}

bool burin_read_spirv_without_fast_paths(burin_module *m, const uint32_t *words, size_t count)
{
    return read_words(m, words, count, true);
}
