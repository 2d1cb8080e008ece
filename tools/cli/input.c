/* Input: reads files, pipes and standard input. Shaders often sit beside textures and models, so
 * the first bytes decide whether the rest is worth reading. */
#include "input.h"

#include "ir/admit.h"
#include "paths.h"
#include "pipeline/pipeline.h"

#include <errno.h>
#include <stdint.h>
#include <stdlib.h>

enum { FIRST_READ = 64 * 1024 };

bool may_be_module(content found, bool named)
{
    return found == CONTENT_SPIRV || found == CONTENT_BINARY_IR || found == CONTENT_TEXT_IR ||
           (named && found == CONTENT_OTHER_TEXT);
}

/* Reads until the buffer holds `limit` bytes or the file ends. */
static int fill(input *file, FILE *stream, size_t limit)
{
    if (limit > file->capacity) {
        void *bytes = realloc(file->bytes, limit);
        if (!bytes)
            return ENOMEM;
        file->bytes = bytes;
        file->capacity = limit;
    }
    file->size += fread((char *)file->bytes + file->size, 1, limit - file->size, stream);
    return ferror(stream) ? errno : 0;
}

static bool is_too_large(FILE *stream)
{
    file_status status;
    return platform_stream_status(stream, &status) == 0 && status.size > BURIN_MAX_MODULE_BYTES;
}

static int read_stream(input *file, FILE *stream, bool named)
{
    file->size = 0;
    for (size_t limit = FIRST_READ;;
         limit = limit < BURIN_MAX_MODULE_BYTES / 2 ? limit * 2 : BURIN_MAX_MODULE_BYTES + 1) {
        int error = fill(file, stream, limit);
        if (error)
            return error;
        file->content = sniff(file->bytes, file->size);
        bool wants_more = file->content == CONTENT_BLANK || may_be_module(file->content, named);
        if (file->size < limit || !wants_more)
            return 0;
        if (file->size > BURIN_MAX_MODULE_BYTES || is_too_large(stream))
            return EFBIG;
    }
}

int read_input(input *file, const char *path, bool named)
{
    if (is_standard_stream(path))
        return read_stream(file, stdin, named);
    FILE *stream = platform_open_input(path);
    if (!stream)
        return errno;
    setvbuf(stream, NULL, _IONBF, 0);
    const int error = read_stream(file, stream, named);
    fclose(stream);
    return error;
}

int read_whole_file(const char *path, size_t limit, byte_buffer *buffer)
{
    FILE *stream = platform_open_input(path);
    if (!stream)
        return errno;
    int error = 0;
    do {
        char chunk[4096];
        const size_t size = fread(chunk, 1, sizeof chunk, stream);
        error = ferror(stream) ? errno : 0;
        append_bytes(buffer, chunk, size);
    } while (!error && !feof(stream) && buffer->size <= limit);
    fclose(stream);
    return buffer->size > limit ? EFBIG : error;
}

bool is_other_file(const char *path)
{
    input file = {0};
    const bool is_other =
        read_input(&file, path, false) == 0 && !may_be_module(file.content, false);
    free(file.bytes);
    return is_other;
}

bool load_input(burin_context *context, const input *file)
{
    if (file->content == CONTENT_SPIRV)
        return file->size % sizeof(uint32_t) == 0 &&
               burin_load_spirv(context, file->bytes, file->size / sizeof(uint32_t)) == BURIN_OK;
    if (file->content == CONTENT_BINARY_IR)
        return burin_load_binary(context, file->bytes, file->size) == BURIN_OK;
    return may_be_module(file->content, true) &&
           burin_load_text(context, file->bytes, file->size) == BURIN_OK;
}
