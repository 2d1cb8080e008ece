/* Interns the lines of a report. Only a line that has not been seen before is highlighted. */
#include "page_lines.h"

#include "formats/text/text.h"
#include "highlight.h"
#include "json.h"
#include "page_facts.h"
#include "report.h"
#include "text.h"

#include <stdlib.h>
#include <string.h>

enum { MIN_BUCKETS = 1024 };

/* Printed text has no tabs. The letters are classes in page/page.css. */
static const char *const palette[STYLE_COUNT] = {
    [STYLE_PLAIN] = "\t ", [STYLE_KEYWORD] = "\tk",  [STYLE_OPERATION] = "\to",
    [STYLE_LOCAL] = "\tv", [STYLE_GLOBAL] = "\tg",   [STYLE_LABEL] = "\tl",
    [STYLE_TYPE] = "\tt",  [STYLE_CONSTANT] = "\tc", [STYLE_STRING] = "\ts",
    [STYLE_ASIDE] = "\ta",
};

/* What makes a line the same as another, besides its text. */
typedef struct line_key {
    burin_ref ref;
    uint32_t index, place, length;
} line_key;

typedef struct known_line {
    line_key key;
    size_t text;      /* An offset in the table's plain text. */
    uint32_t earlier; /* The next in its bucket, counted from 1. */
} known_line;

struct line_table {
    known_line *lines;
    uint32_t count;
    uint32_t *buckets; /* The latest line of each, counted from 1. */
    uint32_t bucket_count;
    byte_buffer plain, rows;
    byte_buffer highlighted; /* Of the node being listed. */
    json_t *places;
    json_t *place_indices; /* By the place's own JSON. */
};

/* The state of one call of list_lines(). */
typedef struct lister {
    line_table *table;
    const burin_module *m;
    uint32_t *places; /* By location, from 1. */
    json_t *runs;
    uint32_t first, count; /* Of the run that is still open. */
} lister;

line_table *line_table_create(void)
{
    line_table *table = or_exit(calloc(1, sizeof *table));
    table->places = or_exit(json_array());
    table->place_indices = or_exit(json_object());
    return table;
}

void line_table_destroy(line_table *table)
{
    free(table->lines);
    free(table->buckets);
    free(table->plain.bytes);
    free(table->rows.bytes);
    free(table->highlighted.bytes);
    json_decref(table->places);
    json_decref(table->place_indices);
    free(table);
}

/* Takes over `place`. */
static uint32_t intern_place(line_table *table, json_t *place)
{
    char *key = or_exit(json_dumps(place, JSON_COMPACT | JSON_ENCODE_ANY));
    json_t *index = json_object_get(table->place_indices, key);
    if (!index) {
        index = json_integer((json_int_t)json_array_size(table->places));
        json_put(table->place_indices, key, index);
        json_append(table->places, json_incref(place));
    }
    json_decref(place);
    free(key);
    return (uint32_t)json_integer_value(index);
}

static uint32_t place_of(const lister *l, burin_ref ref)
{
    uint32_t *known = &l->places[burin_at(l->m, ref)->location];
    if (!*known)
        *known = intern_place(l->table, json_of_place(l->m, ref)) + 1;
    return *known - 1;
}

/* Instructions mostly come in the order of their refs, so this keeps the accesses close together.
 */
static uint32_t *bucket_of(const line_table *table, line_key key)
{
    return &table
                ->buckets[(key.ref + key.index * UINT32_C(0x9E3779B1)) & (table->bucket_count - 1)];
}

static void link_line(line_table *table, uint32_t line)
{
    uint32_t *bucket = bucket_of(table, table->lines[line].key);
    table->lines[line].earlier = *bucket;
    *bucket = line + 1;
}

static void grow_buckets(line_table *table)
{
    free(table->buckets);
    table->bucket_count = table->bucket_count ? 4 * table->bucket_count : MIN_BUCKETS;
    table->buckets = or_exit(calloc(table->bucket_count, sizeof *table->buckets));
    for (uint32_t line = 0; line < table->count; line++)
        link_line(table, line);
}

