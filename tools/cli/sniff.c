/* File type detection. Tells modules from other files, and recognises the files that are given in
 * mistake for one. */
#include "sniff.h"

#include "formats/binary/binary.h"

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

/* How far to look for a byte that no text has. */
enum { BINARY_WINDOW = 1024 };

typedef struct span {
    const char *begin;
    const char *end;
} span;

typedef struct lines {
    span rest;
    span current; /* Without its indentation and its comment. */
    size_t number;
} lines;

static const char assembly[] =
    "this is SPIR-V assembly, not a module; assemble it first, as in 'spirv-as FILE -o FILE.spv'";
static const char glsl[] = "this is GLSL source, not a module; compile it first, as in "
                           "'glslangValidator -V FILE -o FILE.spv'";
static const char hlsl[] = "this is HLSL or Slang source, not a module; compile it first, with "
                           "'dxc -spirv' or 'slangc -target spirv'";
static const char wgsl[] =
    "this is WGSL source, not a module; compile it first, as in 'naga FILE FILE.spv'";
static const char c_array[] = "this is SPIR-V spelt out in hexadecimal; give the binary file";
static const char large_file[] = "this is a Git LFS pointer; fetch the module with 'git lfs pull'";
static const char source[] = "this looks like GLSL or HLSL source, not a module; compile it to "
                             "SPIR-V first, with glslangValidator or dxc";

/* The first row that any line matches gives the answer, so the surest signs come first. */
static const struct {
    const char *text;
    bool anywhere; /* Or only at the start of a line. */
    const char *explanation;
} signs[] = {
    {"#version", false, glsl},
    {"OpCapability", false, assembly},
    {"OpMemoryModel", false, assembly},
    {"0x07230203,", true, c_array},
    {"version https://git-lfs", false, large_file},
    {": SV_", true, hlsl},
    {"[numthreads", false, hlsl},
    {"[shader(", false, hlsl},
    {"cbuffer ", false, hlsl},
    {"@workgroup_size(", true, wgsl},
    {"@location(", true, wgsl},
    {"@builtin(", true, wgsl},
    {"layout(", false, glsl},
    {"layout (", false, glsl},
    {" main(", true, source},
    {"#include", false, source},
    {"#define", false, source},
};

static bool starts_with(span text, const char *prefix)
{
    size_t length = strlen(prefix);
    return (size_t)(text.end - text.begin) >= length && memcmp(text.begin, prefix, length) == 0;
}

static bool contains(span text, const char *part)
{
    for (; text.begin < text.end; text.begin++)
        if (starts_with(text, part))
            return true;
    return false;
}

static span without_indentation(span text)
{
    while (text.begin < text.end && *text.begin && strchr(" \t\r", *text.begin))
        text.begin++;
    return text;
}

static lines lines_of(span text)
{
    if (starts_with(text, "\xef\xbb\xbf"))
        text.begin += 3;
    return (lines){.rest = text};
}

/* Moves to the next line that holds more than space and a comment. */
static bool next_line(lines *text)
{
    while (text->rest.begin < text->rest.end) {
        const char *begin = text->rest.begin;
        const char *newline = memchr(begin, '\n', (size_t)(text->rest.end - begin));
        const char *end = newline ? newline : text->rest.end;
        const char *comment = memchr(begin, ';', (size_t)(end - begin));
        text->rest.begin = newline ? newline + 1 : end;
        text->current = without_indentation((span){begin, comment ? comment : end});
        text->number++;
        if (text->current.begin < text->current.end)
            return true;
    }
    return false;
}

static bool is_version_line(span line)
{
    if (!starts_with(line, "burin ") && !starts_with(line, "burin\t"))
        return false;
    span version = without_indentation((span){line.begin + strlen("burin"), line.end});
    span rest = version;
    while (rest.begin < rest.end && *rest.begin >= '0' && *rest.begin <= '9')
        rest.begin++;
    return rest.begin > version.begin && without_indentation(rest).begin == line.end;
}

static bool is_binary(const char *bytes, size_t size)
{
    for (size_t i = 0; i < size && i < BINARY_WINDOW; i++)
        if ((unsigned char)bytes[i] < '\t')
            return true;
    return false;
}

content sniff(const char *bytes, size_t size)
{
    span file = {bytes, bytes + size};
    if (starts_with(file, "\x03\x02\x23\x07") || starts_with(file, "\x07\x23\x02\x03"))
        return CONTENT_SPIRV;
    if (burin_looks_binary(bytes, size))
        return CONTENT_BINARY_IR;
    lines text = lines_of(file);
    bool has_line = next_line(&text);
    if (has_line && is_version_line(text.current))
        return CONTENT_TEXT_IR;
    if (is_binary(bytes, size))
        return CONTENT_BINARY;
    return has_line ? CONTENT_OTHER_TEXT : CONTENT_BLANK;
}

static bool is_utf16(span file)
{
    if (starts_with(file, "\xff\xfe") || starts_with(file, "\xfe\xff"))
        return true;
    if (file.end - file.begin < 8)
        return false;
    /* Without a byte-order mark, ASCII alternates with zeros. */
    const char *zeros = file.begin + (file.begin[0] != 0);
    const char *letters = file.begin + (file.begin[0] == 0);
    for (int i = 0; i < 8; i += 2)
        if (zeros[i] != 0 || (unsigned char)letters[i] < '\t')
            return false;
    return true;
}

static const char *explain_binary(span file, char *buffer, size_t buffer_size)
{
    if (is_utf16(file))
        return "line 1: this is UTF-16 text; save text IR as UTF-8, and write a module with -o, "
               "not with PowerShell's '>'";
    if (starts_with(file, "DXBC"))
        return "word 0: this is a DirectX shader, not SPIR-V; compile it with 'dxc -spirv'";
    if (file.end - file.begin < 4)
        return "word 0: the file ends inside the place of SPIR-V's magic number";
    unsigned long word = 0;
    for (int i = 3; i >= 0; i--)
        word = word << 8 | (unsigned char)file.begin[i];
    snprintf(buffer, buffer_size,
             "word 0: neither SPIR-V nor text IR: 0x%08lx is not the magic number, 0x07230203",
             word);
    return buffer;
}

static const char *explain_text(span file, char *buffer, size_t buffer_size)
{
    for (size_t i = 0; i < sizeof signs / sizeof *signs; i++)
        for (lines text = lines_of(file); next_line(&text);)
            if ((signs[i].anywhere ? contains : starts_with)(text.current, signs[i].text)) {
                snprintf(buffer, buffer_size, "line %zu: %s", text.number, signs[i].explanation);
                return buffer;
            }
    return NULL;
}

const char *explain_mistake(const char *bytes, size_t size, char *buffer, size_t buffer_size)
{
    span file = {bytes, bytes + size};
    switch (sniff(bytes, size)) {
    case CONTENT_BLANK:
        return size == 0 ? "word 0: the file is empty; did the step that writes it fail?"
                         : "line 1: the file holds nothing but space and comments";
    case CONTENT_BINARY:
        return explain_binary(file, buffer, buffer_size);
    case CONTENT_OTHER_TEXT:
        return explain_text(file, buffer, buffer_size);
    default:
        return NULL;
    }
}
