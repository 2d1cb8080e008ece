/* The binary form. The arguments are the golden file of format 1, its text, and modules. */
#include "helpers.h"

#include <stdlib.h>
#include <string.h>

enum { CHECKSUM_AT = 8, FORMAT_AT = 16, SIZE_AT = 20, HEADER_SIZE = 24 };

static char **paths;

static void expect_same(blob a, blob b)
{
    assert_int_equal(a.size, b.size);
    assert_memory_equal(a.bytes, b.bytes, a.size);
    free(a.bytes);
    free(b.bytes);
}

static void load_file(burin_ir *ir, const char *path)
{
    const blob file = read_blob(path);
    expect_ok(ir, burin_ir_load(ir, file.bytes, file.size));
    free(file.bytes);
}

/* Makes the header suit whatever follows it, as docs/binary-form.md says. */
static void seal(blob file)
{
    uint64_t hash = UINT64_C(0xcbf29ce484222325);
    for (size_t i = 0; i < HEADER_SIZE - SIZE_AT; i++)
        file.bytes[SIZE_AT + i] = (uint8_t)(file.size >> 8 * i);
    for (size_t i = FORMAT_AT; i < file.size; i++)
        hash = (hash ^ file.bytes[i]) * UINT64_C(0x100000001b3);
    for (size_t i = 0; i < sizeof hash; i++)
        file.bytes[CHECKSUM_AT + i] = (uint8_t)(hash >> 8 * i);
}

static void test_format_1_is_still_read(void **state)
{
    (void)state;
    burin_ir *binary = burin_ir_create(NULL);
    burin_ir *text = burin_ir_create(NULL);
    load_file(binary, paths[0]);
    load_file(text, paths[1]);
    assert_string_equal(printed(binary), printed(text));
    expect_same(saved(binary, BURIN_IR_BINARY), saved(text, BURIN_IR_BINARY));
    burin_ir_destroy(binary);
    burin_ir_destroy(text);
}

static void test_round_trips(void **state)
{
    (void)state;
    burin_ir *ir = burin_ir_create(NULL);
    burin_ir *again = burin_ir_create(NULL);
    assert_non_null(paths[2]);
    for (char **path = paths + 2; *path; path++) {
        load_file(ir, *path);
        for (int optimised = 0; optimised < 2; optimised++) {
            const blob file = saved(ir, BURIN_IR_BINARY);
            expect_ok(again, burin_ir_load(again, file.bytes, file.size));
            assert_string_equal(printed(again), printed(ir));
            expect_same(saved(again, BURIN_IR_SPIRV), saved(ir, BURIN_IR_SPIRV));
            expect_same(saved(again, BURIN_IR_BINARY), file);
            expect_ok(ir, burin_ir_run(ir, NULL, NULL, NULL));
        }
    }
    burin_ir_destroy(ir);
    burin_ir_destroy(again);
}

static void test_without_names(void **state)
{
    (void)state;
    burin_ir *named = loaded("$S = struct { x: f32 [Offset(0)] }\nfunc @f(%s: $S) {\n}");
    burin_ir *bare = loaded("$1 = struct { f32 [Offset(0)] }\nfunc @2(%3: $1) {\n}");
    expect_same(saved(named, BURIN_IR_BINARY_WITHOUT_NAMES), saved(bare, BURIN_IR_BINARY));
    burin_ir_destroy(named);
    burin_ir_destroy(bare);
}

static void expect_refusal(burin_ir *ir, blob file, burin_status status, const char *message)
{
    assert_int_equal(burin_ir_load(ir, file.bytes, file.size), status);
    expect_part(burin_ir_message(ir), message);
    free(file.bytes);
}

static void test_damage_is_noticed(void **state)
{
    (void)state;
    burin_ir *ir = burin_ir_create(NULL);
    const blob golden = read_blob(paths[0]);
    for (size_t at = CHECKSUM_AT - 2; at < golden.size; at++) {
        const blob file = copy_of(golden.bytes, golden.size);
        file.bytes[at] ^= (uint8_t)(1 << at % 8);
        expect_refusal(ir, file, BURIN_ERROR_INVALID_MODULE, "the file is damaged");
        expect_refusal(ir, copy_of(golden.bytes, at), BURIN_ERROR_INVALID_MODULE, "is damaged");
    }
    free(golden.bytes);
    burin_ir_destroy(ir);
}

static void test_newer_files_are_refused(void **state)
{
    (void)state;
    burin_ir *ir = burin_ir_create(NULL);
    blob file = read_blob(paths[0]);
    file.bytes[FORMAT_AT] = 2;
    seal(file);
    expect_refusal(ir, file, BURIN_ERROR_UNSUPPORTED, "binary format 2");
    file = read_blob(paths[0]);
    uint8_t *name = file.bytes;
    while (memcmp(name, "fadd", 4) != 0)
        name++;
    *name = 'q';
    seal(file);
    expect_refusal(ir, file, BURIN_ERROR_UNSUPPORTED, "'qadd', which this burin lacks");
    burin_ir_destroy(ir);
}

/* Whatever is accepted must also print, optimise and be written. */
static bool survives(burin_ir *ir, blob file)
{
    const void *bytes = NULL;
    size_t size = 0;
    seal(file);
    const burin_status status = burin_ir_load(ir, file.bytes, file.size);
    free(file.bytes);
    if (status != BURIN_OK)
        return false;
    printed(ir);
    expect_ok(ir, burin_ir_save(ir, BURIN_IR_BINARY, &bytes, &size));
    expect_ok(ir, burin_ir_load(ir, bytes, size));
    expect_ok(ir, burin_ir_run(ir, NULL, NULL, NULL));
    assert_int_not_equal(burin_ir_save(ir, BURIN_IR_SPIRV, &bytes, &size), BURIN_ERROR_INTERNAL);
    return true;
}

static blob mutant_of(blob file, uint64_t *dice)
{
    blob copy = copy_of(file.bytes, file.size - (roll(dice, 20) ? 0 : roll(dice, 40)));
    for (unsigned edits = 1 + roll(dice, 2); edits > 0; edits--) {
        uint8_t *byte = copy.bytes + HEADER_SIZE + roll(dice, (uint32_t)copy.size - HEADER_SIZE);
        const unsigned step = 1U << roll(dice, 6);
        *byte = (uint8_t)(roll(dice, 3) ? *byte + step * (roll(dice, 5) - 2) : roll(dice, 256));
    }
    return copy;
}

static void test_hostile_bytes(void **state)
{
    const char *more = getenv("BURIN_MUTANTS_EACH");
    const unsigned each = more ? (unsigned)strtoul(more, NULL, 10) : 150;
    burin_ir *ir = burin_ir_create(NULL);
    uint64_t dice = 1;
    unsigned accepted = 0;
    (void)state;
    for (char **path = paths; *path; path++) {
        load_file(ir, *path);
        const blob file = saved(ir, BURIN_IR_BINARY_WITHOUT_NAMES);
        for (unsigned i = 0; i < (path == paths ? 20 * each : each); i++)
            accepted += survives(ir, mutant_of(file, &dice));
        free(file.bytes);
    }
    assert_true(accepted > each);
    burin_ir_destroy(ir);
}

int main(int count, char **arguments)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_format_1_is_still_read),  cmocka_unit_test(test_round_trips),
        cmocka_unit_test(test_without_names),           cmocka_unit_test(test_damage_is_noticed),
        cmocka_unit_test(test_newer_files_are_refused), cmocka_unit_test(test_hostile_bytes),
    };
    paths = arguments + 1;
    return count < 3 || cmocka_run_group_tests(tests, NULL, NULL);
}
