/* Runs the shader in a DXIL container.
 *
 *     burin-run-dxil CONTAINER DATA [--optimise] < RUNS
 *
 * RUNS is a JSON list. Each run has `waveSize`, `resources`, and either `groups` or `invocations`.
 * A resource's key is its register and space, as in "u2.0". Its `bytes` are the [start, size] of a
 * range of the file DATA, which is changed in place. A texture also has `size` and `levels`, and a
 * sampler has only `filter`, `wrap` and `compare`.
 *
 * `invocations` lists the inputs of some vertices or pixels, as in {"TEXCOORD0.x": 1.5}. Their
 * outputs are printed in the same form, in a list for each run. */
#include "executor.h"

#include <fcntl.h>
#include <llvm-c/BitReader.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { EXIT_UNSUPPORTED = 3 };
enum { PART_COUNT = 28, PART_OFFSETS = 32, PROGRAM_MAGIC = 16, BITCODE_OFFSET = 24 };

typedef struct file {
    uint8_t *bytes;
    size_t size;
} file;

void fault(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    vfprintf(stderr, format, args);
    va_end(args);
    exit(EXIT_FAILURE);
}

void unsupported(const char *what)
{
    fprintf(stderr, "the executor lacks %s", what);
    exit(EXIT_UNSUPPORTED);
}

static file map_file(const char *path, bool is_writable)
{
    const int descriptor = open(path, is_writable ? O_RDWR : O_RDONLY);
    if (descriptor < 0)
        fault("cannot open %s", path);
    const size_t size = (size_t)lseek(descriptor, 0, SEEK_END);
    void *bytes =
        mmap(NULL, size, PROT_READ | (is_writable ? PROT_WRITE : 0), MAP_SHARED, descriptor, 0);
    if (size && bytes == MAP_FAILED)
        fault("cannot map %s", path);
    close(descriptor);
    return (file){bytes, size};
}

static size_t word_at(file f, size_t offset)
{
    uint32_t word;
    if (offset + sizeof word > f.size)
        fault("the container is cut short");
    memcpy(&word, f.bytes + offset, sizeof word);
    return word;
}

static LLVMModuleRef read_module(file container)
{
    for (size_t i = 0; i < word_at(container, PART_COUNT); i++) {
        const size_t part = word_at(container, PART_OFFSETS + 4 * i);
        if (part + 4 > container.size || memcmp(container.bytes + part, "DXIL", 4) != 0)
            continue;
        const size_t start = part + PROGRAM_MAGIC + word_at(container, part + BITCODE_OFFSET);
        const size_t size = word_at(container, part + BITCODE_OFFSET + 4);
        LLVMModuleRef module;
        if (start + size <= container.size &&
            !LLVMParseBitcode2(LLVMCreateMemoryBufferWithMemoryRangeCopy(
                                   (const char *)container.bytes + start, size, "DXIL"),
                               &module))
            return module;
    }
    fault("the container has no bitcode");
}

static void split_index(uint32_t index, const uint32_t size[AXES], uint32_t at[AXES])
{
    for (unsigned axis = 0; axis < AXES; index /= size[axis++])
        at[axis] = index % size[axis];
}

static void run_groups(const uint32_t groups[AXES], invocation *invocations)
{
    const uint32_t *size = running.s->group_size, count = size[0] * size[1] * size[2];
    if (count > MAX_INVOCATIONS)
        fault("a workgroup has %u invocations", count);
    for (uint32_t group = 0; group < groups[0] * groups[1] * groups[2]; group++) {
        for (uint32_t i = 0; i < count; i++) {
            invocations[i] = (invocation){.index = i};
            split_index(group, groups, invocations[i].group);
            split_index(i, size, invocations[i].local);
        }
        run_group(invocations, count);
    }
}

static json_t *perform(const shader *s, file data, json_t *run)
{
    static invocation invocations[MAX_INVOCATIONS];
    uint32_t groups[AXES] = {0};
    json_t *inputs = NULL, *outputs = json_array();
    running = (dispatch){.s = s, .data = data.bytes};
    if (json_unpack(run, "{sisos?[iii]s?o}", "waveSize", &running.wave_size, "resources",
                    &running.resources, "groups", groups, groups + 1, groups + 2, "invocations",
                    &inputs) ||
        json_array_size(inputs) > MAX_INVOCATIONS || running.wave_size > MAX_WAVE_SIZE)
        fault("a run is malformed");
    if (s->wave_size)
        running.wave_size = s->wave_size;
    run_groups(groups, invocations);
    for (uint32_t i = 0; i < json_array_size(inputs); i++) {
        invocations[i] =
            (invocation){.index = i, .inputs = json_array_get(inputs, i), .outputs = json_object()};
        json_array_append_new(outputs, invocations[i].outputs);
    }
    run_group(invocations, (unsigned)json_array_size(inputs));
    forget_handles();
    return outputs;
}

int main(int count, char **arguments)
{
    json_t *runs = count == 3 || count == 4 ? json_loadf(stdin, 0, NULL) : NULL;
    if (!runs)
        fault("usage: burin-run-dxil CONTAINER DATA [--optimise] < RUNS\n");
    LLVMModuleRef module = read_module(map_file(arguments[1], false));
    const file data = map_file(arguments[2], true);
    static shader s;
    read_metadata(module, &s);
    compile(module, &s, count == 4);
    json_t *outputs = json_array();
    for (size_t i = 0; i < json_array_size(runs); i++)
        json_array_append_new(outputs, perform(&s, data, json_array_get(runs, i)));
    return json_dumpf(outputs, stdout, JSON_COMPACT) ? EXIT_FAILURE : EXIT_SUCCESS;
}
