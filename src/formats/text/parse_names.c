/* The symbol table, and suggestions for words that are not in it. Names keep their sigils, so one
 * table holds locals, globals, types and labels. */
#include "formats/text/parser.h"
#include "support/hash.h"

#include <string.h>

enum { MAX_SUGGESTION_LENGTH = 80, MIN_SLOTS = 512 };

static inline uint32_t *slot_of(const burin_parser *p, const burin_symbol *wanted)
{
    for (uint32_t at = burin_hash_wide(wanted->key);; at++) {
        uint32_t *slot = &p->slots[at & (p->slot_count - 1)];
        if (!*slot)
            return slot;
        const burin_symbol *symbol = &p->symbols.items[*slot - 1];
        if (symbol->key == wanted->key && symbol->length == wanted->length &&
            (wanted->length <= sizeof wanted->key ||
             memcmp(symbol->text, wanted->text, wanted->length) == 0))
            return slot;
    }
}

static inline burin_symbol symbol_for(burin_token name)
{
    const uint64_t key = name.length <= sizeof key ? burin_pack_bytes(name.text, name.length)
                                                   : burin_hash_bytes(name.text, name.length);
    return (burin_symbol){name.text, key, (uint32_t)name.length, 0};
}

static inline const burin_symbol *find_symbol(const burin_parser *p, burin_token name)
{
    const burin_symbol wanted = symbol_for(name);
    uint32_t slot = p->slots ? *slot_of(p, &wanted) : 0;
    return slot ? &p->symbols.items[slot - 1] : NULL;
}

static bool make_room(burin_parser *p)
{
    if (2 * (size_t)p->symbols.count < p->slot_count)
        return true;
    uint32_t size = burin_table_size(p->slot_count ? 4 * p->symbols.count : MIN_SLOTS);
    uint32_t *slots = burin_arena_zeroed(p->m->scratch, size, sizeof *slots);
    if (!slots)
        return false;
    p->slots = slots;
    p->slot_count = size;
    burin_for_items(i, p->symbols)
        *slot_of(p, &p->symbols.items[i]) = i + 1;
    return true;
}

/* Returns the symbol, which has no meaning if it is new; or NULL after a failure. */
static inline burin_symbol *add_symbol(burin_parser *p, burin_token name)
{
    if (burin_failed(p->m) || !make_room(p))
        return NULL;
    const burin_symbol symbol = symbol_for(name);
    uint32_t *slot = slot_of(p, &symbol);
    if (!*slot) {
        if (!burin_push(p->m->scratch, p->symbols, symbol))
            return NULL;
        *slot = p->symbols.count;
    }
    return &p->symbols.items[*slot - 1];
}

void burin_define_symbol(burin_parser *p, burin_token name, uint32_t meaning)
{
    burin_symbol *symbol = add_symbol(p, name);
    if (!symbol)
        return;
    if (symbol->meaning)
        burin_fail_at_token(p, name, "%.*s is defined twice", BURIN_QUOTE(name));
    symbol->meaning = meaning;
    (void)burin_push(p->m->scratch, p->scope, (uint32_t)(symbol - p->symbols.items));
}

burin_ref burin_recall_type(const burin_parser *p, burin_token spelling)
{
    const burin_symbol *symbol = find_symbol(p, spelling);
    return symbol ? symbol->meaning : 0;
}

/* It can hold only global names, so it never goes out of scope. */
void burin_remember_type(burin_parser *p, burin_token spelling, burin_ref type)
{
    burin_symbol *symbol = add_symbol(p, spelling);
    if (symbol)
        symbol->meaning = type;
}

void burin_leave_scope(burin_parser *p, uint32_t count)
{
    while (p->scope.count > count)
        p->symbols.items[burin_pop(p->scope)].meaning = 0;
}

void burin_define_name(burin_parser *p, burin_token name, burin_ref ref)
{
    burin_define_symbol(p, name, ref);
    if (burin_failed(p->m) || burin_is_digit(name.text[1]) || burin_at(p->m, ref)->name)
        return;
    name.text++;
    name.length = burin_stem_length(name.text, name.length - 1);
    burin_ref text = burin_text_of_token(p, name);
    burin_at(p->m, ref)->name = text;
}

