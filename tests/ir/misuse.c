/* No argument makes a call crash, and whatever the builder accepts, burin can work on. */
#include "helpers.h"

#include <stdlib.h>
#include <string.h>

static blob golden;
static unsigned rounds = 20000;

static const char *const words[] = {
    "iadd",
    "fmul",
    "select",
    "construct",
    "extract",
    "shuffle",
    "insert",
    "load",
    "store",
    "deref",
    "var",
    "if",
    "loop",
    "block",
    "switch",
    "case",
    "case_values",
    "jump",
    "jump_if",
    "return",
    "param",
    "end",
    "call",
    "func",
    "entry_point",
    "execution_mode",
    "capability",
    "type_vector",
    "type_array",
    "type_struct",
    "type_pointer",
    "type_function",
    "const",
    "const_null",
    "undef",
    "const_composite",
    "spec_const",
    "spec_op",
    "register",
    "load_register",
    "store_register",
    "load_shared",
    "test.op",
    "foreign_pure",
    "decorate",
    "forward",
    "exact",
    "negated",
    "default",
    "Binding",
    "BuiltIn",
    "Block",
    "Function",
    "base",
    "op",
    "uniform",
    "uses",
    "upper-bound",
    "dominates",
    "common-dominator",
    "live-after",
    "interfere",
    "may-alias",
    "most-repeats",
    "inputs-read",
    "components-read",
    "",
    NULL,
};

/* Mostly a record, sometimes a literal or nothing. */
static burin_node any_node(burin_ir *ir, uint64_t *dice)
{
    if (roll(dice, 8) == 0)
        return roll(dice, 3) ? burin_ir_literal(ir, roll(dice, 8)) : 0;
    return roll(dice, burin_ir_node_limit(ir) + 8);
}

static size_t read_all(const burin_ir *ir, burin_node node, const char *word)
{
    return strlen(burin_ir_op(ir, node)) + strlen(burin_ir_text(ir, node)) +
           strlen(burin_ir_index_word(ir, node, word)) + burin_ir_first(ir, node) +
           burin_ir_next(ir, node) + burin_ir_previous(ir, node) + burin_ir_part(ir, node) +
           burin_ir_type(ir, node) + burin_ir_shape_of(ir, node).bits +
           burin_ir_operand(ir, node, burin_ir_operand_count(ir, node) - 1) +
           burin_ir_bits(ir, node) + burin_ir_index(ir, node, word) + burin_ir_is(ir, node, word) +
           burin_ir_decoration(ir, node, BURIN_IR_WHOLE, word, NULL) +
           burin_ir_source_of(ir, node, true).value + burin_ir_opcode_of(ir, node) +
           burin_ir_index_of(ir, node, node % 50) + burin_ir_texture_operand(ir, node, node % 16);
}

/* An instruction like one that exists is far likelier to be accepted. */
static void imitate(burin_ir *ir, uint64_t *dice, burin_node before, burin_node model)
{
    burin_node operands[6];
    size_t count = 0;
    for (; count < COUNT(operands) && count < burin_ir_operand_count(ir, model); count++)
        operands[count] =
            roll(dice, 4) ? burin_ir_operand(ir, model, (uint32_t)count) : any_node(ir, dice);
    burin_ir_build(ir, before, burin_ir_op(ir, model), roll(dice, 2) * burin_ir_type(ir, model),
                   operands, count);
}

static void call_at_random(burin_ir *ir, uint64_t *dice)
{
    const char *word = words[roll(dice, COUNT(words))];
    burin_node n[4];
    uint64_t given = 0;
    for (size_t i = 0; i < COUNT(n); i++)
        n[i] = any_node(ir, dice);
    const uint32_t small = roll(dice, 4);
    (void)read_all(ir, n[0], word);
    switch (roll(dice, 18)) {
    case 0:
        burin_ir_build(ir, roll(dice, 2) ? n[3] : 0, word, small % 2 * burin_ir_type(ir, n[2]), n,
                       small);
        break;
    case 1:
        burin_ir_decorate(ir, n[0], small - 1, word, n[1]);
        break;
    case 2:
        burin_ir_set_flag(ir, n[0], word, small);
        break;
    case 3:
        burin_ir_set_name(ir, n[0], small ? burin_ir_text(ir, n[1]) : word);
        break;
    case 4:
        burin_ir_set_operand(ir, n[0], small, n[1]);
        break;
    case 5:
        burin_ir_replace(ir, n[0], n[1]);
        break;
    case 6:
        burin_ir_remove(ir, n[0]);
        break;
    case 7:
        burin_ir_constant(
            ir, small ? n[0] : burin_ir_number_type(ir, n[0] % 6, 8 * (n[1] % 9), n[2] % 6), n[3]);
        break;
    case 8:
        burin_ir_ask(ir, word, n[0], small % 2 * n[1], &given);
        break;
    case 9:
        burin_ir_move(ir, n[0], small ? n[0] : n[1], n[2]);
        break;
    case 10:
        burin_ir_clone(ir, n[0], small ? n[0] : n[1], n[2]);
        break;
    case 11:
        burin_ir_wrap_in_if(
            ir, n[0], small ? n[0] : n[1],
            small % 2 ? n[2]
                      : burin_ir_constant(ir, burin_ir_number_type(ir, BURIN_IR_BOOL, 1, 1), 1));
        break;
    case 12:
        burin_ir_replace_uses_after(ir, n[0], n[1], small % 2 * n[2]);
        break;
    case 13:
        burin_ir_set_index(ir, n[0], n[1] % 50, n[2]);
        break;
    default:
        imitate(ir, dice, small ? n[0] : 0, small < 3 ? n[0] : n[1]);
    }
}

