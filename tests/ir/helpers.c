#include "helpers.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LARGEST_FILE = 1 << 20 };

blob copy_of(const void *bytes, size_t size)
{
    blob copy = {malloc(size + !size), size};
    if (!copy.bytes)
        abort();
    memcpy(copy.bytes, bytes, size);
    return copy;
}

blob read_blob(const char *path)
{
    static uint8_t bytes[LARGEST_FILE];
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    const size_t size = fread(bytes, 1, sizeof bytes, file);
    assert_int_equal(fclose(file), 0);
    assert_in_range(size, 1, sizeof bytes - 1);
    return copy_of(bytes, size);
}

blob saved(burin_ir *ir, burin_ir_form form)
{
    const void *bytes = NULL;
    size_t size = 0;
    expect_ok(ir, burin_ir_save(ir, form, &bytes, &size));
    return copy_of(bytes, size);
}

void load(burin_ir *ir, const char *text)
{
    expect_ok(ir, burin_ir_load(ir, text, strlen(text)));
}

burin_ir *loaded(const char *text)
{
    burin_ir *ir = burin_ir_create(NULL);
    load(ir, text);
    return ir;
}

const char *printed(burin_ir *ir)
{
    const void *text = NULL;
    size_t size = 0;
    expect_ok(ir, burin_ir_save(ir, BURIN_IR_TEXT, &text, &size));
    return text;
}

uint64_t answer(burin_ir *ir, const char *question, burin_node a, burin_node b)
{
    uint64_t given = 0;
    expect_ok(ir, burin_ir_ask(ir, question, a, b, &given));
    return given;
}

void expect_part(const char *text, const char *part)
{
    if (!strstr(text, part))
        fail_msg("no '%s' in:\n%s", part, text);
}

/* Each declaration is followed by its body, if it has one. `*declaration` starts as 0. */
static burin_node step(const burin_ir *ir, burin_node *declaration, burin_node node)
{
    const burin_node inner =
        node && node == *declaration ? burin_ir_first(ir, node) : burin_ir_next(ir, node);
    if (inner)
        return inner;
    *declaration = node ? burin_ir_next(ir, *declaration) : burin_ir_first(ir, 0);
    return *declaration;
}

#define for_nodes(node, ir)                                                                        \
    for (burin_node outer = 0, node = step(ir, &outer, 0); node; (node) = step(ir, &outer, node))

burin_node find(const burin_ir *ir, const char *word)
{
    for_nodes(node, ir)
        if (strcmp(burin_ir_text(ir, node), word) == 0)
            return node;
    for_nodes(node, ir)
        if (strcmp(burin_ir_op(ir, node), word) == 0)
            return node;
    fail_msg("the module has no '%s'", word);
    return 0;
}

unsigned count_of(const burin_ir *ir, const char *op)
{
    unsigned count = 0;
    for_nodes(node, ir)
        count += strcmp(burin_ir_op(ir, node), op) == 0;
    return count;
}

uint32_t roll(uint64_t *dice, uint32_t sides)
{
    *dice = *dice * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (uint32_t)(*dice >> 33) % sides;
}