/* Returns the line's index, which for a new line is the count that the table had. */
static uint32_t intern_line(line_table *table, line_key key, const char *text)
{
    if (table->count == table->bucket_count)
        grow_buckets(table);
    for (uint32_t at = *bucket_of(table, key); at; at = table->lines[at - 1].earlier) {
        const known_line *known = &table->lines[at - 1];
        if (memcmp(&known->key, &key, sizeof key) == 0 &&
            memcmp(table->plain.bytes + known->text, text, key.length) == 0)
            return at - 1;
    }
    table->lines = with_room(table->lines, table->count, sizeof *table->lines);
    table->lines[table->count] = (known_line){.key = key, .text = table->plain.size};
    append_bytes(&table->plain, text, key.length);
    link_line(table, table->count);
    return table->count++;
}

static void add_row(byte_buffer *rows, line_key key, const char *highlighted)
{
    const uint32_t numbers[] = {key.place, key.index, key.ref};
    char head[sizeof numbers / sizeof *numbers * sizeof "4294967295"];
    size_t first = sizeof head;
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        head[--first] = ' ';
        uint32_t rest = numbers[i];
        do
            head[--first] = (char)('0' + rest % 10);
        while (rest /= 10);
    }
    append_bytes(rows, head + first, sizeof head - first);
    append_text(rows, highlighted);
    append_bytes(rows, "\n", 1);
}

static void end_run(const lister *l)
{
    if (!l->count)
        return;
    json_append(l->runs, json_integer(l->first));
    json_append(l->runs, json_integer(l->count));
}

static void add_to_runs(lister *l, uint32_t line)
{
    if (line != l->first + l->count) {
        end_run(l);
        l->first = line;
        l->count = 0;
    }
    l->count++;
}

/* A line's colours can depend on the lines before it, so a node is highlighted as a whole. */
static void list_node(lister *l, burin_ref ref, const char *text, const char *end)
{
    line_table *table = l->table;
    line_key key = {.ref = ref, .place = place_of(l, ref)};
    char *highlighted = NULL;
    size_t uncut = 0; /* How many lines have yet to be cut from that. */
    const char *newline = NULL;
    for (const char *line = text; (newline = memchr(line, '\n', (size_t)(end - line)));
         line = newline + 1) {
        uncut++;
        key.length = (uint32_t)(newline - line);
        if (!key.length)
            continue;
        const uint32_t known_count = table->count;
        add_to_runs(l, intern_line(table, key, line));
        if (table->count > known_count) {
            if (!highlighted) {
                table->highlighted.size = 0;
                highlight(&table->highlighted, text, (size_t)(end - text), palette);
                highlighted = table->highlighted.bytes;
            }
            while (--uncut)
                cut_line(&highlighted);
            add_row(&table->rows, key, cut_line(&highlighted));
        }
        key.index++;
    }
}

/* The page shows these as places and sources. */
static bool is_hidden(const burin_module *m, burin_ref ref)
{
    const burin_op op = burin_op_of(m, ref);
    return op == BURIN_OP_DEBUG || op == BURIN_OP_STRING || op == BURIN_OP_SOURCE ||
           op == BURIN_OP_SOURCE_CONTINUED || op == BURIN_OP_SOURCE_EXTENSION ||
           op == BURIN_OP_MODULE_PROCESSED || op == BURIN_OP_EXT_INST_FORWARD;
}

json_t *list_lines(line_table *table, burin_module *m)
{
    const burin_arena_mark mark = m->scratch->top;
    burin_listing listing;
    or_exit(burin_print_listing(m, &listing) ? table : NULL);
    lister l = {.table = table, .m = m, .runs = json_array()};
    l.places = or_exit(burin_arena_zeroed(m->scratch, m->count, sizeof *l.places));
    for (size_t i = 0; i < listing.count; i++) {
        const burin_listed node = listing.nodes[i];
        const size_t end = i + 1 < listing.count ? listing.nodes[i + 1].offset : listing.length;
        if (end > node.offset && !is_hidden(m, node.ref))
            list_node(&l, node.ref, listing.text + node.offset, listing.text + end);
    }
    end_run(&l);
    burin_arena_release(m->scratch, mark);
    return l.runs;
}

/* The printer writes only ASCII, so there is no UTF-8 to check. */
json_t *json_of_line_table(const line_table *table)
{
    return json_stringn_nocheck(table->rows.size ? table->rows.bytes : "", table->rows.size);
}

json_t *json_of_places(const line_table *table)
{
    return json_incref(table->places);
}
