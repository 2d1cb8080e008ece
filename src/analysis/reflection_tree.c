#include "analysis/reflection_tree.h"

#include <string.h>

enum { FIRST_CAPACITY = 8 };

burin_reflection *burin_reflect_part(burin_arena *arena, burin_reflection *to, const char *key,
                                     burin_reflection *part)
{
    if (!to || !part)
        return part;
    if (to->count == to->capacity) {
        const uint32_t capacity = to->capacity ? 2 * to->capacity : FIRST_CAPACITY;
        burin_reflection_field *fields = burin_arena_allocate(arena, capacity, sizeof *fields);
        if (!fields)
            return NULL;
        if (to->count)
            memcpy(fields, to->fields, to->count * sizeof *fields);
        to->fields = fields;
        to->capacity = capacity;
    }
    to->fields[to->count++] = (burin_reflection_field){key, part};
    return part;
}

static burin_reflection *add(burin_arena *arena, burin_reflection *to, const char *key,
                             burin_reflection value)
{
    burin_reflection *part = burin_arena_allocate(arena, 1, sizeof *part);
    if (part)
        *part = value;
    return burin_reflect_part(arena, to, key, part);
}

burin_reflection *burin_reflect_record(burin_arena *arena, burin_reflection *to, const char *key)
{
    return add(arena, to, key, (burin_reflection){.kind = BURIN_REFLECTION_RECORD});
}

burin_reflection *burin_reflect_list(burin_arena *arena, burin_reflection *to, const char *key)
{
    return add(arena, to, key, (burin_reflection){.kind = BURIN_REFLECTION_LIST});
}

burin_reflection *burin_reflect_subject(burin_arena *arena, burin_reflection *list, burin_ref ref,
                                        uint32_t module)
{
    return add(arena, list, NULL,
               (burin_reflection){.kind = BURIN_REFLECTION_RECORD, .ref = ref, .number = module});
}

void burin_reflect_bool(burin_arena *arena, burin_reflection *to, const char *key, bool value)
{
    add(arena, to, key, (burin_reflection){.kind = BURIN_REFLECTION_BOOL, .number = value});
}

void burin_reflect_number(burin_arena *arena, burin_reflection *to, const char *key,
                          uint64_t number)
{
    add(arena, to, key, (burin_reflection){.kind = BURIN_REFLECTION_NUMBER, .number = number});
}

void burin_reflect_word(burin_arena *arena, burin_reflection *to, const char *key, const char *word,
                        uint64_t number)
{
    add(arena, to, key,
        (burin_reflection){.kind = BURIN_REFLECTION_TEXT, .text = word, .number = number});
}

void burin_reflect_text(burin_arena *arena, burin_reflection *to, const char *key, const char *text)
{
    const char *copy = to ? burin_arena_copy_text(arena, text) : NULL;
    if (copy)
        burin_reflect_word(arena, to, key, copy, 0);
}

burin_reflection *burin_find_field(const burin_reflection *record, const char *key)
{
    for (uint32_t i = 0; record && record->kind == BURIN_REFLECTION_RECORD && i < record->count;
         i++)
        if (strcmp(record->fields[i].key, key) == 0)
            return record->fields[i].value;
    return NULL;
}
