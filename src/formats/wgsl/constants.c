/* Constants and overrides. Arrays and structs are declared once and named, unless they hold an
 * infinity or a NaN, which only a running shader can make. */
#include "formats/wgsl/writer.h"
#include "ir/arith/ieee.h"
#include "support/decimal.h"
#include "support/sort.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#define SIGN UINT32_C(0x80000000)
#define INFINITY_BITS UINT32_C(0x7f800000)
#define LEAST_NORMAL UINT32_C(0x00800000)

enum { MAX_OVERRIDE_ID = 65535, FRACTION_BITS = 23, BIAS = 127, SMALL_BITS = 16 };

/* A half is given as the float that equals it. */
static uint32_t float_bits(const burin_module *m, burin_ref constant)
{
    const uint64_t bits = burin_const_bits(m, constant);
    burin_float_state state = {0};
    if (burin_value_info(m, constant).bits != 16)
        return (uint32_t)bits;
    return (uint32_t)burin_float_convert(&state, BURIN_FLOAT32, burin_ieee_format(16), bits);
}

/* `is_fragile` remembers a composite that is not finite, and `is_constant` one that is. */
static bool is_finite(burin_wgsl_writer *w, burin_ref constant)
{
    const burin_module *m = w->m;
    burin_wgsl_facts *facts = burin_wgsl_facts_of(w, constant);
    if (burin_op_of(m, constant) == BURIN_OP_CONST ||
        burin_op_of(m, constant) == BURIN_OP_SPEC_CONST)
        return burin_value_info(m, constant).kind != BURIN_CLASS_FLOAT ||
               (float_bits(m, constant) & ~SIGN) < INFINITY_BITS;
    if (!facts->is_constant && !facts->is_fragile)
        burin_for_args(member, m, constant)
            facts->is_fragile |= !is_finite(w, *member);
    facts->is_constant = !facts->is_fragile;
    return facts->is_constant;
}

/* A compiler may read a decimal as a double first. The largest float's is then out of range, and
 * those of denormals and of 7.038531e-26 may round to a neighbour. */
static bool needs_hexadecimal(uint32_t magnitude)
{
    return magnitude == INFINITY_BITS - 1 || (magnitude && magnitude < LEAST_NORMAL) ||
           magnitude - UINT32_C(0x15ae43fd) < 2;
}

static void put_float(burin_wgsl_writer *w, burin_ref constant)
{
    const uint32_t bits = float_bits(w->m, constant);
    const uint32_t magnitude = bits & ~SIGN;
    const bool is_half = burin_value_info(w->m, constant).bits == 16;
    char text[BURIN_DECIMAL_SIZE];
    const bool is_plain = burin_op_of(w->m, constant) == BURIN_OP_CONST;
    if (is_plain && w->facts[constant].name) {
        burin_wgsl_put(w, is_half ? "%ih" : "%if", w->facts[constant].name);
        return;
    }
    if (magnitude >= INFINITY_BITS) {
        if (!w->func)
            burin_wgsl_refuse(w, "WGSL has no infinity or NaN outside a function; --set or "
                                 "--freeze the constant");
        if (!w->from_bits)
            w->from_bits = burin_wgsl_new_name(w, 0, "float_from_bits", "");
        snprintf(text, sizeof text, "0x%08" PRIx32 "u", bits);
        burin_wgsl_put(w, is_half ? "f16(%i(%s))" : "%i(%s)", w->from_bits, text);
        return;
    }
    const int exponent = (int)(magnitude >> FRACTION_BITS);
    /* Most are small whole numbers, which need no search for their shortest digits. */
    const int places = exponent - BIAS;
    const uint32_t significand = LEAST_NORMAL | (magnitude & (LEAST_NORMAL - 1));
    if (!magnitude ||
        (places >= 0 && places < SMALL_BITS && !(significand << places & (LEAST_NORMAL - 1)))) {
        burin_wgsl_put(w, w->request->minifies ? "%s%u%s" : "%s%u.0%s", bits & SIGN ? "-" : "",
                       magnitude ? significand >> (FRACTION_BITS - places) : 0,
                       is_half ? "h" : "f");
        return;
    }
    if (needs_hexadecimal(magnitude))
        snprintf(text, sizeof text, "%s0x%d.%06" PRIx32 "p%d", bits & SIGN ? "-" : "",
                 exponent != 0, (magnitude & (LEAST_NORMAL - 1)) << 1,
                 (exponent ? exponent : 1) - BIAS);
    else
        burin_write_decimal((burin_float_format){8, FRACTION_BITS, false}, bits, text);
    burin_wgsl_put(w, "%s%s", text, is_half ? "h" : "f");
    /* Finding the digits is slow, so a float's `name` keeps them. */
    const uint32_t size = (uint32_t)strlen(text) + 1;
    if (is_plain && w->spellings.count && burin_reserve(w->m->scratch, w->spellings, size)) {
        w->facts[constant].name = w->spellings.count;
        memcpy(w->spellings.items + w->spellings.count, text, size);
        w->spellings.count += size;
    }
}

