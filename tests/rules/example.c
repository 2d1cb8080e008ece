#include "example.h"

#include "passes/opt/algebra/signedness.h"

#include "passes/opt/algebra/algebra.h"
#include "straight_line.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

enum { MAX_VALUES = 256, SMALL_INTEGERS = 8 };

typedef struct type {
    unsigned kind, bits, lanes;
} type;

typedef struct value {
    unsigned id;
    type type;
} value;

typedef struct buffer {
    char text[1 << 14];
    size_t length;
} buffer;

typedef struct writer {
    example_options given;
    uint8_t widths[BURIN_MAX_RULE_WIDTHS], lanes[BURIN_MAX_RULE_COMPONENT_COUNTS];
    unsigned open_kind; /* For terms of any class. */
    bool is_signed;     /* Its integers, unless their signs are mixed. */
    unsigned bounded;   /* The variables whose range a condition asks about. */
    unsigned members, ids, written;
    const burin_term *terms[MAX_VALUES];
    value values[MAX_VALUES];
    buffer types, fields, body;
} writer;

__attribute__((format(printf, 2, 3))) static void put(buffer *to, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t room = sizeof to->text - to->length;
    size_t length = (size_t)vsnprintf(to->text + to->length, room, format, arguments);
    to->length += length < room ? length : 0;
    va_end(arguments);
}

static void put_type(buffer *to, type of)
{
    if (of.kind == BURIN_CLASS_BOOL)
        put(to, "bool");
    else
        put(to, "%c%u", "..uif"[of.kind], of.bits);
    if (of.lanes > 1)
        put(to, "x%u", of.lanes);
}

static bool is_integer(unsigned kind)
{
    return kind == BURIN_CLASS_UINT || kind == BURIN_CLASS_SINT;
}

static type type_of(writer *w, const burin_term *term)
{
    type of = {term->kind == BURIN_CLASS_OTHER ? w->open_kind : term->kind,
               burin_size_in(w->widths, term->width), burin_size_in(w->lanes, term->components)};
    if (is_integer(of.kind) && (w->given.signs ? next_random(&w->given.signs) & 1 : w->is_signed))
        of.kind = BURIN_CLASS_SINT;
    return of;
}

static value start(writer *w, type of, const char *operation)
{
    put(&w->body, "\n  %%%u: ", ++w->ids);
    put_type(&w->body, of);
    put(&w->body, " = %s ", operation);
    return (value){w->ids, of};
}

/* A pointer to this invocation's element of a new array in the buffer. */
static unsigned new_member(writer *w, type of)
{
    put(&w->types, "$A%u = array<", w->members);
    put_type(&w->types, of);
    put(&w->types, ", 16> [ArrayStride(32)]\n");
    put(&w->fields, "  $A%u [Offset(%u)]\n", w->members, 512 * w->members);
    put(&w->body, "\n  %%%u = deref @buffer, %u, %%index", ++w->ids, w->members++);
    return w->ids;
}

static value load_input(writer *w, type of)
{
    const unsigned pointer = new_member(w, of);
    const value loaded = start(w, of, "load");
    put(&w->body, "%%%u", pointer);
    return loaded;
}

static value random_bits(writer *w, unsigned lanes)
{
    const value word = load_input(w, (type){BURIN_CLASS_UINT, 32, lanes});
    const value bits = start(w, word.type, "iand");
    put(&w->body, "%%%u, 1", word.id);
    return bits;
}

/* The same value through a variable, so that no rule sees where it came from. */
static value hidden(writer *w, value given)
{
    put(&w->body, "\n  %%%u: ptr<", ++w->ids);
    put_type(&w->body, given.type);
    put(&w->body, "> = var\n  store %%%u, %%%u", w->ids, given.id);
    const value loaded = start(w, given.type, "load");
    put(&w->body, "%%%u", loaded.id - 1);
    return loaded;
}

static value unknown_boolean(writer *w, type of)
{
    const value bits = random_bits(w, of.lanes);
    const value test = start(w, of, "ine");
    put(&w->body, "%%%u, 0", bits.id);
    return hidden(w, test);
}

static void put_number(writer *w, type of, bool is_small)
{
    static const char *const floats[] = {"0.25", "0.5",  "0.75", "1.5", "2.0", "3.0",
                                         "-2.0", "-0.5", "1.0",  "0.0", "-1.0"};
    const uint64_t n = of.bits;
    const uint64_t integers[] = {
        3,     5,      6,          7,          2,           4,
        8,     16,     24,         32,         1,           0,
        31,    63,     0xf0,       0xff,       n - 1,       n - 3,
        n - 8, n / 2,  ~0ULL,      ~3ULL,      ~255ULL,     0x0f,
        100,   0xffff, 0xffff0000, 0xffffffff, ~0ULL << 32, ~0ULL >> ((67 - n) & 63)};
    const uint64_t dice = next_random(&w->given.seed);
    const size_t choices = is_small ? SMALL_INTEGERS : sizeof integers / sizeof *integers;
    if (of.kind == BURIN_CLASS_FLOAT)
        put(&w->body, "%s", floats[dice % (sizeof floats / sizeof *floats)]);
    else
        put(&w->body, "0x%" PRIx64, burin_truncate_bits(integers[dice % choices], of.bits));
}

