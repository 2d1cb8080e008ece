/* The words that the printer and the parser share. Stored files use them: add, but never change. */
#ifndef BURIN_FORMATS_TEXT_SPELLING_H
#define BURIN_FORMATS_TEXT_SPELLING_H

#include "ir/infer.h"
#include "ir/module.h"
#include "ir/names.h"
#include "ir/shape.h"
#include "support/decimal.h"

enum { BURIN_TEXT_FORMAT = 1 };

/* What every type operation's name starts with, and a type's spelling leaves out. */
#define BURIN_TYPE_PREFIX "type_"

/* Each table ends with a row that has no word. */
typedef struct burin_spelling {
    const char *word;
    unsigned meaning;
} burin_spelling;

extern const burin_spelling burin_flag_words[];
/* By the operation of the label that is jumped to. */
extern const burin_spelling burin_jump_words[];

/* Has it decorations, or flags that are written in brackets? */
bool burin_has_attributes(const burin_module *m, burin_ref ref);

/* Is this type one word, such as f32x4? */
bool burin_is_short_type(const burin_module *m, burin_ref type);

/* True if `type` is the inferred one, so that text may leave it out. */
bool burin_inferred_is(const burin_module *m, burin_inferred inferred, burin_ref type);

/* Such a value, like a type, must be defined ahead of the types and constants that use it. */
static inline bool burin_is_constant_op(burin_op op)
{
    return burin_is_literal_op(op) || (burin_op_table[op].properties & BURIN_IS_SPECIALIZABLE);
}

/* Such an operation is void unless the text says otherwise. */
static inline bool burin_is_extended_op(burin_op op)
{
    return op == BURIN_OP_EXT_INST || op == BURIN_OP_EXT_INST_FORWARD || op == BURIN_OP_DEBUG;
}

/* Is it the void type, with no attributes? */
static inline bool burin_is_plain_void(const burin_module *m, burin_ref type)
{
    return burin_op_of(m, type) == BURIN_OP_TYPE_VOID && !burin_has_attributes(m, type);
}

/* Has the label any params? */
static inline bool burin_has_params(const burin_module *m, burin_ref label)
{
    return burin_op_of(m, burin_next(m, label)) == BURIN_OP_PARAM;
}

/* Returns the operation, such as `decorate_id`, that a decoration implies when it is written
 * without one. */
burin_op burin_implied_decoration_op(const burin_enumerant *decoration, bool of_member);

#endif
