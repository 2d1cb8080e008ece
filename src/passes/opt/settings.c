/* Matches the user's settings to the module's specialization constants, and parses their values. */
#include "ir/ir.h"
#include "passes/opt/specialize.h"
#include "support/decimal.h"

#include <stdio.h>
#include <string.h>

enum { BOOL_BYTES = 4, MAX_LIST_LENGTH = 700, MAX_ITEM_LENGTH = 80 };

static bool find_id(const burin_module *m, burin_ref ref, uint32_t *id)
{
    if (burin_op_of(m, ref) != BURIN_OP_SPEC_CONST ||
        !burin_is_decorated(m, ref, BURIN_DECORATION_SPEC_ID))
        return false;
    *id = burin_get_decoration(m, ref, BURIN_DECORATION_SPEC_ID, 0);
    return true;
}

static const char *name_of(const burin_module *m, burin_ref ref)
{
    return burin_at(m, ref)->name ? burin_text_of(m, burin_at(m, ref)->name) : "";
}

static int describe(const burin_module *m, burin_ref constant, char *text, size_t size)
{
    static const char *const classes[] = {"", "bool", "u", "i", "f", "encoded f"};
    const burin_type_info info = burin_value_info(m, constant);
    const char *name = name_of(m, constant);
    uint32_t id = 0;
    find_id(m, constant, &id);
    /* A width of 0 prints as nothing. */
    return snprintf(text, size, "%u%s%.40s (%s%.0u)", (unsigned)id, *name ? " " : "", name,
                    classes[info.kind], info.kind == BURIN_CLASS_BOOL ? 0U : info.bits);
}

static void report_mistake(burin_module *m, const char *mistake)
{
    char list[MAX_LIST_LENGTH + MAX_ITEM_LENGTH] = "none";
    int length = 0;
    unsigned left_out = 0;
    uint32_t id = 0;
    burin_for_declarations(ref, m) {
        if (!find_id(m, ref, &id))
            continue;
        left_out += length > MAX_LIST_LENGTH;
        if (left_out)
            continue;
        length += snprintf(list + length, sizeof list - (size_t)length, "%s", length ? ", " : "");
        length += describe(m, ref, list + length, sizeof list - (size_t)length);
    }
    burin_report_failure(m->report, BURIN_ERROR_INVALID_ARGUMENT, "%s; the module has %s%s%.0u%s",
                         mistake, list, left_out ? " and " : "", left_out, left_out ? " more" : "");
}

static bool is_word(const char *text, const char *word)
{
    for (; *word; text++, word++)
        if ((*text | ('a' - 'A')) != *word)
            return false;
    return !*text;
}

/* Hexadecimal gives the raw bits, so it may also set the sign bit. */
static bool read_integer(const char *text, burin_type_info info, uint64_t *bits)
{
    static const char digits[] = "0123456789abcdef";
    const bool is_negative = *text == '-';
    text += is_negative || *text == '+';
    const unsigned base = text[0] == '0' && (text[1] == 'x' || text[1] == 'X') ? 16 : 10;
    text += base == 16 ? 2 : 0;
    const char *start = text;
    uint64_t value = 0;
    for (const char *digit;
         *text && (digit = memchr(digits, *text | (*text > '9' ? 'a' - 'A' : 0), base)); text++) {
        if (value > (UINT64_MAX - (uint64_t)(digit - digits)) / base)
            return false;
        value = value * base + (uint64_t)(digit - digits);
    }
    const bool is_signed = info.kind == BURIN_CLASS_SINT && (base == 10 || is_negative);
    const uint64_t max = UINT64_MAX >> (64 - info.bits + is_signed);
    *bits = is_negative ? 0 - value : value;
    return text != start && (!*text || is_word(text, "u")) &&
           (is_negative ? is_signed && value <= max + 1 : value <= max);
}

static bool read_float(const char *text, burin_type_info info, uint64_t *bits)
{
    const uint8_t exponent = info.bits == 16 ? 5 : info.bits == 32 ? 8 : 11;
    text += *text == '+';
    char padded[MAX_ITEM_LENGTH];
    const bool is_negative = *text == '-';
    if (text[is_negative] == '.' && snprintf(padded, sizeof padded, "%s0%s", is_negative ? "-" : "",
                                             text + is_negative) < MAX_ITEM_LENGTH)
        text = padded;
    size_t length = strlen(text);
    length -= length > 1 && text[length - 1] == 'f' && text[length - 2] <= '9';
    return info.kind == BURIN_CLASS_FLOAT &&
           burin_read_decimal(
               (burin_float_format){exponent, (uint8_t)(info.bits - exponent - 1), false}, text,
               length, bits);
}

