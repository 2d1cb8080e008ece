/* Measures how much `burin verify` sees: changes one instruction of an optimised module at a time,
 * and counts how often the answer is "different".
 *
 *     burin-mutants [--exact] [--missed] MUTANTS_EACH FILE.spv...
 *
 * After -O every instruction is live. Nothing is done about mutants that happen to be equivalent,
 * or about code that no trial reaches: both count as missed. */
#include "generator.h"

#include "interp/verify/verify.h"
#include "ir/validate.h"
#include "pipeline/pipeline.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_WORDS = 1 << 22, TRIES = 200, REACH = 40 };

typedef struct mutator {
    burin_module *m;
    uint64_t dice;
} mutator;

static bool is_number(const burin_module *m, burin_ref operand)
{
    return burin_is_ref(operand) && burin_is(m, operand, BURIN_HAS_TYPE) &&
           burin_value_info(m, operand).rows;
}

/* Scopes and memory semantics mean nothing to an interpreter that runs one thing at a time. */
static uint32_t data_operand(mutator *u, burin_ref ref)
{
    const char *name = burin_op_name(u->m, ref);
    uint32_t count = burin_arg_count(u->m, ref);
    if (!count || strstr(name, "barrier"))
        return UINT32_MAX;
    uint32_t index =
        strstr(name, "atomic") || strstr(name, "subgroup") ? count - 1 : roll(&u->dice, count);
    return is_number(u->m, burin_arg(u->m, ref, index)) ? index : UINT32_MAX;
}

static bool change_operation(mutator *u, burin_ref ref)
{
    const burin_op_row *row = &burin_op_table[burin_op_of(u->m, ref)];
    for (unsigned i = 0; row->signature && *row->signature != '?' && i < TRIES * TRIES; i++) {
        burin_op op = (burin_op)roll(&u->dice, BURIN_OP_COUNT);
        const burin_op_row *other = &burin_op_table[op];
        if (other != row && other->signature && strcmp(other->signature, row->signature) == 0) {
            burin_at(u->m, ref)->op = (uint16_t)op;
            return true;
        }
    }
    return false;
}

static burin_ref other_constant(mutator *u, burin_ref constant)
{
    burin_module *m = u->m;
    burin_ref type = burin_type_of(m, constant);
    burin_type_info info = burin_info(m, type);
    if (burin_op_of(m, constant) == BURIN_OP_CONST_COMPOSITE) {
        burin_ref members[BURIN_MAX_COMPONENTS];
        uint32_t count = burin_arg_count(m, constant);
        uint32_t chosen = roll(&u->dice, count);
        memcpy(members, burin_args(m, constant), count * sizeof *members);
        members[chosen] = other_constant(u, members[chosen]);
        return burin_const_composite(m, type, members, count);
    }
    burin_scalar scalar = BURIN_SCALAR(info.kind, (info.bits + 7) / 8);
    uint64_t bits = burin_const_bits(m, constant);
    if (burin_op_of(m, constant) != BURIN_OP_CONST)
        return constant;
    return burin_const(m, type,
                       info.kind == BURIN_CLASS_FLOAT
                           ? burin_from_real(scalar, 1.5 * burin_to_real(scalar, bits) + 0.25)
                           : bits ^ 1);
}

static bool change_constant(mutator *u, burin_ref ref)
{
    uint32_t index = data_operand(u, ref);
    if (index == UINT32_MAX || !burin_is(u->m, burin_arg(u->m, ref, index), BURIN_IS_CONSTANT))
        return false;
    burin_ref old = burin_arg(u->m, ref, index);
    burin_set_arg(u->m, ref, index, other_constant(u, old));
    return burin_arg(u->m, ref, index) != old;
}

static bool change_operand(mutator *u, burin_ref ref)
{
    burin_module *m = u->m;
    uint32_t index = data_operand(u, ref);
    burin_ref other = burin_prev(m, ref);
    for (unsigned i = 0; index != UINT32_MAX && other && i < REACH;
         i++, other = burin_prev(m, other)) {
        burin_ref old = burin_arg(m, ref, index);
        if (other != old && is_number(m, other) &&
            burin_type_of(m, other) == burin_type_of(m, old) && roll(&u->dice, 2)) {
            burin_set_arg(m, ref, index, other);
            return true;
        }
    }
    return false;
}

static bool swap_operands(mutator *u, burin_ref ref)
{
    burin_module *m = u->m;
    uint32_t count = burin_arg_count(m, ref);
    burin_ref *args = burin_args(m, ref);
    burin_op op = burin_op_of(m, ref);
    bool is_symmetric = burin_is(m, ref, BURIN_COMMUTATIVE) || op == BURIN_OP_FMIN ||
                        op == BURIN_OP_FMAX || op == BURIN_OP_NMIN || op == BURIN_OP_NMAX ||
                        op == BURIN_OP_DISTANCE;
    uint32_t first = op == BURIN_OP_SELECT;
    if (count < 2 || is_symmetric || (!burin_op_table[op].signature && op != BURIN_OP_CONSTRUCT) ||
        args[first] == args[first + 1])
        return false;
    burin_ref kept = args[first];
    args[first] = args[first + 1];
    args[first + 1] = kept;
    return true;
}