static void put_unsigned(burin_wgsl_writer *w, uint32_t number)
{
    char text[BURIN_DECIMAL_SIZE];
    if (number < UINT16_MAX || w->request->minifies) {
        burin_wgsl_put(w, "%uu", number);
        return;
    }
    snprintf(text, sizeof text, "0x%" PRIx32 "u", number);
    burin_wgsl_put(w, text);
}

static void put_scalar(burin_wgsl_writer *w, burin_ref constant, burin_class kind,
                       burin_wgsl_level level)
{
    const burin_type_info info = burin_value_info(w->m, constant);
    const uint32_t bits = (uint32_t)burin_const_bits(w->m, constant);
    const bool is_negative = kind == BURIN_CLASS_FLOAT ? float_bits(w->m, constant) & SIGN
                                                       : kind == BURIN_CLASS_SINT && bits > SIGN;
    const bool has_parentheses = is_negative && level == BURIN_WGSL_PRIMARY;
    if (kind == BURIN_CLASS_FLOAT && info.bits == 16)
        burin_wgsl_require(w, BURIN_WGSL_F16);
    else if (kind != BURIN_CLASS_BOOL && info.bits != 32)
        burin_wgsl_put_number_type(w, info);
    burin_wgsl_put(w, has_parentheses ? "(" : "");
    if (kind == BURIN_CLASS_BOOL)
        burin_wgsl_put(w, bits ? "true" : "false");
    else if (kind == BURIN_CLASS_FLOAT)
        put_float(w, constant);
    else if (kind == BURIN_CLASS_UINT)
        put_unsigned(w, bits);
    else if (bits == SIGN)
        burin_wgsl_put(w, "i32(-2147483648)");
    else
        burin_wgsl_put(w, is_negative ? "-%ui" : "%ui", is_negative ? 0 - bits : bits);
    burin_wgsl_put(w, has_parentheses ? ")" : "");
}

static void put_constructor(burin_wgsl_writer *w, burin_ref constant, burin_class kind)
{
    const burin_module *m = w->m;
    const burin_ref type = burin_type_of(m, constant);
    burin_type_info info = burin_info(m, type);
    const uint32_t count = burin_arg_count(m, constant);
    bool is_splat = burin_is_vector(info);
    for (uint32_t i = 1; i < count && is_splat; i++)
        is_splat = burin_arg(m, constant, i) == burin_arg(m, constant, 0);
    info.kind = (uint8_t)kind;
    if (kind == BURIN_CLASS_OTHER)
        burin_wgsl_put(w, "%t", type);
    else
        burin_wgsl_put_number_type(w, info);
    burin_wgsl_put(w, "(");
    for (uint32_t i = 0; i < count && !(i && is_splat) && !burin_failed(m); i++) {
        burin_wgsl_put(w, i ? ", " : "");
        const burin_class own = burin_wgsl_kind(w, burin_member_type(m, type, i));
        burin_wgsl_put_value(w, burin_arg(m, constant, i), kind ? kind : own, BURIN_WGSL_LESS);
    }
    burin_wgsl_put(w, ")");
}