/* These questions do not validate the module, so they meet whatever an edit has left. */
static void ask_nearby(burin_ir *ir)
{
    static const char *const questions[] = {"uniform", "upper-bound", "never-nan", "most-repeats",
                                            "components-read"};
    uint64_t given = 0;
    size_t count = 0;
    burin_ir_use use;
    for (burin_node node = 0; node < burin_ir_node_limit(ir); node++) {
        for (size_t i = 0; i < COUNT(questions); i++)
            if (burin_ir_ask(ir, questions[i], node, 0, &given) == BURIN_ERROR_INVALID_MODULE)
                return;
        burin_ir_ask(ir, "may-alias", node, node, &given);
        burin_ir_ask(ir, "dominates", node, node - 1, &given);
        burin_ir_uses(ir, node, &use, 1, &count);
    }
}

static void test_random_calls(void **state)
{
    (void)state;
    burin_ir *ir = burin_ir_create(NULL);
    unsigned valid = 0;
    expect_ok(ir, burin_ir_add_operation(ir, "test.op", "source0=1, indices=1, result=1"));
    load(ir, squares_text);
    const blob squares = saved(ir, BURIN_IR_BINARY);
    for (unsigned round = 0; round < rounds; round++) {
        uint64_t dice = round;
        const blob *start = round % 4 ? &squares : &golden;
        const void *bytes = NULL;
        size_t size = 0;
        expect_ok(ir, burin_ir_load(ir, start->bytes, start->size));
        if (round % 16 < 2)
            expect_ok(ir, burin_ir_run(ir, NULL, NULL, NULL));
        const bool asks = round % 7 == 0;
        if (asks)
            burin_ir_ask(ir, "uniform",
                         burin_ir_constant(ir, burin_ir_number_type(ir, BURIN_IR_BOOL, 1, 1), 1), 0,
                         &(uint64_t){0});
        for (unsigned calls = 1 + roll(&dice, 3); calls > 0; calls--)
            call_at_random(ir, &dice);
        if (asks)
            ask_nearby(ir);
        if (burin_ir_save(ir, BURIN_IR_TEXT, &bytes, &size) != BURIN_OK)
            continue;
        valid++;
        expect_ok(ir, burin_ir_save(ir, BURIN_IR_BINARY, &bytes, &size));
        expect_ok(ir, burin_ir_load(ir, bytes, size));
        expect_ok(ir, burin_ir_run(ir, NULL, NULL, NULL));
        assert_int_not_equal(burin_ir_save(ir, BURIN_IR_SPIRV, &bytes, &size),
                             BURIN_ERROR_INTERNAL);
    }
    assert_in_range(valid, rounds / 40, rounds / 2);
    free(squares.bytes);
    burin_ir_destroy(ir);
}

static void test_nothing_to_work_on(void **state)
{
    (void)state;
    for (int has_handle = 0; has_handle < 2; has_handle++) {
        burin_ir *ir = has_handle ? burin_ir_create(NULL) : NULL;
        for (uint64_t seed = 0; seed < 100; seed++)
            call_at_random(ir, &(uint64_t){seed});
        assert_int_equal(read_all(ir, 0, "exact") + read_all(ir, 5, "op"), 0);
        assert_int_equal(burin_ir_validate(ir), BURIN_ERROR_INVALID_ARGUMENT);
        assert_string_not_equal(burin_ir_message(ir), "");
        assert_int_equal(burin_ir_run(ir, NULL, NULL, NULL), BURIN_ERROR_INVALID_ARGUMENT);
        assert_int_equal(burin_ir_load(ir, NULL, 4), BURIN_ERROR_INVALID_ARGUMENT);
        assert_int_equal(burin_ir_start(ir, 7), BURIN_ERROR_INVALID_ARGUMENT);
        assert_int_equal(burin_ir_add_pass(ir, NULL, NULL, NULL), BURIN_ERROR_INVALID_ARGUMENT);
        assert_int_equal(burin_ir_add_operation(ir, NULL, NULL), BURIN_ERROR_INVALID_ARGUMENT);
        assert_int_equal(burin_ir_set_callback(ir, NULL, NULL, NULL, NULL),
                         BURIN_ERROR_INVALID_ARGUMENT);
        burin_ir_start(ir, 0);
        assert_int_equal(burin_ir_save(ir, BURIN_IR_TEXT, NULL, NULL),
                         BURIN_ERROR_INVALID_ARGUMENT);
        assert_int_equal(burin_ir_compare(ir, NULL, NULL), BURIN_ERROR_INVALID_ARGUMENT);
        assert_int_equal(burin_ir_ask(ir, "peak-values", 0, 0, NULL), BURIN_ERROR_INVALID_ARGUMENT);
        assert_int_equal(burin_ir_build(ir, 0, "capability", 0, NULL, 1), 0);
        burin_ir_destroy(ir);
    }
}

/* A second argument gives more rounds. */
int main(int count, char **arguments)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_random_calls),
        cmocka_unit_test(test_nothing_to_work_on),
    };
    golden = read_blob(arguments[1]);
    rounds = count > 2 ? (unsigned)strtoul(arguments[2], NULL, 10) : rounds;
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    free(golden.bytes);
    return failures;
}
