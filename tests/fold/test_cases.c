/* Folds each instruction of cases.txt, which describes its own format. */
#include "host.h"

#include "ir/ir.h"
#include "passes/opt/simplify/constant_fold.h"

#include <fenv.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#if defined(__SSE__)
#include <xmmintrin.h>
#endif

typedef struct scalar_type {
    const char *name;
    burin_class kind;
    burin_format format;
    uint32_t encoding;
} scalar_type;

static const scalar_type scalar_types[] = {
    {"bool", BURIN_CLASS_BOOL, {1, 0}, 0},
    {"u8", BURIN_CLASS_UINT, {8, 0}, 0},
    {"u16", BURIN_CLASS_UINT, {16, 0}, 0},
    {"u32", BURIN_CLASS_UINT, {32, 0}, 0},
    {"u64", BURIN_CLASS_UINT, {64, 0}, 0},
    {"i8", BURIN_CLASS_SINT, {8, 0}, 0},
    {"i16", BURIN_CLASS_SINT, {16, 0}, 0},
    {"i32", BURIN_CLASS_SINT, {32, 0}, 0},
    {"i64", BURIN_CLASS_SINT, {64, 0}, 0},
    {"f16", BURIN_CLASS_FLOAT, {16, 10}, 0},
    {"f32", BURIN_CLASS_FLOAT, {32, 23}, 0},
    {"f64", BURIN_CLASS_FLOAT, {64, 52}, 0},
    {"bf16", BURIN_CLASS_ENCODED_FLOAT, {16, 7}, 0},
    {"e4m3", BURIN_CLASS_ENCODED_FLOAT, {8, 3}, 4214},
    {"e5m2", BURIN_CLASS_ENCODED_FLOAT, {8, 2}, 4215},
};

static burin_ref compound_type(burin_module *m, burin_op op, burin_ref first, burin_ref second)
{
    burin_ref type = burin_create(m, op, 0);
    burin_append(m, type, first);
    burin_append(m, type, second);
    return burin_finish_type(m, type);
}

static const scalar_type *find_scalar_type(const char *name)
{
    size_t i = 0;
    while (i + 1 < COUNT(scalar_types) && strcmp(name, scalar_types[i].name) != 0)
        i++;
    assert_string_equal(name, scalar_types[i].name);
    return &scalar_types[i];
}

static burin_ref parse_scalar(burin_module *m, const scalar_type *of, char **text)
{
    burin_ref type = of->kind == BURIN_CLASS_ENCODED_FLOAT
                         ? compound_type(m, BURIN_OP_TYPE_FLOAT, burin_literal(m, of->format.bits),
                                         burin_literal(m, of->encoding))
                         : burin_scalar_type(m, of->kind, of->format.bits);
    const char *start = *text;
    uint64_t bits = of->format.fraction_bits ? encode(of->format, strtod(start, text))
                                             : strtoull(start, text, 0);
    assert_ptr_not_equal(*text, start);
    return burin_const(m, type, bits);
}

/* One item as it is, or several as a composite. */
static burin_ref gather(burin_module *m, burin_op type_op, const burin_ref *items, uint32_t count)
{
    if (count == 1)
        return items[0];
    burin_ref type = compound_type(m, type_op, burin_type_of(m, items[0]), burin_literal(m, count));
    return burin_const_composite(m, type, items, count);
}

static burin_ref parse_value(burin_module *m, char *word)
{
    char *text = strchr(word, ':');
    assert_non_null(text);
    *text = '\0';
    const scalar_type *of = find_scalar_type(word);
    burin_ref columns[8];
    uint32_t column_count = 0;
    do {
        burin_ref rows[8];
        uint32_t row_count = 0;
        do {
            text++;
            rows[row_count++] = parse_scalar(m, of, &text);
        } while (*text == ',' && row_count < COUNT(rows));
        columns[column_count++] = gather(m, BURIN_OP_TYPE_VECTOR, rows, row_count);
    } while (*text == '/' && column_count < COUNT(columns));
    assert_string_equal(text, "");
    return gather(m, BURIN_OP_TYPE_MATRIX, columns, column_count);
}

static burin_op find_op(const char *name)
{
    burin_op op = 0;
    while (op + 1 < BURIN_OP_COUNT && strcmp(name, burin_op_table[op].name) != 0)
        op++;
    assert_string_equal(name, burin_op_table[op].name);
    return op;
}

static void decorate(burin_module *m, burin_ref inst, uint32_t decoration)
{
    burin_ref note = burin_start_decoration(m, BURIN_OP_DECORATE, 0);
    burin_append(m, note, burin_literal(m, decoration));
    note = burin_finish_decoration(m, note);
    burin_at(m, inst)->decorations = note;
}

static void apply_setting(burin_pass_context *c, burin_ref inst, const char *word)
{
    burin_module *m = c->m;
    uint8_t width = (uint8_t)strtoul(word + strcspn(word, "136"), NULL, 10);
    if (strcmp(word, "exact") == 0)
        c->exact_floats = true;
    else if (strcmp(word, "precise") == 0)
        burin_set_flag(m, inst, BURIN_EXACT);
    else if (strcmp(word, "storage") == 0)
        m->storage_only = BURIN_HOLDS_INT8 | BURIN_HOLDS_INT16 | BURIN_HOLDS_FLOAT16;
    else if (strcmp(word, "packed") == 0)
        burin_append(m, inst, burin_literal(m, 0));
    else if (strcmp(word, "no-wrap") == 0)
        decorate(m, inst, BURIN_DECORATION_NO_SIGNED_WRAP);
    else if (strcmp(word, "rounding") == 0)
        decorate(m, inst, BURIN_DECORATION_FP_ROUNDING_MODE);
    else if (strcmp(word, "saturated") == 0)
        decorate(m, inst, BURIN_DECORATION_SATURATED_TO_LARGEST_FLOAT8_NORMAL_CONVERSION_EXT);
    else if (strstr(word, "flush") == word)
        m->float_modes.flush_denormals |= width;
    else if (strstr(word, "preserve") == word)
        m->float_modes.preserve_denormals |= width;
    else if (strstr(word, "rtz") == word)
        m->float_modes.round_to_zero |= width;
    else
        fail_msg("there is no setting %s", word);
}

