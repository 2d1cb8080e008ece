/* Identifiers. Only ASCII letters, digits and underscores come through from a module, so a name can
 * never become code. Every name is unique in the whole text, so none hides another. */
#include "analysis/pointers.h"
#include "formats/wgsl/writer.h"
#include "support/decimal.h"
#include "support/hash.h"

#include <string.h>

enum { MAX_NAME = 96, NAME_SIZE = MAX_NAME + 16 };

static bool is_letter(char c)
{
    return (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
}

/* Each run of other characters becomes one underscore. A function's mangled signature goes. */
static void sanitize(const char *wanted, char name[NAME_SIZE])
{
    size_t length = 0;
    bool has_gap = false;
    for (; *wanted && *wanted != '(' && length < MAX_NAME; wanted++) {
        const char c = *wanted;
        if (!is_letter(c) && !burin_is_digit(c) && c != '_') {
            has_gap = length > 0;
            continue;
        }
        if ((has_gap && name[length - 1] != '_') || (!length && burin_is_digit(c)))
            name[length++] = '_';
        if (c != '_' || length != 1 || name[0] != '_')
            name[length++] = c;
        has_gap = false;
    }
    name[length == 1 && name[0] == '_' ? 0 : length] = '\0';
}

static burin_wgsl_name_slot *find_slot(const burin_wgsl_writer *w, burin_ref scope,
                                       const char *name)
{
    uint32_t hash = scope;
    for (const char *c = name; *c; c++)
        hash = burin_hash(hash, (uint8_t)*c);
    for (;; hash++) {
        burin_wgsl_name_slot *slot = &w->names[hash & (w->name_capacity - 1)];
        if (!slot->name ||
            (slot->scope == scope && strcmp(w->spellings.items + slot->name, name) == 0))
            return slot;
    }
}

static bool make_room(burin_wgsl_writer *w)
{
    if (2 * (w->name_count + 2) <= w->name_capacity)
        return true;
    const burin_wgsl_name_slot *old = w->names;
    const uint32_t old_capacity = w->name_capacity;
    const uint32_t capacity = old_capacity ? 4 * old_capacity : 128;
    burin_wgsl_name_slot *slots = burin_arena_zeroed(w->m->scratch, capacity, sizeof *slots);
    if (!slots)
        return false;
    w->names = slots;
    w->name_capacity = capacity;
    for (uint32_t i = 0; i < old_capacity; i++)
        if (old[i].name)
            *find_slot(w, old[i].scope, w->spellings.items + old[i].name) = old[i];
    return true;
}

static uint32_t enter(burin_wgsl_writer *w, burin_wgsl_name_slot *slot, burin_ref scope,
                      const char *name)
{
    /* A zero goes in front too, so that no name has the place 0. */
    const uint32_t size = (uint32_t)strlen(name) + 2;
    if (!burin_reserve(w->m->scratch, w->spellings, size))
        return 0;
    w->spellings.items[w->spellings.count] = '\0';
    memcpy(w->spellings.items + w->spellings.count + 1, name, size - 1);
    *slot = (burin_wgsl_name_slot){w->spellings.count + 1, 0, scope};
    w->spellings.count += size;
    w->name_count++;
    return slot->name;
}

static void append_number(char *end, uint32_t number)
{
    size_t length = 1;
    for (uint32_t rest = number; rest >= 10; rest /= 10)
        length++;
    end[length] = '\0';
    for (; length > 0; number /= 10)
        end[--length] = (char)('0' + number % 10);
}

/* The slot of the plain name remembers the last suffix, so that equal names take linear time. */
static uint32_t readable_name(burin_wgsl_writer *w, burin_ref scope, const char *wanted,
                              const char *fallback)
{
    char name[NAME_SIZE];
    sanitize(wanted, name);
    const bool is_own = *name;
    if (!is_own)
        sanitize(fallback, name);
    size_t length = strlen(name);
    if (is_own && burin_wgsl_is_reserved(name, scope != 0))
        memcpy(name + length++, "_", 2);
    if (burin_failed(w->m) || !make_room(w))
        return 0;
    burin_wgsl_name_slot *plain = find_slot(w, scope, name);
    burin_wgsl_name_slot *slot = plain;
    if (plain->name && is_own && name[length - 1] != '_')
        name[length++] = '_';
    while (slot->name) {
        append_number(name + length, ++plain->next_suffix);
        slot = find_slot(w, scope, name);
    }
    return enter(w, slot, scope, name);
}

static uint32_t short_name(burin_wgsl_writer *w, burin_ref scope)
{
    static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    enum { BASE = sizeof letters - 1 };
    uint32_t *counter = scope ? &w->facts[scope].name_counter : &w->short_names;
    while (!burin_failed(w->m) && make_room(w)) {
        char name[NAME_SIZE];
        size_t length = 0;
        for (uint32_t rest = ++*counter; rest; rest = (rest - 1) / BASE)
            name[length++] = letters[(rest - 1) % BASE];
        name[length] = '\0';
        burin_wgsl_name_slot *slot = find_slot(w, scope, name);
        if (!slot->name && !burin_wgsl_is_reserved(name, scope != 0))
            return enter(w, slot, scope, name);
    }
    return 0;
}

uint32_t burin_wgsl_new_name(burin_wgsl_writer *w, burin_ref scope, const char *wanted,
                             const char *fallback)
{
    return w->request->minifies ? short_name(w, scope) : readable_name(w, scope, wanted, fallback);
}

uint32_t burin_wgsl_public_name(burin_wgsl_writer *w, const char *wanted, const char *fallback)
{
    return readable_name(w, 0, wanted, fallback);
}

static const char *fallback_for(const burin_module *m, burin_ref ref)
{
    const burin_op op = burin_op_of(m, ref);
    if (op == BURIN_OP_TYPE_STRUCT)
        return "Struct";
    if (op == BURIN_OP_FUNC)
        return "func";
    if (!burin_has_flag(m, ref, BURIN_GLOBAL))
        return "v";
    return op == BURIN_OP_VAR ? "global" : "constant";
}

/* A block that has no instance name is known by its type's, with a small first letter. */
static uint32_t name_after_type(burin_wgsl_writer *w, burin_ref var)
{
    char name[NAME_SIZE];
    sanitize(burin_name_of(w->m, burin_pointee_of(w->m, var)), name);
    const bool starts_word = is_letter(name[0]) && name[1] >= 'a';
    for (char *c = name; is_letter(*c) && (c == name || !starts_word); c++)
        *c |= 0x20;
    return burin_wgsl_new_name(w, 0, name, fallback_for(w->m, var));
}

/* A load of a whole member is named after it. */
static const char *name_of_source(burin_wgsl_writer *w, burin_ref load, char name[NAME_SIZE])
{
    const burin_module *m = w->m;
    uint32_t member = 0;
    const burin_ref owner = burin_last_member_on_path(m, burin_arg(m, load, 0), &member);
    const bool is_whole = owner && burin_arg(m, owner, member) == burin_type_of(m, load);
    const burin_wgsl_member *members = is_whole ? burin_wgsl_members(w, owner) : NULL;
    if (!members || !members[member].has_own_name || burin_failed(m))
        return "";
    sanitize(w->spellings.items + members[member].name, name);
    return name;
}

uint32_t burin_wgsl_name_of(burin_wgsl_writer *w, burin_ref ref)
{
    const burin_module *m = w->m;
    burin_wgsl_facts *facts = burin_wgsl_facts_of(w, ref);
    if (facts->name)
        return facts->name;
    const char *wanted = burin_name_of(m, ref);
    char borrowed[NAME_SIZE];
    if (!*wanted && burin_op_of(m, ref) == BURIN_OP_LOAD)
        wanted = name_of_source(w, ref, borrowed);
    if (!*wanted && burin_op_of(m, ref) == BURIN_OP_VAR && burin_has_flag(m, ref, BURIN_GLOBAL))
        facts->name = name_after_type(w, ref);
    else
        facts->name = burin_wgsl_new_name(w, 0, wanted, fallback_for(m, ref));
    if (burin_is(m, ref, BURIN_IS_TYPE | BURIN_IS_CONSTANT | BURIN_IS_SPECIALIZABLE))
        burin_push(m->scratch, w->pending, ref);
    return facts->name;
}
