/* The tree that reflection gives. A back end adds its own fields to it with these. All of it lies
 * in one arena, and once that is out of memory these do nothing and give NULL. */
#ifndef BURIN_ANALYSIS_REFLECTION_TREE_H
#define BURIN_ANALYSIS_REFLECTION_TREE_H

#include "burin/reflect.h"
#include "ir/module.h"

typedef struct burin_reflection_field {
    const char *key; /* Static; NULL in a list. */
    burin_reflection *value;
} burin_reflection_field;

struct burin_reflection {
    burin_reflection_kind kind;
    uint32_t count, capacity; /* Of its fields. */
    burin_ref ref;            /* The variable, constant or entry point that a record describes. */
    union {
        burin_reflection_field *fields;
        const char *text;
    };
    uint64_t number; /* In a record that has a `ref`: which of the modules holds that. */
};

/* Each adds a field to a record, or with a NULL key an item to a list. A key is static text that
 * the record lacks. A part may be in several places. */
burin_reflection *burin_reflect_part(burin_arena *arena, burin_reflection *to, const char *key,
                                     burin_reflection *part);
burin_reflection *burin_reflect_record(burin_arena *arena, burin_reflection *to, const char *key);
burin_reflection *burin_reflect_list(burin_arena *arena, burin_reflection *to, const char *key);
void burin_reflect_bool(burin_arena *arena, burin_reflection *to, const char *key, bool value);
void burin_reflect_number(burin_arena *arena, burin_reflection *to, const char *key,
                          uint64_t number);

/* A record in a list, which describes `ref` of that module. */
burin_reflection *burin_reflect_subject(burin_arena *arena, burin_reflection *list, burin_ref ref,
                                        uint32_t module);

/* The text is copied. The word is static, and stands for the number. */
void burin_reflect_text(burin_arena *arena, burin_reflection *to, const char *key,
                        const char *text);
void burin_reflect_word(burin_arena *arena, burin_reflection *to, const char *key, const char *word,
                        uint64_t number);

/* A record's field, to add to or to change; or NULL. */
burin_reflection *burin_find_field(const burin_reflection *record, const char *key);

#endif
