/* Reads files, pipes and standard input. Shaders often sit beside textures and models, so the first
 * bytes decide whether the rest is worth reading. */
#include "input.h"

#include "ir/admit.h"
#include "paths.h"

#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { FIRST_READ = 64 * 1024 };

bool may_be_module(content found, bool named)
{
    return found == CONTENT_SPIRV || found == CONTENT_BINARY_IR || found == CONTENT_TEXT_IR ||
           (named && found == CONTENT_OTHER_TEXT);
}

/* Reads until the buffer holds `limit` bytes or the file ends. */
static int fill(input *file, int descriptor, size_t limit)
{
    if (limit > file->capacity) {
        void *bytes = realloc(file->bytes, limit);
        if (!bytes)
            return ENOMEM;
        file->bytes = bytes;
        file->capacity = limit;
    }
    while (file->size < limit) {
        ssize_t got = read(descriptor, (char *)file->bytes + file->size, limit - file->size);
        if (got == 0)
            break;
        if (got > 0)
            file->size += (size_t)got;
        else if (errno != EINTR)
            return errno;
    }
    return 0;
}

static bool is_too_large(int descriptor)
{
    struct stat facts;
    return fstat(descriptor, &facts) == 0 && facts.st_size > BURIN_LARGEST_MODULE;
}

static int read_descriptor(input *file, int descriptor, bool named)
{
    file->size = 0;
    for (size_t limit = FIRST_READ;;
         limit = limit < BURIN_LARGEST_MODULE / 2 ? limit * 2 : BURIN_LARGEST_MODULE + 1) {
        int error = fill(file, descriptor, limit);
        if (error)
            return error;
        file->content = sniff(file->bytes, file->size);
        bool wants_more = file->content == CONTENT_BLANK || may_be_module(file->content, named);
        if (file->size < limit || !wants_more)
            return 0;
        if (file->size > BURIN_LARGEST_MODULE || is_too_large(descriptor))
            return EFBIG;
    }
}

int read_input(input *file, const char *path, bool named)
{
    if (is_standard_stream(path))
        return read_descriptor(file, STDIN_FILENO, named);
    int descriptor = open(path, O_RDONLY);
    if (descriptor < 0)
        return errno;
    int error = read_descriptor(file, descriptor, named);
    close(descriptor);
    return error;
}
