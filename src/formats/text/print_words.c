/* Prints numbers, strings and names. All that the printer writes is ASCII. */
#include "formats/text/lexer.h"
#include "formats/text/printer.h"
#include "support/hash.h"

#include <string.h>

static const char digits[] = "0123456789abcdef";

void burin_start_listed_node(burin_printer *out, burin_ref ref)
{
    if (out->is_listing)
        (void)burin_push(out->m->scratch, out->listed, (burin_listed){out->text.count, ref});
}

void burin_put_number(burin_printer *out, uint64_t number)
{
    char text[sizeof "18446744073709551615"];
    size_t first = sizeof text;
    do
        text[--first] = digits[number % 10];
    while (number /= 10);
    burin_put_bytes(out, text + first, sizeof text - first);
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
    for (const char *c = burin_text_of(out->m, text); *c; c++) {
        const char *escape = strchr(escaped, *c);
        if (escape) {
            burin_put(out, "\\");
            burin_put_bytes(out, &letters[escape - escaped], 1);
        } else if (*c < ' ' || *c > '~') {
            burin_put(out, "\\x");
            put_nibbles(out, (unsigned char)*c, 2);
        } else {
            burin_put_bytes(out, c, 1);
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

void burin_put_name(burin_printer *out, burin_ref ref)
{
    char sigil = BURIN_TOKEN_LOCAL;
    uint32_t *counter = &out->locals;
    if (burin_is(out->m, ref, BURIN_IS_TYPE)) {
        sigil = BURIN_TOKEN_TYPE;
        counter = &out->types;
    } else if (burin_has_flag(out->m, ref, BURIN_GLOBAL)) {
        sigil = BURIN_TOKEN_GLOBAL;
        counter = &out->globals;
    }
    burin_ref name = burin_at(out->m, ref)->name;
    uint32_t *number = &out->nodes[ref].number;
    if (!*number) {
        *number = ++*(name ? namesake_count(out, name, sigil) : counter);
        /* Which local is the first of its name changes whenever code is inlined. */
        if (out->is_listing && (!name || *number > 1 || sigil == BURIN_TOKEN_LOCAL))
            *number = ref;
    }

    burin_put_bytes(out, &sigil, 1);
    if (name) {
        burin_put_bare_or_string(out, name);
        if (*number == 1)
            return;
        burin_put(out, ".");
    }
    burin_put_number(out, *number);
}
