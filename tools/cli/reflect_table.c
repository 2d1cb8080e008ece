/* Reflection as tables. Each has a few columns, and a last one for whatever else is to be said. */
#include "reflect.h"

#include "text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { COLUMNS = 4, MAX_PADDED_WIDTH = 48 };

typedef struct row {
    byte_buffer cells[COLUMNS];
} row;

typedef struct table {
    row *rows;
    size_t count;
} table;

#define for_items(item, list)                                                                      \
    for (size_t item##_index = 0; item##_index < burin_reflection_count(list); item##_index++)     \
        for (const burin_reflection *item = burin_reflection_at(list, item##_index); item;         \
             (item) = NULL)

static const burin_reflection *field(const burin_reflection *record, const char *key)
{
    return burin_reflection_get(record, key);
}

/* Takes over `text`, which may hold names from the module. */
static void put(byte_buffer *cell, char *text)
{
    char *safe = escaped_text(text);
    append_text(cell, safe);
    free(safe);
    free(text);
}

/* Adds one of the remarks in a row's last cell. */
static void remark(row *line, char *text)
{
    byte_buffer *cell = &line->cells[COLUMNS - 1];
    append_text(cell, cell->size ? ", " : "");
    put(cell, text);
}

static row *add_row(table *all)
{
    all->rows = with_room(all->rows, all->count, sizeof *all->rows);
    all->rows[all->count] = (row){0};
    return &all->rows[all->count++];
}

/* Prints it under its heading, unless it is empty, and frees it. */
static void print_table(table *all, const char *heading)
{
    size_t widths[COLUMNS] = {0};
    for (size_t i = 0; i < all->count * COLUMNS; i++) {
        const size_t size = all->rows[i / COLUMNS].cells[i % COLUMNS].size;
        if (size > widths[i % COLUMNS] && size <= MAX_PADDED_WIDTH)
            widths[i % COLUMNS] = size;
    }
    if (all->count)
        printf("%s\n", heading);
    for (row *line = all->rows; all->count && line != all->rows + all->count; line++) {
        int owed = 2; /* Spaces, which are printed only if something follows. */
        for (size_t i = 0; i < COLUMNS; i++) {
            const byte_buffer *cell = &line->cells[i];
            if (cell->size)
                printf("%*s%s", owed, "", cell->bytes);
            owed = (cell->size ? 0 : owed) + (widths[i] || cell->size ? 2 : 0) +
                   (int)(widths[i] > cell->size ? widths[i] - cell->size : 0);
            free(cell->bytes);
        }
        putchar('\n');
    }
    free(all->rows);
    *all = (table){0};
}

static char *name_of(const burin_reflection *item, int depth)
{
    const char *name = burin_reflection_text(item, "name");
    return format_text("%*s%s", 2 * depth, "", *name ? name : "-");
}

static char *place_of(const burin_reflection *point)
{
    return format_text("%" PRIu64 ".%" PRIu64, burin_reflection_number(point, "set"),
                       burin_reflection_number(point, "binding"));
}

static void put_length(byte_buffer *cell, const burin_reflection *length)
{
    if (burin_reflection_number(length, "length"))
        put(cell, format_text("%" PRIu64, burin_reflection_number(length, "length")));
    if (field(length, "constant_id"))
        put(cell, format_text(" (id %" PRIu64 ")", burin_reflection_number(length, "constant_id")));
}

/* As the text IR spells it, with the lengths of arrays as in C. */
static void put_type(byte_buffer *cell, const burin_reflection *item)
{
    static const char *const sizes[] = {"components", "columns"};
    const char *name = burin_reflection_text(item, "struct");
    put(cell, copy_text(*name ? name : burin_reflection_text(item, "type")));
    for (size_t i = 0; i < 2; i++)
        if (field(item, sizes[i]))
            put(cell, format_text("x%" PRIu64, burin_reflection_number(item, sizes[i])));
    for_items(level, field(item, "array"))
    {
        append_text(cell, "[");
        put_length(cell, level);
        append_text(cell, "]");
    }
}

static bool has_column(const char *key)
{
    static const char *const shown[] = {"name",   "set",        "binding", "type",     "count",
                                        "offset", "components", "columns", "location", "built_in",
                                        "struct", "used",       "stage",   "id",       "block"};
    for (size_t i = 0; i < sizeof shown / sizeof *shown; i++)
        if (equal(key, shown[i]))
            return true;
    return false;
}

/* So keys that a back end has added are shown too. */
static void remark_on_the_rest(row *line, const burin_reflection *item)
{
    for (size_t i = 0; i < burin_reflection_count(item); i++) {
        const burin_reflection *value = burin_reflection_at(item, i);
        const burin_reflection_kind kind = burin_reflection_kind_of(value);
        const char *key = burin_reflection_key(item, i);
        const char *text = burin_reflection_text(value, NULL);
        const uint64_t number = burin_reflection_number(value, NULL);
        if (has_column(key) || equal(text, "Unknown"))
            continue;
        if (kind == BURIN_REFLECTION_BOOL && number)
            remark(line, copy_text(key));
        else if (kind == BURIN_REFLECTION_NUMBER)
            remark(line, format_text("%s %" PRIu64, key, number));
        else if (kind == BURIN_REFLECTION_TEXT)
            remark(line, format_text("%s %s", key, text));
    }
    for_items(level, field(item, "array")) if (field(level, "stride"))
        remark(line, format_text("stride %" PRIu64, burin_reflection_number(level, "stride")));
    if (field(item, "used") && !burin_reflection_number(item, "used"))
        remark(line, copy_text("unused"));
}

/* The first column says where it is. */
static void add_item(table *all, const burin_reflection *item, int depth)
{
    row *line = add_row(all);
    byte_buffer *where = &line->cells[0];
    if (field(item, "binding"))
        put(where, place_of(item));
    else if (field(item, "built_in") || field(item, "stage"))
        put(where,
            copy_text(burin_reflection_text(item, field(item, "stage") ? "stage" : "built_in")));
    else if (field(item, "location") || field(item, "id"))
        put(where, format_text("%" PRIu64, burin_reflection_number(
                                               item, field(item, "id") ? "id" : "location")));
    else if (field(item, "offset"))
        put(where, format_text("+%" PRIu64, burin_reflection_number(item, "offset")));
    put(&line->cells[1], name_of(item, depth));
    put_type(&line->cells[2], item);
    remark_on_the_rest(line, item);
    for_items(side, field(item, "workgroup_size"))
    {
        append_text(&line->cells[2], side_index ? " x " : "workgroup ");
        put_length(&line->cells[2], side);
    }
    for_items(member, field(item, "members")) add_item(all, member, depth + 1);
}

static void print_list(const burin_reflection *list, char *heading)
{
    table all = {0};
    for_items(item, list) add_item(&all, item, 0);
    char *safe = escaped_text(heading);
    print_table(&all, safe);
    free(safe);
    free(heading);
}

static void print_mapping(const burin_reflection *mapping)
{
    table all = {0};
    for_items(move, mapping)
    {
        row *line = add_row(&all);
        put(&line->cells[0],
            field(move, "from") ? place_of(field(move, "from")) : copy_text("push"));
        append_text(&line->cells[1], "-> ");
        put(&line->cells[1], place_of(field(move, "to")));
        put(&line->cells[2], name_of(move, 0));
        remark(line, copy_text(burin_reflection_text(move, "type")));
    }
    print_table(&all, "Mapping");
}

void print_reflection(const burin_reflection *root)
{
    print_list(field(root, "entry_points"), copy_text("Entry points"));
    for_items(entry, field(root, "entry_points"))
    {
        const char *stage = burin_reflection_text(entry, "stage");
        const char *name = burin_reflection_text(entry, "name");
        print_list(field(entry, "inputs"), format_text("Inputs of %s (%s)", name, stage));
        print_list(field(entry, "outputs"), format_text("Outputs of %s (%s)", name, stage));
    }
    print_list(field(root, "descriptors"), copy_text("Descriptors"));
    print_list(field(root, "push_constants"), copy_text("Push constants"));
    print_list(field(root, "pointees"), copy_text("Behind device addresses"));
    print_list(field(root, "constants"), copy_text("Specialisation constants"));
    print_mapping(field(root, "mapping"));
}
