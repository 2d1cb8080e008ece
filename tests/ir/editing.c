/* Uses, edits of ranges, and questions between edits. */
#include "helpers.h"

#include <string.h>

static const char sums[] = "func @f(%c: bool, %x: u32) -> u32 {\n"
                           "  %a = iadd %x, 1\n  %b = imul %a, %a\n  %d = isub %b, %a\n"
                           "  %e = ixor %x, 5\n  %g = ior %d, %e\n  return %g\n}\n";

static void test_uses_follow_edits(void **state)
{
    (void)state;
    burin_ir *ir = loaded(sums);
    const burin_node a = find(ir, "a");
    const burin_node b = find(ir, "b");
    burin_ir_use uses[4] = {{0}};
    size_t count = 0;
    expect_ok(ir, burin_ir_uses(ir, a, uses, 1, &count));
    assert_true(count == 3 && uses[0].user && !uses[1].user);
    expect_ok(ir, burin_ir_replace_uses_after(ir, a, find(ir, "x"), b));
    expect_ok(ir, burin_ir_uses(ir, a, uses, COUNT(uses), &count));
    assert_true(count == 2 && uses[0].user == b && uses[1].user == b);
    assert_int_equal(uses[0].position + uses[1].position, 1);
    expect_ok(ir, burin_ir_replace(ir, b, a));
    assert_int_equal(answer(ir, "uses", a, 0), 1);
    expect_part(printed(ir), "%d = isub %a, %x");
    burin_ir_destroy(ir);
}

static void test_components_read(void **state)
{
    (void)state;
    burin_ir *ir = loaded("func @f(%v: f32x4, %w: f32x4, %u: f32x4, %n: f32) -> f32x4 {\n"
                          "  %y = extract %v, 1\n  %s = shuffle %v, %w, 3, 4, 6, 6\n"
                          "  %i = insert %y, %u, 2\n  %r = fadd %s, %i\n  return %r\n}\n");
    const char *names[] = {"v", "w", "u", "s", "y", "n"};
    const unsigned masks[] = {0xa, 0x5, 0xb, 0xf, 1, 0};
    for (size_t i = 0; i < COUNT(names); i++)
        assert_int_equal(answer(ir, "components-read", find(ir, names[i]), 0), masks[i]);
    burin_ir_destroy(ir);
}

static void test_wrap_clone_and_move(void **state)
{
    (void)state;
    burin_ir *ir = loaded(sums);
    const burin_node opener = burin_ir_wrap_in_if(ir, find(ir, "a"), find(ir, "d"), find(ir, "c"));
    expect_part(printed(ir), "yield %d\n  } else {\n    yield 0\n");
    assert_int_equal(count_of(ir, "param"), 3);
    expect_ok(ir, burin_ir_move(ir, find(ir, "e"), find(ir, "e"), opener));
    expect_part(printed(ir), "{\n  %e = ixor");
    assert_int_equal(burin_ir_opcode_of(ir, burin_ir_clone(ir, opener, opener, find(ir, "g"))),
                     BURIN_IR_OP_IF);
    expect_part(printed(ir), "%b.2 = imul %a.2, %a.2");
    burin_ir_destroy(ir);
}

static void test_bad_edits_are_reported(void **state)
{
    (void)state;
    uint64_t given = 0;
    burin_ir *ir = loaded(sums);
    answer(ir, "uniform", find(ir, "a"), 0);
    expect_ok(ir, burin_ir_move(ir, find(ir, "a"), find(ir, "a"), find(ir, "g")));
    assert_int_equal(burin_ir_ask(ir, "uniform", find(ir, "g"), 0, &given),
                     BURIN_ERROR_INVALID_MODULE);
    load(ir, sums);
    assert_false(burin_ir_wrap_in_if(ir, find(ir, "d"), find(ir, "a"), find(ir, "c")));
    expect_part(burin_ir_message(ir), "a range goes from");
    load(ir, sums);
    assert_false(burin_ir_wrap_in_if(ir, find(ir, "a"), find(ir, "a"), find(ir, "x")));
    load(ir, sums);
    assert_false(burin_ir_clone(ir, find(ir, "a"), find(ir, "d"), find(ir, "b")));
    burin_ir_destroy(ir);
}

#define KERNEL                                                                                     \
    "entry_point GLCompute, @main, \"main\"\nexecution_mode @main, LocalSize(8, 1, 1)\nfunc "      \
    "@main() {\n  %id: u32 = system_value LocalInvocationIndex\n  %one = iadd 1u, 0u\n"

static const char branches[] = KERNEL
    "  %a = iadd %one, 2\n  %b = imul %a, %one\n  %c = ult %b, 9\n  %v = iadd %id, %a\n"
    "  %r: u32 = if %c {\n    %t = iadd %a, 1\n    yield %t\n  } else {\n    yield %b\n  }\n"
    "  %last: u32 = loop ^l(%i: u32 = %r) {\n    %done = uge %i, %b\n    break_if %done, ^l(%i)\n"
    "    %next = iadd %i, %one\n    continue ^l(%next)\n  }\n  %z = iadd %last, %a\n}\n";

static bool is_word(const burin_ir *ir, burin_node node)
{
    return burin_ir_shape_of(ir, node).bits == 32 && !burin_ir_is(ir, node, "type");
}