/* A constant has no name, so it is written afresh for each use. */
static void put_constant(writer *w, const burin_term *term, type of)
{
    put_type(&w->body, of);
    if (term->form == BURIN_FORM_LITERAL) {
        const burin_rule_literal *row = &burin_rule_literals[term->code];
        const uint64_t bits = row->bits[burin_width_index(w->widths[row->variable])];
        if (of.kind == BURIN_CLASS_BOOL)
            put(&w->body, bits ? " true" : " false");
        else
            put(&w->body, " 0x%" PRIx64, bits);
        return;
    }
    const uint64_t seed = w->given.seed;
    w->given.seed ^= UINT64_C(0x1234567) * (term->code + 1U);
    const bool differs = of.lanes > 1 && seed & 1;
    for (unsigned i = 0; i < (differs ? of.lanes : 1); i++) {
        put(&w->body, i ? ", " : differs ? "(" : " ");
        put_number(w, of, false);
    }
    put(&w->body, differs ? ")" : "");
    w->given.seed = seed;
}

/* One of two constants, which range analysis sees through and no rule does. */
static value limited_input(writer *w, const burin_term *term, type of, bool is_small)
{
    const value index = random_bits(w, 1);
    const value scalar = start(w, (type){of.kind, of.bits, 1}, "extract_dynamic");
    const uint64_t seed = w->given.seed;
    w->given.seed ^= UINT64_C(0x7654321) * (term->code + 1U);
    put_type(&w->body, (type){of.kind, of.bits, 2});
    for (unsigned i = 0; i < 2; i++) {
        put(&w->body, i ? ", " : "(");
        put_number(w, of, is_small || i);
    }
    w->given.seed = seed;
    put(&w->body, "), %%%u", index.id);
    if (of.lanes == 1)
        return scalar;
    const value vector = start(w, of, "construct");
    for (unsigned i = 0; i < of.lanes; i++)
        put(&w->body, "%s%%%u", i ? ", " : "", scalar.id);
    return vector;
}

static bool is_constant(const burin_term *term)
{
    return term->form == BURIN_FORM_LITERAL || term->marks & BURIN_MARK_CONST;
}

static value with_sign(writer *w, value given, unsigned kind)
{
    if (!is_integer(kind) || !is_integer(given.type.kind) || given.type.kind == kind)
        return given;
    const value cast = start(w, (type){kind, given.type.bits, given.type.lanes}, "bitcast");
    put(&w->body, "%%%u", given.id);
    return cast;
}

static value write_term(writer *w, const burin_term *term, bool is_small);

static bool takes_scalar(const burin_term *term, size_t operand)
{
    return term->marks & BURIN_MARK_LANEWISE &&
           burin_op_table[term->code].signature[4 * operand + 6] == '1';
}

/* As a front end writes them, unless the signs are to be mixed. */
static burin_signedness signedness_of(const writer *w, burin_op op)
{
    return w->given.signs ? burin_valid_signedness(op)
                          : burin_required_signedness(&burin_plain_vulkan, op);
}

/* Its id is 0 if it is a constant. */
static value write_operand(writer *w, const burin_term *term, unsigned index, unsigned kind)
{
    const burin_term *part = burin_term_operand(term, index);
    const bool is_operation = term->form == BURIN_FORM_OPERATION;
    const bool is_shortened =
        is_operation && (term->code == BURIN_OP_F2MP || term->code == BURIN_OP_I2MP);
    value operand =
        is_constant(part) ? (value){0, type_of(w, part)} : write_term(w, part, is_shortened);
    const unsigned sign =
        is_operation ? burin_operand_sign(signedness_of(w, (burin_op)term->code), index, kind)
                     : kind;
    if (is_integer(sign) && is_integer(operand.type.kind)) {
        operand = operand.id ? with_sign(w, operand, sign) : operand;
        operand.type.kind = sign;
    }
    if (!takes_scalar(term, index) || operand.type.lanes == 1)
        return operand;
    operand.type.lanes = 1;
    if (!operand.id)
        return operand;
    const value lane = start(w, operand.type, "extract");
    put(&w->body, "%%%u, 0", operand.id);
    return lane;
}

static value write_instruction(writer *w, const burin_term *term)
{
    const bool is_operation = term->form == BURIN_FORM_OPERATION;
    const burin_op op = is_operation                   ? (burin_op)term->code
                        : term->form == BURIN_FORM_VEC ? BURIN_OP_CONSTRUCT
                                                       : BURIN_OP_EXTRACT;
    type of = type_of(w, term);
    const unsigned sign = signedness_of(w, op).result;
    of.kind = sign && is_integer(of.kind) ? sign : of.kind;
    value operands[BURIN_MAX_OPERANDS] = {0};
    for (unsigned i = 0; i < term->count; i++)
        operands[i] = write_operand(w, term, i, of.kind);
    const value result = start(w, of, burin_op_table[op].name);
    for (unsigned i = 0; i < term->count; i++) {
        put(&w->body, i ? ", " : "");
        if (operands[i].id)
            put(&w->body, "%%%u", operands[i].id);
        else
            put_constant(w, burin_term_operand(term, i), operands[i].type);
    }
    if (op == BURIN_OP_EXTRACT)
        put(&w->body, ", %u", term->code);
    return result;
}

