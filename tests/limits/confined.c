/* Uses the library as an engine's worker would: on a small stack, and with a cap on memory.
 * `confined MEGABYTES FILE STEP...` does each step to a fresh load of the file, and prints a line
 * for it: "ok", or the status and the message. */
#include <burin/ir.h>
#include <burin/link.h>
#include <burin/target.h>
#include <burin/translate.h>

#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>

#ifdef SANITIZED
/* Its frames are several times as large. */
enum { STACK_BYTES = 4096 * 1024 };
#else
enum { STACK_BYTES = 512 * 1024 };
#endif

typedef struct job {
    size_t spare_bytes;
    burin_allocator allocator;
    const void *bytes;
    size_t size;
    char **steps;
} job;

typedef union header {
    size_t size;
    max_align_t alignment;
} header;

static void *allocate(void *user, size_t size)
{
    job *j = user;
    header *block = size <= j->spare_bytes ? malloc(sizeof *block + size) : NULL;
    if (!block)
        return NULL;
    j->spare_bytes -= block->size = size;
    return block + 1;
}

static void release(void *user, void *memory)
{
    header *block = (header *)memory - 1;
    ((job *)user)->spare_bytes += block->size;
    free(block);
}

static void print_outcome(burin_status status, const char *message)
{
    static const char *const names[] = {"ok",      "out of memory", "invalid argument",
                                        "invalid", "unsupported",   "internal"};
    printf("%s%s%s\n", names[status], status ? ": " : "", status ? message : "");
    fflush(stdout);
}

static burin_status reload(burin_ir *ir, burin_ir *copy, burin_ir_form form, burin_ir **last)
{
    const void *bytes = NULL;
    size_t size = 0;
    const burin_status status = burin_ir_save(ir, form, &bytes, &size);
    *last = status ? ir : copy;
    return status ? status : burin_ir_load(copy, bytes, size);
}

/* `step` is -O, -Os or a built-in target. */
static burin_status transform(burin_ir *ir, const char *step)
{
    burin_options *options = burin_options_create(NULL);
    burin_target *target = NULL;
    burin_options_set(options, BURIN_OPTION_SMALL, strcmp(step, "-Os") == 0);
    burin_options_set(options, BURIN_OPTION_FREEZE, strcmp(step, "-Os") == 0);
    if (*step != '-' && burin_target_create(NULL, step, &target) != BURIN_OK)
        abort();
    burin_options_set_target(options, target);
    const burin_status status = burin_ir_run(ir, options, NULL, NULL);
    burin_target_destroy(target);
    burin_options_destroy(options);
    return status;
}

/* Links or translates it as a pipeline of one stage. */
static void use_alone(job *j, burin_ir *ir, bool links)
{
    const void *words = NULL;
    size_t size = 0;
    const burin_status saved = burin_ir_save(ir, BURIN_IR_SPIRV, &words, &size);
    if (saved) {
        print_outcome(saved, burin_ir_message(ir));
        return;
    }
    burin_context *context = burin_context_create(&j->allocator);
    burin_pipeline *pipeline = burin_pipeline_create(NULL);
    burin_pipeline_add(pipeline, NULL, words, size / sizeof(uint32_t), NULL);
    burin_translation container;
    const burin_status status =
        links ? burin_link(context, NULL, pipeline)
              : burin_translate_pipeline(context, NULL, BURIN_LANGUAGE_DXIL, pipeline, &container);
    print_outcome(status, burin_context_message(context));
    burin_pipeline_destroy(pipeline);
    burin_context_destroy(context);
}

/* Says how many bytes -Os gives, and then how many when it is given its own output. */
static void shrink_twice(job *j)
{
    burin_context *context = burin_context_create(&j->allocator);
    burin_options *options = burin_options_create(NULL);
    burin_options_set(options, BURIN_OPTION_SMALL, true);
    const uint32_t *words = j->bytes;
    size_t count = j->size / sizeof *words;
    for (unsigned i = 0;
         i < 2 && burin_optimize(context, options, words, count, &words, &count) == BURIN_OK; i++)
        printf("%zu ", count * sizeof *words);
    puts(burin_context_message(context));
    burin_options_destroy(options);
    burin_context_destroy(context);
}

static void take_step(job *j, burin_ir *ir, burin_ir *copy, const char *step)
{
    burin_ir *last = ir;
    bool same = false;
    if (strcmp(step, "shrink") == 0) {
        shrink_twice(j);
        return;
    }
    burin_status status = burin_ir_load(ir, j->bytes, j->size);
    if (!status && (strcmp(step, "link") == 0 || strcmp(step, "dxil") == 0)) {
        use_alone(j, ir, strcmp(step, "link") == 0);
        return;
    }
    if (status || strcmp(step, "load") == 0) {
    } else if (strcmp(step, "text") == 0) {
        status = reload(ir, copy, BURIN_IR_TEXT, &last);
    } else if (strcmp(step, "binary") == 0) {
        status = reload(ir, copy, BURIN_IR_BINARY, &last);
    } else if (strcmp(step, "spirv") == 0) {
        status = reload(ir, copy, BURIN_IR_SPIRV, &last);
    } else if (strcmp(step, "verify") == 0) {
        status = burin_ir_load(copy, j->bytes, j->size);
        status = status ? status : burin_ir_compare(ir, copy, &same);
    } else {
        status = transform(ir, step);
        if (!status)
            status = reload(ir, copy, *step == '-' ? BURIN_IR_SPIRV : BURIN_IR_BINARY, &last);
    }
    print_outcome(status, burin_ir_message(last));
}

static void *work(void *user)
{
    job *j = user;
    for (char **step = j->steps; *step; step++) {
        burin_ir *ir = burin_ir_create(&j->allocator);
        burin_ir *copy = burin_ir_create(&j->allocator);
        take_step(j, ir, copy, *step);
        burin_ir_destroy(copy);
        burin_ir_destroy(ir);
    }
    return NULL;
}

int main(int count, char **arguments)
{
    struct stat facts;
    const int file = count > 3 ? open(arguments[2], O_RDONLY) : -1;
    if (file < 0 || fstat(file, &facts) != 0)
        return 2;
    job j = {.spare_bytes = strtoul(arguments[1], NULL, 10) << 20,
             .allocator = {allocate, release, &j},
             .size = (size_t)facts.st_size,
             .steps = arguments + 3};
    /* So a huge file costs nothing until it is read. */
    j.bytes = mmap(NULL, j.size, PROT_READ, MAP_PRIVATE, file, 0);
    pthread_attr_t attributes;
    pthread_t thread;
    return j.bytes == MAP_FAILED || pthread_attr_init(&attributes) ||
           pthread_attr_setstacksize(&attributes, STACK_BYTES) ||
           pthread_create(&thread, &attributes, work, &j) || pthread_join(thread, NULL);
}
