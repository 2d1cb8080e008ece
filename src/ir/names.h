/* The debug names of nodes, and the words for scalar types. */
#ifndef BURIN_IR_NAMES_H
#define BURIN_IR_NAMES_H

#include "ir/module.h"
#include "support/decimal.h"

/* "" if it has none. It lasts until the next node is made. */
static inline const char *burin_name_of(const burin_module *m, burin_ref ref)
{
    return burin_at(m, ref)->name ? burin_text_of(m, burin_at(m, ref)->name) : "";
}

/* The same for a member of a struct. */
const char *burin_member_name(const burin_module *m, burin_ref type, uint32_t member);

#define BURIN_NO_ENCODING UINT32_MAX

typedef struct burin_scalar_spelling {
    const char *word;
    burin_class kind;
    unsigned bits;
    uint32_t encoding;
    burin_float_format format;
} burin_scalar_spelling;

extern const burin_scalar_spelling burin_scalar_words[];

/* The row for the components of a scalar, vector or matrix type, or NULL. */
const burin_scalar_spelling *burin_scalar_spelling_of(const burin_module *m, burin_ref type);

#endif
