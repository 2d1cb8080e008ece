/* What the tests of burin/ir.h share. */
#ifndef BURIN_TESTS_IR_HELPERS_H
#define BURIN_TESTS_IR_HELPERS_H

#include <burin/ir.h>

/* cmocka.h includes nothing itself. */
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define NODES(...) (const burin_node[]){__VA_ARGS__}, COUNT(((const burin_node[]){__VA_ARGS__}))
#define BUILD(ir, before, op, type, ...) burin_ir_build(ir, before, op, type, NODES(__VA_ARGS__))

#define expect_ok(ir, call)                                                                        \
    do {                                                                                           \
        if ((call) != BURIN_OK)                                                                    \
            fail_msg("%s: %s", #call, burin_ir_message(ir));                                       \
    } while (0)

/* Owns its bytes, in a block of exactly their size, so that ASan sees a read past the end. */
typedef struct blob {
    uint8_t *bytes;
    size_t size;
} blob;

blob copy_of(const void *bytes, size_t size);
blob read_blob(const char *path);
blob saved(burin_ir *ir, burin_ir_form form);

/* These fail the test unless all goes well. */
void load(burin_ir *ir, const char *text);
burin_ir *loaded(const char *text);
const char *printed(burin_ir *ir);
uint64_t answer(burin_ir *ir, const char *question, burin_node a, burin_node b);
void expect_part(const char *text, const char *part);

/* The first declaration or instruction that has this name, or else this operation. */
burin_node find(const burin_ir *ir, const char *word);
unsigned count_of(const burin_ir *ir, const char *op);

uint32_t roll(uint64_t *dice, uint32_t sides);

/* squares.c: builds a compute shader from nothing, and checks nothing on the way. */
void build_squares(burin_ir *ir);
extern const char squares_text[];

#endif