static bool change_component(mutator *u, burin_ref ref)
{
    burin_op op = burin_op_of(u->m, ref);
    uint32_t last = burin_arg_count(u->m, ref) - 1;
    if (op != BURIN_OP_EXTRACT && op != BURIN_OP_INSERT && op != BURIN_OP_SHUFFLE)
        return false;
    burin_set_arg(u->m, ref, last, burin_literal(u->m, burin_literal_arg(u->m, ref, last) ^ 1));
    return true;
}

static bool negate_condition(mutator *u, burin_ref ref)
{
    burin_module *m = u->m;
    uint32_t index = burin_op_of(m, ref) == BURIN_OP_JUMP_IF;
    if (!index && burin_op_of(m, ref) != BURIN_OP_IF)
        return false;
    burin_ref test = burin_arg(m, ref, index);
    burin_builder b = burin_builder_before(m, ref);
    burin_set_arg(m, ref, index, burin_not(&b, test));
    return true;
}

static bool drop_store(mutator *u, burin_ref ref)
{
    bool stores =
        burin_op_of(u->m, ref) == BURIN_OP_STORE || burin_op_of(u->m, ref) == BURIN_OP_IMAGE_WRITE;
    if (stores)
        burin_remove(u->m, ref);
    return stores;
}

static const struct {
    const char *name;
    bool (*apply)(mutator *u, burin_ref ref);
} kinds[] = {
    {"operation", change_operation}, {"constant", change_constant},
    {"operand", change_operand},     {"order", swap_operands},
    {"component", change_component}, {"condition", negate_condition},
    {"store", drop_store},
};

typedef struct census {
    burin_context *original, *mutant;
    burin_verify_options how;
    bool lists_missed;
    unsigned modules, made[COUNT(kinds)], caught[COUNT(kinds)];
} census;

static burin_ref any_instruction(mutator *u)
{
    burin_ref chosen = 0;
    uint32_t count = 0;
    burin_for_functions(func, u->m)
        burin_for_body(ref, u->m, func)
            if (burin_arg_count(u->m, ref) && !burin_is(u->m, ref, BURIN_IS_DEBUG) &&
                roll(&u->dice, ++count) == 0)
                chosen = ref;
    return chosen;
}

static void try_mutant(census *self, const char *path, uint64_t seed)
{
    const burin_module *original = burin_module_of(self->original);
    mutator u = {burin_module_of(self->mutant), seed};
    for (unsigned i = 0; i < TRIES; i++) {
        burin_ref culprit = 0;
        burin_report_clear(u.m->report);
        burin_module_clone(u.m, original);
        burin_ref ref = any_instruction(&u);
        uint32_t kind = roll(&u.dice, COUNT(kinds));
        if (!ref || !kinds[kind].apply(&u, ref) || !burin_validate(u.m, &culprit))
            continue;
        burin_verdict verdict = burin_verify_modules(original, u.m, &self->how);
        self->made[kind]++;
        self->caught[kind] += verdict.answer == BURIN_DIFFERENT;
        if (self->lists_missed && verdict.answer != BURIN_DIFFERENT)
            printf("%s: missed the %s of %s (%s), with %u of %u run in %u trials\n", path,
                   kinds[kind].name, burin_op_name(original, ref), burin_op_name(u.m, ref),
                   verdict.ran, verdict.instructions, verdict.trials);
        return;
    }
}

static void take_census(census *self, const char *path, unsigned mutants)
{
    static uint32_t words[MAX_WORDS];
    FILE *file = fopen(path, "rb");
    size_t count = file ? fread(words, sizeof *words, MAX_WORDS, file) : 0;
    if (file)
        fclose(file);
    const burin_module *m = burin_module_of(self->original);
    if (burin_load_spirv(self->original, words, count) != BURIN_OK ||
        burin_transform(self->original, NULL, NULL) != BURIN_OK) {
        fprintf(stderr, "%s: %s\n", path, burin_context_message(self->original));
        exit(EXIT_FAILURE);
    }
    if (burin_verify_modules(m, m, &self->how).answer != BURIN_SAME)
        return;
    self->modules++;
    for (unsigned i = 0; i < mutants; i++)
        try_mutant(self, path, burin_mix(count, i));
}

int main(int count, char **arguments)
{
    census self = {.original = burin_context_create(NULL),
                   .mutant = burin_context_create(NULL),
                   .how.equivalence = BURIN_SAME_FLOATS};
    int next = 1;
    for (; next < count && arguments[next][0] == '-'; next++) {
        self.lists_missed |= strcmp(arguments[next], "--missed") == 0;
        self.how.equivalence =
            strcmp(arguments[next], "--exact") == 0 ? BURIN_SAME_BITS : self.how.equivalence;
    }
    for (int i = next + 1; i < count; i++)
        take_census(&self, arguments[i], (unsigned)strtoul(arguments[next], NULL, 10));
    unsigned made = 0;
    unsigned caught = 0;
    for (uint32_t i = 0; i < COUNT(kinds); i++) {
        printf("%-10s %u of %u\n", kinds[i].name, self.caught[i], self.made[i]);
        made += self.made[i];
        caught += self.caught[i];
    }
    printf("caught %u of %u mutants (%.1f%%) in %u modules\n", caught, made,
           made ? 100.0 * caught / made : 0.0, self.modules);
    burin_context_destroy(self.original);
    burin_context_destroy(self.mutant);
    return made ? EXIT_SUCCESS : EXIT_FAILURE;
}
