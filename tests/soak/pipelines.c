#include "pipelines.h"

#include "generator.h"
#include "pipeline/equivalence.h"
#include "pipeline/pipeline.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { MAX_PASSES = 8, ROOM_FOR_ONE = 300 };

static void add(pipeline *chosen, const char *text, size_t length)
{
    size_t used = strlen(chosen->passes);
    snprintf(chosen->passes + used, sizeof chosen->passes - used, "%.*s", (int)length, text);
}

static void add_text(pipeline *chosen, const char *text)
{
    add(chosen, text, strlen(text));
}

/* One of the words, if `|` parts them, and otherwise any of them. */
static void add_words(pipeline *chosen, uint64_t *dice, const char *words, const char *end)
{
    bool is_set = memchr(words, '+', (size_t)(end - words)) != NULL;
    uint32_t count = 1;
    for (const char *at = words; at < end; at++)
        count += *at == '|';
    uint32_t wanted = roll(dice, count);
    bool has_any = false;
    for (uint32_t i = 0; words < end; i++, words += strcspn(words, "|+ ") + 1) {
        if (is_set ? roll(dice, 3) == 0 : i != wanted)
            continue;
        add_text(chosen, has_any ? "+" : "");
        add(chosen, words, strcspn(words, "|+ "));
        has_any = true;
    }
    add_text(chosen, has_any ? "" : "none");
}

static void add_options(pipeline *chosen, uint64_t *dice, const char *declared)
{
    static const char *const numbers[] = {"0", "1",  "2",  "3",  "4",  "4",
                                          "8", "16", "32", "64", "500"};
    static const char *const floats[] = {"0", "0.25", "1", "-1", "2.5", "64"};
    bool has_any = false;
    for (const char *at = declared; at && *at; at += strcspn(at, " "), at += strspn(at, " ")) {
        const char *end = at + strcspn(at, " ");
        const char *kind = at + strcspn(at, "= ");
        if (roll(dice, 2))
            continue;
        add_text(chosen, has_any ? "," : "(");
        add(chosen, at, (size_t)(kind - at));
        add_text(chosen, "=");
        if (kind == end)
            add_text(chosen, roll(dice, 3) ? "on" : "off");
        else if (kind + 2 == end && kind[1] == 'N')
            add_text(chosen, numbers[roll(dice, COUNT(numbers))]);
        else if (kind + 2 == end && kind[1] == 'X')
            add_text(chosen, floats[roll(dice, COUNT(floats))]);
        else
            add_words(chosen, dice, kind + 1, end);
        has_any = true;
    }
    add_text(chosen, has_any ? ")" : "");
}

/* A pass that changes behaviour on purpose is left out, since there is nothing to hold it to. So
 * is one that cannot be written as SPIR-V, which tests/machine gives these shaders to. */
static void add_pass(pipeline *chosen, uint64_t *dice, const burin_pass *pass)
{
    size_t used = strlen(chosen->passes);
    if (used + ROOM_FOR_ONE > sizeof chosen->passes || pass->level == BURIN_LEVEL_MACHINE)
        return;
    add_text(chosen, used ? "," : "");
    add_text(chosen, pass->name);
    add_options(chosen, dice, pass->option_syntax);
    burin_verify_options how = {0};
    burin_allow_for_list(&how, chosen->passes, NULL);
    if (how.equivalence == BURIN_NOT_THE_SAME)
        chosen->passes[used] = '\0';
}

pipeline choose_pipeline(uint64_t seed, const char *only)
{
    /* Most passes have little to work on until variables are values. */
    static const char *const preludes[] = {
        "", "inline", "vars-to-ssa",
        "inline,globals-to-locals,lower-copies,split-vars,simplify,sweep"};
    uint64_t dice = ~seed;
    uint32_t passes = (uint32_t)burin_pass_count();
    pipeline chosen = {.has_passes = only || seed % 4 != 0};
    chosen.exact = roll(&dice, 2);
    chosen.small = !chosen.has_passes && roll(&dice, 4) == 0;
    chosen.freezes = roll(&dice, 8) == 0;
    chosen.length = roll(&dice, 8) ? 0 : 1 + roll(&dice, 5);
    if (!chosen.has_passes)
        return chosen;
    add_text(&chosen, preludes[roll(&dice, COUNT(preludes))]);
    for (uint32_t i = seed % 2 ? 0 : 1 + roll(&dice, MAX_PASSES); i > 0; i--)
        add_pass(&chosen, &dice, burin_pass_at(roll(&dice, passes)));
    add_pass(&chosen, &dice,
             only ? burin_find_pass(only, strlen(only)) : burin_pass_at(seed / 2 % passes));
    return chosen;
}

void print_pipeline(const pipeline *chosen)
{
    if (chosen->has_passes)
        printf("'--passes=%s'", chosen->passes);
    else
        printf(chosen->small ? "-Os" : "-O");
    printf("%s%s", chosen->exact ? " --float=exact" : "", chosen->freezes ? " --freeze" : "");
    if (chosen->length)
        printf(" --set 0=%" PRIu32, chosen->length);
}
