/* A Windows program that serves requests with Microsoft's dxcompiler.dll.
 *
 *     dxc.exe DLL
 *
 * Each line of input is `sign`, `disassemble`, or a profile to compile for, such as `cs_6_0`. It is
 * applied to the file `request`, the result goes to the file `answer`, and a line says `ok` or
 * `failed`. To sign a container is to validate it and then fill in its digest.
 *
 * The few declarations that this needs are here, because MinGW has none for DXC. */
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void *LoadLibraryA(const char *path);
void (*GetProcAddress(void *library, const char *name))(void);

typedef struct guid {
    uint32_t a;
    uint16_t b, c;
    uint8_t d[8];
} guid;

typedef int32_t status; /* Negative for a failure. */

/* The three methods that start every table. */
typedef struct unknown {
    void *query_interface, *add_reference;
    uint32_t (*release)(void *self);
} unknown;

typedef const struct {
    unknown base;
    void *(*pointer)(void *self);
    size_t (*size)(void *self);
} * blob;

typedef const struct {
    unknown base;
    status (*get_status)(void *self, status *out);
    status (*get_result)(void *self, blob **out);
    status (*get_errors)(void *self, blob **out);
} * result;

typedef const struct {
    unknown base;
    void *set_malloc, *blob_from_blob;
    status (*blob_from_file)(void *self, const wchar_t *path, uint32_t *code_page, blob **out);
} * library;

typedef const struct {
    unknown base;
    status (*compile)(void *self, blob *source, const wchar_t *name, const wchar_t *entry,
                      const wchar_t *profile, const wchar_t **flags, uint32_t flag_count,
                      void *defines, uint32_t define_count, void *includes, result **out);
    void *preprocess;
    status (*disassemble)(void *self, blob *container, blob **out);
} * compiler;

typedef const struct {
    unknown base;
    status (*validate)(void *self, blob *container, uint32_t flags, result **out);
} * validator;

/* Each has the class, and then the interface. */
static const guid library_ids[] = {
    {0x6245d6af, 0x66e0, 0x48fd, {0x80, 0xb4, 0x4d, 0x27, 0x17, 0x96, 0x74, 0x8c}},
    {0xe5204dc7, 0xd18c, 0x4c3c, {0xbd, 0xfb, 0x85, 0x16, 0x73, 0x98, 0x0f, 0xe7}},
};
static const guid compiler_ids[] = {
    {0x73e22d93, 0xe6ce, 0x47f3, {0xb5, 0xbf, 0xf0, 0x66, 0x4f, 0x39, 0xc1, 0xb0}},
    {0x8c210bf3, 0x011f, 0x4422, {0x8d, 0x70, 0x6f, 0x9a, 0xcb, 0x8d, 0xb6, 0x17}},
};
static const guid validator_ids[] = {
    {0x8ca3e215, 0xf728, 0x4cf3, {0x8c, 0xdd, 0x88, 0xaf, 0x91, 0x75, 0x87, 0xa1}},
    {0xa6e82bd2, 0x1fd7, 0x4826, {0x98, 0x11, 0x28, 0x57, 0xe7, 0x97, 0xf4, 0x9a}},
};

enum { EDIT_IN_PLACE = 1, LINE_SIZE = 32 };

static void require(bool holds, const char *what)
{
    if (!holds) {
        fprintf(stderr, "dxc.exe: cannot %s\n", what);
        exit(EXIT_FAILURE);
    }
}

static void *create(void *dll, const guid ids[2])
{
    typedef status creator(const guid *, const guid *, void **);
    creator *create_instance = (creator *)GetProcAddress(dll, "DxcCreateInstance");
    void *object = NULL;
    require(create_instance && create_instance(ids, ids + 1, &object) >= 0, "create an object");
    return object;
}

static void release(void *object)
{
    if (object)
        (*(const unknown **)object)->release(object);
}

static bool unpack(result *r, blob **answer)
{
    status outcome = -1;
    if (!r)
        return false;
    (*r)->get_status(r, &outcome);
    (outcome < 0 ? (*r)->get_errors : (*r)->get_result)(r, answer);
    release(r);
    return outcome >= 0;
}

static bool serve(compiler *c, validator *v, const char *line, blob *request, blob **answer)
{
    result *r = NULL;
    wchar_t profile[LINE_SIZE];
    const wchar_t *true_halves = L"-enable-16bit-types";
    if (strcmp(line, "disassemble") == 0)
        return (*c)->disassemble(c, request, answer) >= 0;
    mbstowcs(profile, line, LINE_SIZE);
    if (strcmp(line, "sign") == 0)
        (*v)->validate(v, request, EDIT_IN_PLACE, &r);
    else
        (*c)->compile(c, request, L"request", L"main", profile, &true_halves,
                      line[strlen(line) - 1] >= '2', NULL, 0, NULL, &r);
    return unpack(r, answer);
}

int main(int count, char **arguments)
{
    void *dll = count == 2 ? LoadLibraryA(arguments[1]) : NULL;
    require(dll, "load the library");
    library *files = create(dll, library_ids);
    compiler *c = create(dll, compiler_ids);
    validator *v = create(dll, validator_ids);
    for (char line[LINE_SIZE]; scanf("%31s", line) == 1; fflush(stdout)) {
        blob *request = NULL, *answer = NULL;
        require((*files)->blob_from_file(files, L"request", NULL, &request) >= 0, "read a request");
        const bool ok = serve(c, v, line, request, &answer);
        FILE *file = fopen("answer", "wb");
        require(file, "write an answer");
        if (answer)
            fwrite((*answer)->pointer(answer), 1, (*answer)->size(answer), file);
        fclose(file);
        release(answer);
        release(request);
        puts(ok ? "ok" : "failed");
    }
    return EXIT_SUCCESS;
}
