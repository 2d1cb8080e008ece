/* Any allocation may fail: the call says so, nothing leaks, and the burin_ir stays usable. */
#include "helpers.h"

#include <stdlib.h>
#include <string.h>

typedef struct heap {
    size_t made, held, failing; /* The allocation with the last number fails. */
} heap;

static blob golden;

static void *allocate(void *user, size_t size)
{
    heap *h = user;
    if (h->made++ == h->failing)
        return NULL;
    h->held++;
    return malloc(size);
}

static void release(void *user, void *memory)
{
    ((heap *)user)->held--;
    free(memory);
}

/* Enough to outgrow every array more than once. */
static burin_status grow(burin_ir *ir, void *user)
{
    enum { ADDED = 400 };
    const burin_node store = find(ir, "store");
    burin_node sum = find(ir, "i");
    const burin_node u32 = burin_ir_type(ir, sum);
    for (unsigned i = 0; i < ADDED; i++) {
        const burin_node opener = BUILD(ir, store, "if", 0, BUILD(ir, store, "ult", 0, sum, sum));
        const burin_node end = burin_ir_part(ir, burin_ir_part(ir, opener));
        BUILD(ir, burin_ir_part(ir, opener), "jump", 0, end, burin_ir_constant(ir, u32, i));
        BUILD(ir, end, "jump", 0, end,
              BUILD(ir, end, user, u32, sum, burin_ir_literal(ir, ~i / 2)));
        sum = burin_ir_build(ir, end, "param", u32, NULL, 0);
        burin_ir_set_name(ir, sum, "a name that takes up some room");
    }
    return burin_ir_set_operand(ir, store, 1, sum);
}

static burin_status look(burin_ir *ir, burin_ir_form form, size_t *size)
{
    const void *bytes = NULL;
    uint64_t given = 0;
    burin_status status = burin_ir_ask(ir, "peak-values", 0, 0, &given);
    status = status ? status : burin_ir_ask(ir, "inputs-read", find(ir, "entry_point"), 0, &given);
    status = status ? status : burin_ir_ask(ir, "uniform", find(ir, "load"), 0, &given);
    status = status ? status : burin_ir_ask(ir, "uses", find(ir, "load"), 0, &given);
    status = status ? status : burin_ir_save(ir, form, &bytes, size);
    return status ? status : burin_ir_load(ir, bytes, *size);
}

static burin_status build_and_lower(burin_ir *ir, size_t *size)
{
    burin_status status =
        burin_ir_add_operation(ir, "test.op", "source0=1, indices=1, result=1, eliminable");
    status = status ? status : burin_ir_add_pass(ir, "test.grow", grow, "test.op");
    if (status != BURIN_OK)
        return status;
    build_squares(ir);
    status = burin_ir_run(ir, NULL, "test.grow", NULL);
    status = status ? status : look(ir, BURIN_IR_BINARY, size);
    status = status ? status : burin_ir_run(ir, NULL, "out-of-ssa(all)", NULL);
    return status ? status : look(ir, BURIN_IR_TEXT, size);
}

static burin_status load_and_compare(burin_ir *ir, size_t *size)
{
    bool same = false;
    burin_status status = burin_ir_load(ir, golden.bytes, golden.size);
    status = status ? status : burin_ir_run(ir, NULL, "vec-uses-to-dest,vec-to-moves", NULL);
    status = status ? status : burin_ir_load(ir, squares_text, strlen(squares_text));
    status = status ? status : burin_ir_compare(ir, ir, &same);
    return status ? status : look(ir, BURIN_IR_SPIRV, size);
}

static size_t try_with(burin_status (*work)(burin_ir *, size_t *), size_t failing, size_t *size)
{
    heap h = {.failing = failing};
    burin_ir *ir = burin_ir_create(&(burin_allocator){allocate, release, &h});
    if (ir) {
        const burin_status status = work(ir, size);
        if (status != (h.made > failing ? BURIN_ERROR_OUT_OF_MEMORY : BURIN_OK))
            fail_msg("allocation %zu: status %d: %s", failing, status, burin_ir_message(ir));
        h.failing = SIZE_MAX;
        load(ir, squares_text);
    }
    burin_ir_destroy(ir);
    assert_int_equal(h.held, 0);
    return h.made;
}

static void test_each_allocation_may_fail(void **state)
{
    burin_status (*const works[])(burin_ir *, size_t *) = {build_and_lower, load_and_compare};
    (void)state;
    for (size_t i = 0; i < COUNT(works); i++) {
        size_t size = 0;
        const size_t count = try_with(works[i], SIZE_MAX, &size);
        assert_true(count > 5 && size > 0);
        for (size_t failing = 0; failing < count; failing++)
            try_with(works[i], failing, &size);
    }
}

int main(int count, char **arguments)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_each_allocation_may_fail)};
    golden = read_blob(arguments[count - 1]);
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    free(golden.bytes);
    return failures;
}