static void edit_at_random(burin_ir *ir, uint64_t *dice)
{
    const burin_node node = roll(dice, burin_ir_node_limit(ir));
    const burin_node source = find(ir, roll(dice, 2) ? "id" : "one");
    if (burin_ir_opcode_of(ir, node) != BURIN_IR_OP_IADD &&
        burin_ir_opcode_of(ir, node) != BURIN_IR_OP_IMUL)
        return;
    if (!burin_ir_previous(ir, node) || strcmp(burin_ir_text(ir, node), "one") == 0)
        return;
    switch (roll(dice, 4)) {
    case 0:
        burin_ir_set_operand(ir, node, roll(dice, 2), source);
        break;
    case 1:
        burin_ir_replace(ir, node,
                         BUILD(ir, node, "iadd", 0, burin_ir_operand(ir, node, 0), source));
        break;
    case 2:
        burin_ir_wrap_in_if(ir, node, node, BUILD(ir, node, "ult", 0, source, source));
        break;
    default:
        burin_ir_replace_uses_after(ir, node, burin_ir_clone(ir, node, node, node), 0);
    }
}

/* The reference is the whole analysis, which follows a validation. */
static void test_answers_between_edits_are_never_wrong(void **state)
{
    enum { ROUNDS = 300, EDITS = 40, MAX_NODES = 400 };
    (void)state;
    unsigned uniform = 0;
    unsigned missed = 0;
    for (uint64_t round = 0; round < ROUNDS; round++) {
        burin_ir *ir = loaded(branches);
        uint64_t dice = round;
        uint64_t answers[2][MAX_NODES][3] = {{{0}}};
        const burin_node first = find(ir, "one");
        for (unsigned i = 0; i < EDITS; i++) {
            answer(ir, "uniform", first, 0);
            answer(ir, "dominates", first, first);
            edit_at_random(ir, &dice);
        }
        assert_true(burin_ir_node_limit(ir) < MAX_NODES);
        for (unsigned side = 0; side < 2; side++) {
            for (unsigned kind = 0; kind < 3; kind++) {
                burin_node earlier = first;
                for (burin_node node = first; node; node = burin_ir_next(ir, node))
                    if (is_word(ir, node)) {
                        answers[side][node][kind] =
                            kind == 2 ? answer(ir, "dominates", earlier, node) +
                                            2 * answer(ir, "dominates", node, earlier)
                                      : answer(ir, kind ? "uses" : "uniform", node, 0);
                        earlier = node;
                    }
            }
            expect_ok(ir, burin_ir_set_name(ir, first, "one"));
            expect_ok(ir, burin_ir_validate(ir));
        }
        for (burin_node node = 0; node < MAX_NODES; node++) {
            assert_true(answers[0][node][0] <= answers[1][node][0]);
            assert_int_equal(answers[0][node][1], answers[1][node][1]);
            assert_int_equal(answers[0][node][2], answers[1][node][2]);
            uniform += answers[1][node][0] != 0;
            missed += answers[0][node][0] != answers[1][node][0];
        }
        burin_ir_destroy(ir);
    }
    assert_true(uniform > ROUNDS && missed < uniform / 20);
}

static bool count_call(void *user, const uint64_t *in, size_t in_count, uint64_t *out,
                       size_t out_count)
{
    (void)in_count;
    (void)out_count;
    ++*(unsigned *)user;
    out[0] = in[0];
    return true;
}

/* Every whole analysis calls back once for the custom instruction, and so does nothing else. A
 * validation drops the analysis, so it is counted too. */
static void test_asking_and_editing_analyses_once(void **state)
{
    enum { SUMS = 4000 };
    (void)state;
    unsigned analyses = 0;
    burin_ir *ir = loaded(KERNEL "}\n");
    expect_ok(ir, burin_ir_add_operation(ir, "test.probe", "source0=1, result=1, eliminable"));
    expect_ok(ir, burin_ir_set_callback(ir, "test.probe", "uniform", count_call, &analyses));
    const burin_node one = find(ir, "one");
    const burin_node stop = find(ir, "return");
    const burin_node entry = find(ir, "entry_point");
    burin_node sum = BUILD(ir, stop, "test.probe", burin_ir_type(ir, one),
                           burin_ir_constant(ir, burin_ir_type(ir, one), 1));
    burin_node node = sum = BUILD(ir, stop, "iadd", 0, sum, one);
    for (unsigned i = 1; i < SUMS; i++)
        sum = BUILD(ir, stop, "iadd", 0, sum, one);
    assert_true(answer(ir, "uniform", sum, 0));
    const unsigned first = analyses;
    assert_true(first > 0);
    for (unsigned i = 0; i < SUMS; i++) {
        const burin_node next = burin_ir_next(ir, node);
        assert_true(answer(ir, "uniform", node, 0) && answer(ir, "upper-bound", node, 0));
        assert_int_equal(answer(ir, "uses", node, 0), next != stop);
        assert_int_equal(answer(ir, "workgroup-size-x", entry, 0), 8);
        const burin_node made = BUILD(ir, node, "ior", 0, burin_ir_operand(ir, node, 0), one);
        expect_ok(ir, burin_ir_replace(ir, node, made));
        if (i < SUMS / 2)
            assert_true(answer(ir, "dominates", made, stop) && !answer(ir, "dominates", made, one));
        else
            assert_true(burin_ir_wrap_in_if(ir, made, made, BUILD(ir, made, "ult", 0, one, one)));
        node = next;
    }
    /* The first question of dominance follows an edit, and so costs one more. */
    assert_in_range(analyses, first, 2 * first);
    expect_ok(ir, burin_ir_validate(ir));
    burin_ir_destroy(ir);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_uses_follow_edits),
        cmocka_unit_test(test_components_read),
        cmocka_unit_test(test_wrap_clone_and_move),
        cmocka_unit_test(test_bad_edits_are_reported),
        cmocka_unit_test(test_answers_between_edits_are_never_wrong),
        cmocka_unit_test(test_asking_and_editing_analyses_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
