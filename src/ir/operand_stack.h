/* The builder's operand stack, which fixes the order in which a macro's arguments are evaluated.
 * The comma operator sequences the pushes, and the function behind the macro pops them. */
#ifndef BURIN_IR_OPERAND_STACK_H
#define BURIN_IR_OPERAND_STACK_H

#include <stdint.h>

/* Each level of a nested expression holds its opcode, its type and its operands so far. A
 * recursion whose depth depends on the input must keep its results in variables. */
enum { BURIN_MAX_PENDING_OPERANDS = 64 };

typedef struct burin_operand_stack {
    uint32_t depth; /* An overflow wraps around, and the next pop reports it. */
    uint32_t items[BURIN_MAX_PENDING_OPERANDS];
} burin_operand_stack;

static inline void burin_push_operand(burin_operand_stack *stack, uint32_t operand)
{
    stack->items[stack->depth++ % BURIN_MAX_PENDING_OPERANDS] = operand;
}

/* MSVC's traditional preprocessor splits __VA_ARGS__ only when it is scanned again. */
#define BURIN_RESCAN(x) x

/* Pushes up to 16 arguments from left to right, and evaluates to how many there were. */
#define BURIN_PUSH(b, ...)                                                                         \
    BURIN_PUSH_COUNTED(BURIN_COUNT_ARGUMENTS(__VA_ARGS__), &(b)->stack, __VA_ARGS__)

#define BURIN_COUNT_ARGUMENTS(...)                                                                 \
    BURIN_RESCAN(                                                                                  \
        BURIN_ARGUMENT_17(__VA_ARGS__, 16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0))
#define BURIN_ARGUMENT_17(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, count, ...) count
#define BURIN_PUSH_COUNTED(count, s, ...) BURIN_PUSH_PASTED(count, s, __VA_ARGS__)
#define BURIN_PUSH_PASTED(count, s, ...)                                                           \
    (BURIN_RESCAN(BURIN_PUSH_##count(s, __VA_ARGS__)), count##U)
#define BURIN_PUSH_1(s, x) burin_push_operand(s, x)
#define BURIN_PUSH_2(s, x, ...) (BURIN_PUSH_1(s, x), BURIN_RESCAN(BURIN_PUSH_1(s, __VA_ARGS__)))
#define BURIN_PUSH_3(s, x, ...) (BURIN_PUSH_1(s, x), BURIN_RESCAN(BURIN_PUSH_2(s, __VA_ARGS__)))
#define BURIN_PUSH_4(s, x, ...) (BURIN_PUSH_1(s, x), BURIN_RESCAN(BURIN_PUSH_3(s, __VA_ARGS__)))
#define BURIN_PUSH_5(s, x, ...) (BURIN_PUSH_1(s, x), BURIN_RESCAN(BURIN_PUSH_4(s, __VA_ARGS__)))
#define BURIN_PUSH_6(s, x, ...) (BURIN_PUSH_1(s, x), BURIN_RESCAN(BURIN_PUSH_5(s, __VA_ARGS__)))
#define BURIN_PUSH_7(s, x, ...) (BURIN_PUSH_1(s, x), BURIN_RESCAN(BURIN_PUSH_6(s, __VA_ARGS__)))
#define BURIN_PUSH_8(s, x, ...) (BURIN_PUSH_1(s, x), BURIN_RESCAN(BURIN_PUSH_7(s, __VA_ARGS__)))
#define BURIN_PUSH_9(s, x, ...) (BURIN_PUSH_1(s, x), BURIN_RESCAN(BURIN_PUSH_8(s, __VA_ARGS__)))
#define BURIN_PUSH_10(s, x, ...) (BURIN_PUSH_1(s, x), BURIN_RESCAN(BURIN_PUSH_9(s, __VA_ARGS__)))
#define BURIN_PUSH_11(s, x, ...) (BURIN_PUSH_1(s, x), BURIN_RESCAN(BURIN_PUSH_10(s, __VA_ARGS__)))
#define BURIN_PUSH_12(s, x, ...) (BURIN_PUSH_1(s, x), BURIN_RESCAN(BURIN_PUSH_11(s, __VA_ARGS__)))
#define BURIN_PUSH_13(s, x, ...) (BURIN_PUSH_1(s, x), BURIN_RESCAN(BURIN_PUSH_12(s, __VA_ARGS__)))
#define BURIN_PUSH_14(s, x, ...) (BURIN_PUSH_1(s, x), BURIN_RESCAN(BURIN_PUSH_13(s, __VA_ARGS__)))
#define BURIN_PUSH_15(s, x, ...) (BURIN_PUSH_1(s, x), BURIN_RESCAN(BURIN_PUSH_14(s, __VA_ARGS__)))
#define BURIN_PUSH_16(s, x, ...) (BURIN_PUSH_1(s, x), BURIN_RESCAN(BURIN_PUSH_15(s, __VA_ARGS__)))

#endif