BURIN_NOINLINE static uint32_t fail_name(burin_parser *p, const burin_symbol *symbol)
{
    const burin_token name = burin_take(p);
    if (symbol)
        burin_fail_at_token(p, name, "%.*s is not in scope here", BURIN_QUOTE(name));
    else if (p->in_order)
        burin_fail_at_token(p, name, "%.*s is not a type or constant that is defined above",
                            BURIN_QUOTE(name));
    else
        burin_fail_at_token(p, name, "%.*s is not defined", BURIN_QUOTE(name));
    return BURIN_POISON;
}

uint32_t burin_parse_name(burin_parser *p)
{
    const burin_symbol *symbol = find_symbol(p, p->token);
    if (!symbol || !symbol->meaning)
        return fail_name(p, symbol);
    burin_advance(p);
    return symbol->meaning;
}

BURIN_NOINLINE static burin_op fail_operation(burin_parser *p)
{
    burin_misspelling search = {.typed = burin_expect(p, BURIN_TOKEN_WORD, "an operation")};
    if (burin_failed(p->m))
        return BURIN_OP_NONE;
    for (const burin_spelling *jump = burin_jump_words; jump->word; jump++)
        burin_offer_word(&search, jump->word);
    for (size_t i = 0; i < BURIN_OP_COUNT; i++)
        if (!(burin_op_table[i].properties & (BURIN_IS_ANNOTATION | BURIN_IS_JUMP)))
            burin_offer_word(&search, burin_op_table[i].name);
    burin_fail_misspelling(p, &search, "operation");
    return BURIN_OP_NONE;
}

burin_op burin_parse_operation(burin_parser *p)
{
    const burin_op op = p->token.kind == BURIN_TOKEN_WORD
                            ? burin_op_named(p->token.text, p->token.length)
                            : BURIN_OP_NONE;
    return op != BURIN_OP_NONE && burin_accept(p, BURIN_TOKEN_WORD) ? op : fail_operation(p);
}

static size_t min(size_t a, size_t b)
{
    return a < b ? a : b;
}

static bool alike(char a, char b)
{
    return (a | 0x20) == (b | 0x20);
}

/* An insertion, a deletion, a replacement or a swap costs one, and a change of case nothing. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length)
{
    size_t rows[3][MAX_SUGGESTION_LENGTH + 1] = {{0}};
    for (size_t i = 0; i <= a_length; i++) {
        size_t *row = rows[i % 3];
        const size_t *above = rows[(i + 2) % 3];
        for (size_t j = 0; j <= b_length; j++) {
            row[j] = i + j;
            if (i && j)
                row[j] =
                    min(min(above[j], row[j - 1]) + 1, above[j - 1] + !alike(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && alike(a[i - 1], b[j - 2]) && alike(a[i - 2], b[j - 1]))
                row[j] = min(row[j], rows[(i + 1) % 3][j - 2] + 1);
        }
    }
    return rows[a_length % 3][b_length];
}

void burin_offer_word(burin_misspelling *search, const char *known)
{
    size_t length = strlen(known);
    if (length > MAX_SUGGESTION_LENGTH || search->typed.length > MAX_SUGGESTION_LENGTH)
        return;
    size_t distance = edit_distance(search->typed.text, search->typed.length, known, length);
    if (distance <= search->typed.length / 3 && (!search->nearest || distance < search->distance)) {
        search->nearest = known;
        search->distance = distance;
    }
}

void burin_fail_misspelling(burin_parser *p, const burin_misspelling *search, const char *kind)
{
    burin_token typed = search->typed;
    if (search->nearest)
        burin_fail_at_token(p, typed, "unknown %s '%.*s'; did you mean '%s'?", kind,
                            BURIN_QUOTE(typed), search->nearest);
    else
        burin_fail_at_token(p, typed, "unknown %s '%.*s'", kind, BURIN_QUOTE(typed));
}