static value write_variable(writer *w, const burin_term *term, bool is_small)
{
    const type of = type_of(w, term);
    if (of.kind == BURIN_CLASS_BOOL)
        return unknown_boolean(w, of);
    const bool is_limited = is_small || term->facts || w->bounded >> term->code & 1;
    return is_limited ? limited_input(w, term, of, is_small) : load_input(w, of);
}

static value write_term(writer *w, const burin_term *term, bool is_small)
{
    for (unsigned i = 0; i < w->written; i++)
        if (w->terms[i] == term)
            return w->values[i];
    const value result =
        term->count ? write_instruction(w, term) : write_variable(w, term, is_small);
    w->terms[w->written] = term;
    return w->values[w->written++] = result;
}

static unsigned bounded_variables(const burin_term *term)
{
    if (term->form == BURIN_FORM_MOST || term->form == BURIN_FORM_MAY_SET)
        return 1U << burin_term_operand(term, 0)->code;
    unsigned found = 0;
    for (unsigned i = 0; i < term->count; i++)
        found |= bounded_variables(burin_term_operand(term, i));
    return found;
}

/* A boolean is stored by a branch, since a select would be one more thing for rules to match. */
static void store_result(writer *w, value result)
{
    if (result.type.kind != BURIN_CLASS_BOOL) {
        const unsigned pointer = new_member(w, result.type);
        put(&w->body, "\n  store %%%u, %%%u", pointer, result.id);
        return;
    }
    for (unsigned i = 0; i < result.type.lanes; i++) {
        const unsigned pointer = new_member(w, (type){BURIN_CLASS_UINT, 32, 1});
        value lane = result;
        if (result.type.lanes > 1) {
            lane = start(w, (type){BURIN_CLASS_BOOL, 1, 1}, "extract");
            put(&w->body, "%%%u, %u", result.id, i);
        }
        put(&w->body, "\n  if %%%u {\n store %%%u, 1\n } else {\n store %%%u, 2\n }", lane.id,
            pointer, pointer);
    }
}

/* The verifier allows for rounding only where the first shader rounds, so make sure that it does.
 */
static value blurred(writer *w, value result)
{
    const bool rounds = burin_rules[w->given.variant->rule].freedoms & BURIN_FREE_ROUNDING;
    if (!rounds || result.type.kind != BURIN_CLASS_FLOAT)
        return result;
    const value plain = hidden(w, result);
    const value sum = start(w, result.type, "fadd");
    put(&w->body, "%%%u, 10.3", plain.id);
    const value third = start(w, result.type, "fdiv");
    put(&w->body, "%%%u, 3.0", sum.id);
    return third;
}

const char *example_of(example_options given)
{
    static writer w;
    static buffer whole;
    w.given = given;
    w.members = w.ids = w.written = 0;
    w.types.length = w.fields.length = w.body.length = whole.length = 0;
    for (unsigned i = 0; i < BURIN_MAX_RULE_WIDTHS; i++)
        w.widths[i] = (uint8_t)(8U << (given.widths >> 2 * i & 3));
    for (unsigned i = 0; i < BURIN_MAX_RULE_COMPONENT_COUNTS; i++)
        w.lanes[i] = (uint8_t)(1 + next_random(&w.given.seed) % BURIN_MAX_COMPONENTS);
    const bool is_float = w.widths[0] > 8 && next_random(&w.given.seed) & 1;
    w.is_signed = given.seed & 1;
    w.open_kind = is_float ? BURIN_CLASS_FLOAT : BURIN_CLASS_UINT;
    w.bounded = bounded_variables(&burin_terms[burin_rules[given.variant->rule].condition]);

    store_result(&w, blurred(&w, write_term(&w, &burin_terms[given.variant->pattern], false)));
    put(&whole,
        "spirv 1.%d\ncapability Shader\ncapability Int8\ncapability Int16\ncapability Int64\n"
        "capability Float16\ncapability Float64\ncapability StorageBuffer8BitAccess\n"
        "capability StorageBuffer16BitAccess\nextension \"SPV_KHR_8bit_storage\"\n"
        "entry_point GLCompute, @main, \"main\", @index%s\n"
        "execution_mode @main, LocalSize(16, 1, 1)\n"
        "%s$Buffer = struct [Block] {\n%s}\n"
        "@buffer: ptr<StorageBuffer, $Buffer> = var [DescriptorSet(0), Binding(0)]\n"
        "@index: ptr<Input, u32> = var [BuiltIn(LocalInvocationIndex)]\n"
        "func @main() {\n  %%index = load @index%s\n}\n",
        given.seed & 2 ? 5 : 3, given.seed & 2 ? ", @buffer" : "", w.types.text, w.fields.text,
        w.body.text);
    return whole.text;
}