static bool read_value(const burin_setting *setting, burin_type_info info, uint64_t *bits)
{
    const char *text = setting->text;
    const bool is_bool = info.kind == BURIN_CLASS_BOOL;
    if (!text) {
        *bits = is_bool ? setting->bits != 0 : setting->bits;
        return setting->size == (is_bool ? BOOL_BYTES : info.bits / 8U);
    }
    if (!is_bool)
        return burin_is_integer(info) ? read_integer(text, info, bits)
                                      : read_float(text, info, bits);
    *bits = is_word(text, "true") || is_word(text, "1");
    return *bits || is_word(text, "false") || is_word(text, "0");
}

static void give_value(burin_module *m, burin_side_table *values, burin_ref constant,
                       const burin_setting *setting)
{
    uint64_t bits = 0;
    if (read_value(setting, burin_value_info(m, constant), &bits)) {
        burin_ref value = burin_const(m, burin_type_of(m, constant), bits);
        burin_side_set(m, values, constant, value);
        return;
    }
    char target[MAX_ITEM_LENGTH];
    char mistake[3 * MAX_ITEM_LENGTH];
    describe(m, constant, target, sizeof target);
    if (setting->text)
        snprintf(mistake, sizeof mistake, "'%.60s' is no value for specialisation constant %s",
                 setting->text, target);
    else
        snprintf(mistake, sizeof mistake, "%u bytes are no value for specialisation constant %s",
                 (unsigned)setting->size, target);
    report_mistake(m, mistake);
}

typedef struct known {
    burin_ref ref;
    uint32_t id;
} known;

typedef BURIN_VECTOR(known) constants;

static const char AMBIGUOUS[] = "more than one specialisation constant is called";

/* A name stands for an id, which several constants may share. */
static const char *find_named(const burin_module *m, const constants *all, const char *name,
                              uint32_t *id)
{
    bool is_found = false;
    burin_for_items(i, *all) {
        if (!*name || strcmp(name_of(m, all->items[i].ref), name) != 0)
            continue;
        if (is_found && *id != all->items[i].id)
            return AMBIGUOUS;
        *id = all->items[i].id;
        is_found = true;
    }
    return is_found ? NULL : "no specialisation constant is called";
}

static void apply(burin_pass_context *c, const constants *all, const burin_setting *setting,
                  burin_side_table *values)
{
    burin_module *m = c->m;
    char mistake[2 * MAX_ITEM_LENGTH];
    uint32_t id = setting->id;
    const char *fault = setting->name ? find_named(m, all, setting->name, &id) : NULL;
    bool is_found = false;
    for (uint32_t i = 0; i < all->count && !fault; i++) {
        is_found |= all->items[i].id == id;
        if (all->items[i].id == id)
            give_value(m, values, all->items[i].ref, setting);
    }
    /* In a pipeline, another stage may declare the constant. */
    if (is_found || ((c->stage || c->has_other_stages) && fault != AMBIGUOUS))
        return;
    if (fault)
        snprintf(mistake, sizeof mistake, "%s '%.60s'", fault, setting->name);
    else
        snprintf(mistake, sizeof mistake, "no specialisation constant has the id %u", (unsigned)id);
    report_mistake(m, mistake);
}

burin_side_table burin_match_settings(burin_pass_context *c, const burin_setting *settings,
                                      size_t count)
{
    burin_module *m = c->m;
    constants all = {0};
    burin_side_table values = {0};
    const burin_refs declarations = burin_list_specializable(c);
    burin_for_items(i, declarations) {
        known constant = {declarations.items[i], 0};
        if (find_id(m, constant.ref, &constant.id))
            burin_push(m->scratch, all, constant);
    }
    for (size_t i = 0; i < count && !burin_failed(m); i++)
        apply(c, &all, &settings[i], &values);
    return values;
}

bool burin_has_constant(const burin_module *m, const burin_setting *setting)
{
    uint32_t id = 0;
    burin_for_declarations(ref, m)
        if (find_id(m, ref, &id) &&
            (setting->name ? *setting->name && strcmp(name_of(m, ref), setting->name) == 0
                           : id == setting->id))
            return true;
    return false;
}

bool burin_resolve_setting(burin_pass_context *c, const burin_setting *setting, uint32_t *id,
                           uint64_t *bits)
{
    const burin_module *m = c->m;
    const burin_side_table values = burin_match_settings(c, setting, 1);
    burin_for_declarations(ref, m)
        if (!burin_failed(m) && find_id(m, ref, id) && burin_side_get(&values, ref)) {
            *bits = burin_const_bits(m, burin_side_get(&values, ref));
            return true;
        }
    return false;
}

void burin_report_missing_constant(burin_report *report, const burin_setting *setting)
{
    if (setting->name)
        burin_report_failure(report, BURIN_ERROR_INVALID_ARGUMENT,
                             "no stage has a specialisation constant called '%.60s'",
                             setting->name);
    else
        burin_report_failure(report, BURIN_ERROR_INVALID_ARGUMENT,
                             "no stage has a specialisation constant with the id %u",
                             (unsigned)setting->id);
}