void burin_wgsl_put_constant(burin_wgsl_writer *w, burin_ref constant, burin_class kind,
                             burin_wgsl_level level)
{
    const burin_module *m = w->m;
    const burin_type_info info = burin_value_info(m, constant);
    if (!burin_is_integer(info) || (kind != BURIN_CLASS_SINT && kind != BURIN_CLASS_UINT))
        kind = (burin_class)info.kind;
    if (burin_op_of(m, constant) == BURIN_OP_CONST)
        put_scalar(w, constant, kind, level);
    else if (kind == BURIN_CLASS_OTHER && burin_arg_count(m, constant) && is_finite(w, constant))
        burin_wgsl_put(w, "%n", constant);
    else
        put_constructor(w, constant, kind);
}

typedef struct numbered {
    uint32_t id;
    burin_ref constant;
} numbered;

static int compare_numbered(const void *left, const void *right)
{
    const numbered *a = left;
    const numbered *b = right;
    return a->id != b->id ? burin_compare_numbers(a->id, b->id)
                          : burin_compare_numbers(a->constant, b->constant);
}

void burin_wgsl_survey_overrides(burin_wgsl_writer *w)
{
    const burin_module *m = w->m;
    BURIN_VECTOR(numbered) all = {0};
    burin_for_declarations(ref, m)
        if (burin_op_of(m, ref) == BURIN_OP_SPEC_CONST &&
            burin_is_decorated(m, ref, BURIN_DECORATION_SPEC_ID))
            burin_push(m->scratch, all,
                       (numbered){burin_get_decoration(m, ref, BURIN_DECORATION_SPEC_ID, 0), ref});
    burin_sort(all.items, all.count, sizeof *all.items, compare_numbered);
    for (uint32_t i = 1, first = 0; i < all.count; i++) {
        if (all.items[i].id != all.items[first].id) {
            first = i;
            continue;
        }
        const burin_ref leader = all.items[first].constant;
        w->facts[all.items[i].constant].user = leader;
        w->facts[leader].is_pinned |=
            burin_const_bits(m, leader) != burin_const_bits(m, all.items[i].constant);
    }
}

static void declare_override(burin_wgsl_writer *w, burin_ref constant)
{
    const burin_module *m = w->m;
    const burin_ref leader = w->facts[constant].user;
    const burin_ref id = leader ? 0 : burin_find_decoration(m, constant, BURIN_DECORATION_SPEC_ID);
    const burin_ref type = burin_type_of(m, constant);
    const burin_type_info info = burin_info(m, type);
    if (id && burin_literal_arg(m, id, 2) > MAX_OVERRIDE_ID)
        burin_wgsl_refuse(w, "an override's id is at most 65,535; --set or --freeze it");
    if (!burin_is_scalar(info))
        burin_wgsl_refuse(w, "an override is a scalar; --set or --freeze its constants");
    if (leader && burin_type_of(m, leader) != type &&
        !(burin_is_integer(info) && burin_is_integer(burin_value_info(m, leader))))
        burin_wgsl_refuse(w, "a constant of another type has its id; --set or --freeze them");
    if (id)
        burin_wgsl_put(w, "@id(%u) ", burin_literal_arg(m, id, 2));
    burin_wgsl_put(
        w, w->facts[constant].is_pinned ? "override %n: %t" : "override %n: %t = ", constant, type);
    if (leader)
        burin_wgsl_put_as(w, leader, type);
    else if (burin_op_of(m, constant) != BURIN_OP_SPEC_CONST)
        burin_wgsl_put_expression(w, constant, burin_wgsl_kind(w, type), BURIN_WGSL_LOOSE);
    else if (!w->facts[constant].is_pinned)
        put_scalar(w, constant, burin_wgsl_kind(w, type), BURIN_WGSL_LOOSE);
}

void burin_wgsl_declare_constant(burin_wgsl_writer *w, burin_ref constant)
{
    if (burin_is(w->m, constant, BURIN_IS_SPECIALIZABLE)) {
        declare_override(w, constant);
    } else {
        burin_wgsl_put(w, "const %n = ", constant);
        put_constructor(w, constant, BURIN_CLASS_OTHER);
    }
    burin_wgsl_put(w, ";\n");
}
