/* burin-to-c SHADER [TARGET [KEY VALUE]...] > shader.c */
#include "to_c.h"

#include <burin/target.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { LARGEST_FILE = 1 << 26 };

void fail(const char *message, const char *subject)
{
    fprintf(stderr, "burin-to-c: %s: %s\n", message, subject);
    exit(EXIT_FAILURE);
}

uint64_t ask(const compiler *c, const char *question, burin_node a, burin_node b)
{
    uint64_t answer = 0;
    if (burin_ir_ask(c->ir, question, a, b, &answer) != BURIN_OK)
        fail(question, burin_ir_message(c->ir));
    return answer;
}

static void load(burin_ir *ir, const char *path)
{
    FILE *file = fopen(path, "rb");
    void *bytes = malloc(LARGEST_FILE);
    const size_t size = file && bytes ? fread(bytes, 1, LARGEST_FILE, file) : 0;
    if (!size || size == LARGEST_FILE || fclose(file) != 0)
        fail(path, "cannot read it, or it is empty or over 64 MiB");
    if (burin_ir_load(ir, bytes, size) != BURIN_OK)
        fail(path, burin_ir_message(ir));
    free(bytes);
}

/* `words` ends with NULL. */
static burin_target *make_target(char **words)
{
    const char *name = *words ? *words++ : "scalar";
    burin_target *target = NULL;
    if (burin_target_create(NULL, name, &target) != BURIN_OK)
        fail("cannot make the target", name);
    /* The host runs no preamble, and has no subgroups for the optional optimisations to use. */
    burin_target_set(target, "optimizations", "none");
    burin_target_set(target, "preamble_size", "0");
    for (; *words; words += 2)
        if (!words[1] || burin_target_set(target, words[0], words[1]) != BURIN_OK)
            fail("cannot set the key", words[0]);
    return target;
}

/* C has variables and no params, so the shader also leaves SSA. */
static void lower(compiler *c, char **target_words)
{
    burin_ir *ir = c->ir;
    burin_options *options = burin_options_create(NULL);
    burin_target *target = make_target(target_words);
    if (burin_options_set_target(options, target) != BURIN_OK)
        fail("out of memory", "the target");
    if (burin_ir_select_entry_point(ir, NULL, NULL) != BURIN_OK ||
        burin_ir_add_pass(ir, "c.lower-global-id", lower_global_id, c) != BURIN_OK ||
        burin_ir_set_passes_at(ir, BURIN_IR_AFTER_VARIABLES, "c.lower-global-id") != BURIN_OK ||
        burin_ir_run(ir, options, NULL, NULL) != BURIN_OK ||
        burin_ir_run(ir, options, "out-of-ssa", NULL) != BURIN_OK)
        fail("cannot lower the shader", burin_ir_message(ir));
    burin_target_destroy(target);
    burin_options_destroy(options);
}

burin_node find_entry(const compiler *c)
{
    for_list(node, c, 0)
        if (opcode(c, node) == BURIN_IR_OP_ENTRY_POINT)
            return node;
    fail("the module lacks something", "an entry point");
}

static void emit_function(compiler *c)
{
    printf("bool shader_resume(const shader_group *group, shader_invocation *self)\n{\n");
    declare_values(c);
    emit_resumption(c);
    for_list(node, c, c->function) {
        if (!burin_ir_is(c->ir, node, "debug") && !emit_control(c, node) && !emit_memory(c, node) &&
            !emit_mesh(c, node) && !emit_data(c, node))
            fail("this back end lacks the operation", burin_ir_op(c->ir, node));
    }
    printf("    return false;\n}\n\n");
}

static void emit_info(const compiler *c, uint32_t buffer_count)
{
    static const char *const questions[] = {"workgroup-size-x", "workgroup-size-y",
                                            "workgroup-size-z", "shared-size", "scratch-size"};
    printf("const shader_info shader = {{");
    for (size_t i = 0; i < sizeof questions / sizeof *questions; i++)
        printf("%" PRIu64 "%s, ", ask(c, questions[i], c->entry, 0), i == 2 ? "}" : "");
    printf("%" PRIu32 ", %" PRIu32 ", bindings};\n", c->kept_count, buffer_count);
}

int main(int count, char **arguments)
{
    if (count < 2)
        fail("usage", "burin-to-c SHADER [TARGET [KEY VALUE]...] > shader.c");
    compiler c = {.ir = burin_ir_create(NULL)};
    load(c.ir, arguments[1]);
    lower(&c, arguments + 2);
    c.entry = find_entry(&c);
    c.function = burin_ir_operand(c.ir, c.entry, 1);
    c.kept_at = calloc(burin_ir_node_limit(c.ir), sizeof *c.kept_at);
    if (!c.kept_at)
        fail("out of memory", arguments[1]);

    printf("#include \"runtime.h\"\n\n");
    const uint32_t buffer_count = emit_resources(&c);
    emit_function(&c);
    emit_info(&c, buffer_count);
    free(c.kept_at);
    burin_ir_destroy(c.ir);
    if (fflush(stdout) != 0 || ferror(stdout))
        fail("cannot write", "standard output");
    return EXIT_SUCCESS;
}
