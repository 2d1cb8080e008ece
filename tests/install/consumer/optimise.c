/* Optimises each module that is named, and writes the results to standard output. */
#include <burin/burin.h>

#include <stdio.h>

enum { MAX_WORDS = 1 << 18 };

static bool optimise(burin_context *context, const char *path)
{
    static uint32_t words[MAX_WORDS];
    FILE *file = fopen(path, "rb");
    if (!file)
        return false;
    size_t count = fread(words, sizeof *words, MAX_WORDS, file);
    fclose(file);
    const uint32_t *out = NULL;
    return burin_optimize(context, NULL, words, count, &out, &count) == BURIN_OK &&
           fwrite(out, sizeof *out, count, stdout) == count;
}

int main(int count, char **arguments)
{
    burin_context *context = burin_context_create(NULL);
    int next = 1;
    while (next < count && optimise(context, arguments[next]))
        next++;
    if (next < count)
        fprintf(stderr, "%s: %s\n", arguments[next], burin_context_message(context));
    burin_context_destroy(context);
    return next < count;
}
