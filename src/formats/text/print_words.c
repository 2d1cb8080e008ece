/* Prints numbers, strings and names. All that the printer writes is ASCII. */
#include "formats/text/lexer.h"
#include "formats/text/printer.h"
#include "support/hash.h"

#include <string.h>

enum { MIN_GROWTH = 4096 };

static const char digits[] = "0123456789abcdef";

void burin_start_listed_node(burin_printer *out, burin_ref ref)
{
    if (out->is_listing)
        (void)burin_push(out->m->scratch, out->listed, (burin_listed){out->text.count, ref});
}

BURIN_NOINLINE bool burin_grow_text(burin_printer *out, size_t length)
{
    return burin_reserve(out->m->scratch, out->text, length < MIN_GROWTH ? MIN_GROWTH : length);
}

void burin_put_number(burin_printer *out, uint64_t number)
{
    uint32_t length = 1;
    for (uint64_t rest = number; rest > 9; rest /= 10)
        length++;
    if (length > out->text.capacity - out->text.count && !burin_grow_text(out, length))
        return;
    out->text.count += length;
    char *digit = out->text.items + out->text.count;
    do
        *--digit = (char)('0' + number % 10);
    while (number /= 10);
}

static void put_nibbles(burin_printer *out, uint64_t number, unsigned count)
{
    while (count--)
        burin_put_bytes(out, &digits[number >> 4 * count & 15], 1);
}

void burin_put_hexadecimal(burin_printer *out, uint64_t number, unsigned bits)
{
    burin_put(out, "0x");
    put_nibbles(out, number, bits < 64 ? (bits + 3) / 4 : 16);
}

void burin_put_string(burin_printer *out, burin_ref text)
{
    static const char escaped[] = "\n\r\t\\\"";
    static const char letters[] = "nrt\\\"";
    burin_put(out, "\"");
    for (const char *c = burin_text_of(out->m, text);; c++) {
        const char *run = c;
        while (*c >= ' ' && *c <= '~' && *c != '\\' && *c != '"')
            c++;
        burin_put_bytes(out, run, (size_t)(c - run));
        if (!*c)
            break;
        const char *escape = strchr(escaped, *c);
        if (escape) {
            burin_put(out, "\\");
            burin_put_bytes(out, &letters[escape - escaped], 1);
        } else {
            burin_put(out, "\\x");
            put_nibbles(out, (unsigned char)*c, 2);
        }
    }
    burin_put(out, "\"");
}

void burin_put_bare_or_string(burin_printer *out, burin_ref text)
{
    const char *name = burin_text_of(out->m, text);
    if (burin_is_bare_name(name, strlen(name)))
        burin_put(out, name);
    else
        burin_put_string(out, text);
}

static uint32_t *namesake_count(burin_printer *out, burin_ref text, char sigil)
{
    const char *name = burin_text_of(out->m, text);
    burin_ref func = sigil == BURIN_TOKEN_LOCAL ? out->func : 0;
    uint32_t hash = burin_hash(func, (unsigned char)sigil);
    hash += burin_hash_bytes(name, strlen(name));
    for (;; hash++) {
        burin_namesakes *slot = &out->namesakes[hash & (out->namesake_slots - 1)];
        if (!slot->text)
            *slot = (burin_namesakes){text, func, 0, sigil};
        if (slot->func == func && slot->sigil == sigil &&
            strcmp(burin_text_of(out->m, slot->text), name) == 0)
            return &slot->count;
    }
}

static char sigil_of(const burin_module *m, burin_ref ref)
{
    if (!burin_has_flag(m, ref, BURIN_GLOBAL))
        return BURIN_TOKEN_LOCAL;
    return burin_is(m, ref, BURIN_IS_TYPE) ? BURIN_TOKEN_TYPE : BURIN_TOKEN_GLOBAL;
}

BURIN_NOINLINE static void number_node(burin_printer *out, burin_ref ref, char sigil)
{
    const burin_ref name = burin_at(out->m, ref)->name;
    burin_printed *node = &out->nodes[ref];
    if (name) {
        node->number = ++*namesake_count(out, name, sigil);
        node->is_bare =
            burin_is_bare_name(burin_text_of(out->m, name), burin_at(out->m, name)->text.length);
    } else if (sigil == BURIN_TOKEN_LOCAL) {
        node->number = ++out->locals;
    } else {
        node->number = sigil == BURIN_TOKEN_TYPE ? ++out->types : ++out->globals;
    }
    /* Which local is the first of its name changes whenever code is inlined. */
    if (out->is_listing && (!name || node->number > 1 || sigil == BURIN_TOKEN_LOCAL))
        node->number = ref;
}

void burin_put_name(burin_printer *out, burin_ref ref)
{
    const burin_module *m = out->m;
    const burin_printed *node = &out->nodes[ref];
    const burin_ref name = burin_at(m, ref)->name;
    const char sigil = sigil_of(m, ref);
    if (!node->number)
        number_node(out, ref, sigil);
    burin_put_bytes(out, &sigil, 1);
    if (name) {
        if (node->is_bare)
            burin_put_bytes(out, burin_text_of(m, name), burin_at(m, name)->text.length);
        else
            burin_put_string(out, name);
        if (node->number == 1)
            return;
        burin_put(out, ".");
    }
    burin_put_number(out, node->number);
}
