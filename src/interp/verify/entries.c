/* Compares two modules, entry point by entry point. A trial costs in proportion to its modules, so
 * where there are several entry points, each is first extracted with only what it uses. */
#include "interp/machine.h"
#include "interp/verify/verify.h"
#include "ir/extract_entry.h"
#include "support/sort.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* An entry point, by its model and name, or a specialisation constant, by its id. */
typedef struct key {
    uint32_t number;
    const char *name; /* NULL for a constant. */
    burin_ref ref;
} key;

typedef struct pairing {
    const burin_module *modules[2];
    bool extracts;
    burin_extractor extractors[2];
    BURIN_VECTOR(key) keys; /* The second module's, sorted. */
} pairing;

static key key_of(const burin_module *m, burin_ref ref)
{
    if (burin_op_of(m, ref) == BURIN_OP_SPEC_CONST)
        return (key){burin_get_decoration(m, ref, BURIN_DECORATION_SPEC_ID, UINT32_MAX), NULL, ref};
    return (key){burin_literal_arg(m, ref, BURIN_ENTRY_MODEL),
                 burin_text_of(m, burin_arg(m, ref, BURIN_ENTRY_NAME)), ref};
}

static int compare_keys(const void *left, const void *right)
{
    const key *a = left;
    const key *b = right;
    if (a->number != b->number)
        return a->number < b->number ? -1 : 1;
    return a->name && b->name ? strcmp(a->name, b->name) : !b->name - !a->name;
}

static burin_ref find_in_second(const pairing *p, key wanted)
{
    const key *found =
        p->keys.count ? bsearch(&wanted, p->keys.items, p->keys.count, sizeof wanted, compare_keys)
                      : NULL;
    return found ? found->ref : 0;
}

static bool start_pairing(pairing *p, burin_arena *arena)
{
    const burin_module *second = p->modules[1];
    burin_for_declarations(ref, second)
        if (burin_op_of(second, ref) == BURIN_OP_ENTRY_POINT ||
            burin_op_of(second, ref) == BURIN_OP_SPEC_CONST)
            burin_push(arena, p->keys, key_of(second, ref));
    burin_sort(p->keys.items, p->keys.count, sizeof *p->keys.items, compare_keys);
    for (unsigned side = 0; side < 2 && p->extracts; side++)
        burin_start_extracting(&p->extractors[side], p->modules[side], arena);
    return arena->report->status == BURIN_OK;
}

/* The second module may have one that its entry point has wrongly ceased to use. */
static bool second_has_constants_of(const pairing *p, const burin_module *m)
{
    burin_for_declarations(ref, m)
        if (burin_op_of(m, ref) == BURIN_OP_SPEC_CONST && key_of(m, ref).number != UINT32_MAX &&
            !find_in_second(p, key_of(m, ref)))
            return false;
    return true;
}

static burin_verdict verify_entry(pairing *p, burin_ref entry, burin_verify_options how)
{
    const key wanted = key_of(p->modules[0], entry);
    burin_entry_shader sides[2] = {{p->modules[0], entry, how.plans[0]},
                                   {p->modules[1], find_in_second(p, wanted), how.plans[1]}};
    if (!sides[1].entry) {
        burin_verdict verdict = {.answer = BURIN_DIFFERENT};
        snprintf(verdict.text, sizeof verdict.text, "the %s entry point '%.100s' is gone",
                 burin_enumerant_name(BURIN_KIND_EXECUTION_MODEL, wanted.number), wanted.name);
        return verdict;
    }
    for (unsigned side = 0; side < 2 && p->extracts; side++) {
        burin_extractor *extractor = &p->extractors[side];
        sides[side] = (burin_entry_shader){
            &extractor->copy, burin_extract_entry(extractor, sides[side].entry), how.plans[side]};
    }
    how.keeps_constants |= p->extracts && second_has_constants_of(p, sides[0].m);
    return burin_verify_chains(&sides[0], &sides[1], 1, &how);
}

static burin_verdict verify_entries(pairing *p, const burin_verify_options *how)
{
    const burin_module *first = p->modules[0];
    burin_verdict all = {.answer = BURIN_SAME};
    burin_for_declarations(entry, first) {
        if (burin_op_of(first, entry) != BURIN_OP_ENTRY_POINT || all.answer == BURIN_DIFFERENT)
            continue;
        burin_verdict one = verify_entry(p, entry, *how);
        all.trials += one.trials;
        all.compared += one.compared;
        all.instructions += one.instructions;
        all.ran += one.ran;
        if (one.answer <= all.answer)
            continue;
        all.answer = one.answer;
        all.seed = one.seed;
        if (p->extracts)
            snprintf(all.text, sizeof all.text, "in '%.40s', %.430s", key_of(first, entry).name,
                     one.text);
        else
            memcpy(all.text, one.text, sizeof all.text);
    }
    return all;
}

burin_verdict burin_verify_modules(const burin_module *first, const burin_module *second,
                                   const burin_verify_options *how)
{
    uint32_t entries = 0;
    burin_for_declarations(entry, first)
        entries += burin_op_of(first, entry) == BURIN_OP_ENTRY_POINT;
    if (!entries)
        return (burin_verdict){BURIN_NOT_CHECKED, .text = "it has no entry point"};
    burin_report report = {0};
    burin_arena arena = {.allocator = first->scratch->allocator, .report = &report};
    pairing p = {.modules = {first, second}, .extracts = entries > 1};
    const burin_verdict verdict = start_pairing(&p, &arena)
                                      ? verify_entries(&p, how)
                                      : (burin_verdict){BURIN_NOT_CHECKED, .text = "out of memory"};
    for (unsigned side = 0; side < 2; side++)
        burin_stop_extracting(&p.extractors[side]);
    burin_arena_destroy(&arena);
    return verdict;
}