static char *next_word(void)
{
    return strtok(NULL, " \r\n");
}

/* Returns the instruction, and sets what it must fold to. */
static burin_ref parse_case(burin_pass_context *c, const char *name, burin_ref *expected)
{
    burin_module *m = c->m;
    burin_ref inst = burin_create(m, find_op(name), 0);
    char *word = next_word();
    for (; word && strcmp(word, "=") != 0 && strcmp(word, "stays") != 0; word = next_word())
        if (strchr(word, ':'))
            burin_append(m, inst, parse_value(m, word));
        else
            apply_setting(c, inst, word);
    bool folds = word && *word == '=';

    burin_ref members[] = {parse_value(m, next_word()), 0};
    burin_ref result = members[0];
    if ((word = next_word())) {
        members[1] = parse_value(m, word);
        burin_ref type = compound_type(m, BURIN_OP_TYPE_STRUCT, burin_type_of(m, members[0]),
                                       burin_type_of(m, members[1]));
        result = burin_const_composite(m, type, members, 2);
    }
    burin_at(m, inst)->type = burin_type_of(m, result);
    *expected = folds ? result : 0;
    return inst;
}

/* With the host rounding as given, and flushing denormals where it can. */
static burin_ref fold_in_mode(burin_pass_context *c, burin_ref inst, int rounding)
{
    fenv_t usual;
    fegetenv(&usual);
    fesetround(rounding);
#if defined(__SSE__)
    enum { FLUSH_RESULTS = 0x8000, FLUSH_OPERANDS = 0x40 };
    _mm_setcsr(_mm_getcsr() | FLUSH_RESULTS | FLUSH_OPERANDS);
#endif
    burin_ref result = burin_fold_constant(c, inst);
    fesetenv(&usual);
    return result;
}

/* The same constant, with a record of `op` in place of its last scalar. */
static burin_ref spoil(burin_module *m, burin_ref constant, burin_op op)
{
    burin_ref type = burin_type_of(m, constant);
    uint32_t count = burin_member_count(m, type);
    if (!count)
        return burin_create(m, op, type);
    burin_ref members[BURIN_MAX_COMPONENTS];
    for (uint32_t i = 0; i < count; i++)
        members[i] = burin_arg(m, constant, i);
    members[count - 1] = spoil(m, members[count - 1], op);
    return burin_const_composite(m, type, members, count);
}

static bool needs_every_operand(burin_pass_context *c, burin_ref inst)
{
    burin_module *m = c->m;
    bool folded = false;
    for (uint32_t i = 0; i < burin_operand_count(burin_op_of(m, inst)); i++) {
        burin_ref operand = burin_arg(m, inst, i);
        const burin_ref others[] = {
            burin_create(m, BURIN_OP_PARAM, burin_type_of(m, operand)),
            spoil(m, operand, BURIN_OP_UNDEF),
            spoil(m, operand, BURIN_OP_SPEC_CONST),
        };
        for (size_t k = 0; k < COUNT(others); k++) {
            burin_set_arg(m, inst, i, others[k]);
            folded |= burin_fold_constant(c, inst) != 0;
        }
        burin_set_arg(m, inst, i, operand);
    }
    return !folded;
}

static const char *fault_in(burin_pass_context *c, burin_ref inst, burin_ref expected)
{
    burin_ref result = burin_fold_constant(c, inst);
    if (result != expected)
        return !result ? "stays" : expected ? "folds to something else" : "folds";
    const int modes[] = {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    for (size_t i = 0; i < COUNT(modes); i++)
        if (fold_in_mode(c, inst, modes[i]) != expected)
            return "depends on the host's modes";
    return expected && !needs_every_operand(c, inst) ? "folds with an unknown operand" : NULL;
}

static void cases_hold(void **unused)
{
    (void)unused;
    burin_report report = {0};
    burin_arena scratch = {.allocator = burin_allocator_or_default(NULL), .report = &report};
    burin_module m = {.scratch = &scratch, .report = &report};
    bool folded[BURIN_OP_COUNT] = {0};
    unsigned faults = 0;

    FILE *file = fopen("cases.txt", "r");
    assert_non_null(file);
    char line[400];
    for (int number = 1; fgets(line, sizeof line, file); number++) {
        const char *name = strtok(line, " \r\n");
        if (!name || *name == '#')
            continue;
        assert_true(burin_module_reset(&m, 0));
        m.storage_only = 0;
        burin_pass_context c = burin_pass_context_for(&m);
        burin_ref expected = 0;
        burin_ref inst = parse_case(&c, name, &expected);
        folded[burin_op_of(&m, inst)] |= expected != 0;
        const char *fault = fault_in(&c, inst, expected);
        if (fault)
            print_error("cases.txt:%d: %s %s\n", number, name, fault);
        faults += fault != NULL;
    }
    fclose(file);
    burin_module_destroy(&m);
    burin_arena_destroy(&scratch);

    for (burin_op op = 0; op < BURIN_OP_COUNT; op++)
        if (burin_op_table[op].signature && !folded[op]) {
            print_error("cases.txt: no case folds %s\n", burin_op_table[op].name);
            faults++;
        }
    assert_int_equal(faults, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(cases_hold)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
