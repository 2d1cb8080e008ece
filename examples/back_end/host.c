/* Runs a compiled shader on files, which it updates in place.
 *
 *     PROGRAM X Y Z [push=FILE] [payload=FILE] [mesh=FILE] [SET.BINDING=FILE]...
 *
 * X, Y and Z count workgroups. Naming a binding again gives the next element of its array. Every
 * workgroup of a task or mesh shader has the same payload and mesh. */
#include "shader.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_FILE = 4, MAX_GROUPS = 65535 };

/* These memories have names, and follow the buffers. */
enum { PUSH, PAYLOAD, MESH, NAMED_COUNT };
static const char *const names[NAMED_COUNT] = {"push=", "payload=", "mesh="};

static _Noreturn void fail(const char *message, const char *subject)
{
    fprintf(stderr, "%s: %s\n", subject, message);
    exit(EXIT_FAILURE);
}

static void *zeroed(size_t count, size_t size)
{
    void *memory = calloc(count + 1, size + 1);
    if (!memory)
        fail("out of memory", "shader");
    return memory;
}

static shader_memory read_file(const char *path)
{
    FILE *file = fopen(path, "rb");
    const long size = file && fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    if (size < 0 || fseek(file, 0, SEEK_SET) != 0)
        fail("cannot read", path);
    const shader_memory memory = {zeroed(1, (size_t)size), (uint64_t)size};
    if (fread(memory.bytes, 1, (size_t)size, file) != (size_t)size || fclose(file) != 0)
        fail("cannot read", path);
    return memory;
}

static void write_file(const char *path, shader_memory memory)
{
    FILE *file = fopen(path, "r+b");
    if (!file || fwrite(memory.bytes, 1, memory.size, file) != memory.size || fclose(file) != 0)
        fail("cannot write", path);
}

/* The first free element of the binding that the argument names; NULL if the shader needs none. */
static const char **place_for(const char *argument, const char **paths)
{
    for (uint32_t i = 0; i < NAMED_COUNT; i++)
        if (strncmp(argument, names[i], strlen(names[i])) == 0)
            return &paths[shader.buffer_count + i];
    char *end = NULL;
    const unsigned long set = strtoul(argument, &end, 10);
    const unsigned long binding = *end == '.' ? strtoul(end + 1, &end, 10) : 0;
    if (*end != '=' || end == argument)
        fail("expected push=FILE, payload=FILE, mesh=FILE or SET.BINDING=FILE", argument);
    for (const shader_binding *at = shader.bindings; at->count; at++)
        for (uint32_t i = 0; at->set == set && at->binding == binding && i < at->count; i++)
            if (!paths[at->first + i])
                return &paths[at->first + i];
    return NULL;
}

static void start_invocation(shader_invocation *self, uint32_t index)
{
    self->LocalInvocationIndex[0] = index;
    for (unsigned axis = 0; axis < 3; index /= shader.size[axis++])
        self->LocalInvocationId[axis] = index % shader.size[axis];
    self->resume = 0;
}

/* Each round takes every invocation to the next barrier. One that has ended waits at none. */
static void run_group(const shader_group *group, shader_invocation *invocations, uint32_t count)
{
    bool is_waiting = false;
    for (uint32_t i = 0; i < count; i++) {
        start_invocation(&invocations[i], i);
        is_waiting |= shader_resume(group, &invocations[i]);
    }
    while (is_waiting) {
        is_waiting = false;
        for (uint32_t i = 0; i < count; i++)
            is_waiting |= invocations[i].resume && shader_resume(group, &invocations[i]);
    }
}

static void dispatch(shader_group *group)
{
    const uint32_t count = shader.size[0] * shader.size[1] * shader.size[2];
    shader_invocation *invocations = zeroed(count, sizeof *invocations);
    uint8_t *scratch = zeroed(count, shader.scratch_bytes);
    uint64_t *kept = zeroed(count, shader.kept_count * sizeof *kept);
    uint32_t *id = group->WorkgroupId;
    group->shared = (shader_memory){zeroed(1, shader.shared_bytes), shader.shared_bytes};
    memcpy(group->WorkgroupSize, shader.size, sizeof shader.size);
    for (size_t i = 0; i < count; i++) {
        invocations[i].scratch =
            (shader_memory){scratch + i * shader.scratch_bytes, shader.scratch_bytes};
        invocations[i].kept = kept + i * shader.kept_count;
    }
    for (id[2] = 0; id[2] < group->NumWorkgroups[2]; id[2]++)
        for (id[1] = 0; id[1] < group->NumWorkgroups[1]; id[1]++)
            for (id[0] = 0; id[0] < group->NumWorkgroups[0]; id[0]++)
                run_group(group, invocations, count);
    free(group->shared.bytes);
    free(kept);
    free(scratch);
    free(invocations);
}

static uint32_t group_count(const char *argument)
{
    char *end = NULL;
    const unsigned long count = strtoul(argument, &end, 10);
    if (*end || end == argument || count > MAX_GROUPS)
        fail("expected a number of workgroups, up to 65535", argument);
    return (uint32_t)count;
}

int main(int count, char **arguments)
{
    if (count < FIRST_FILE)
        fail("expected X Y Z [push=FILE] [SET.BINDING=FILE]...", arguments[0]);
    const uint32_t file_count = shader.buffer_count + NAMED_COUNT;
    const char **paths = zeroed(file_count, sizeof *paths);
    shader_memory *buffers = zeroed(file_count, sizeof *buffers);
    shader_group group = {.buffers = buffers, .buffer_count = shader.buffer_count};
    for (int axis = 0; axis < 3; axis++)
        group.NumWorkgroups[axis] = group_count(arguments[1 + axis]);
    for (int i = FIRST_FILE; i < count; i++) {
        const char **place = place_for(arguments[i], paths);
        if (place)
            *place = strchr(arguments[i], '=') + 1;
    }
    for (uint32_t i = 0; i < file_count; i++)
        buffers[i] = paths[i] ? read_file(paths[i]) : buffers[i];
    group.push = buffers[shader.buffer_count + PUSH];
    group.payload = buffers[shader.buffer_count + PAYLOAD];
    group.mesh = buffers[shader.buffer_count + MESH];
    dispatch(&group);
    for (uint32_t i = 0; i < file_count; i++) {
        if (paths[i] && i != shader.buffer_count + PUSH)
            write_file(paths[i], buffers[i]);
        free(buffers[i].bytes);
    }
    free(buffers);
    free(paths);
    return EXIT_SUCCESS;
}
