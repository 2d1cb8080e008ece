/* Writes SPIR-V as a C array. Nothing from the module but its words reaches the text, and nothing
 * from a file name but letters and digits. */
#include "c_array.h"

#include "paths.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { WORDS_PER_LINE = 8 };

bool is_c_identifier(const char *name)
{
    const char *end = name;
    while (isalnum((unsigned char)*end) || *end == '_')
        end++;
    return end != name && !*end && !isdigit((unsigned char)*name);
}

/* Folders below the output directory count, so that sky/a.spv and sea/a.spv get different names. */
static const char *naming_path(const request *asked, const char *input_path,
                               const char *output_path)
{
    if (is_standard_stream(output_path))
        return base_name(input_path);
    const bool is_inside =
        starts_with(output_path, asked->output) && !equal(output_path, asked->output);
    return is_inside ? output_path + strlen(asked->output) : base_name(output_path);
}

/* blur.comp.h and blur.comp.spv.h both give blur_comp_spv. The suffix keeps it from being a
 * keyword. */
static char *name_array(const char *path)
{
    static const char *const extensions[] = {".h", ".hpp", ".c", ".cpp", ".inc", ".inl"};
    char *stem = copy_text(path);
    for (size_t i = 0; i < sizeof extensions / sizeof *extensions; i++)
        if (ends_with(path, extensions[i]))
            stem[strlen(path) - strlen(extensions[i])] = '\0';
    byte_buffer name = {0};
    for (const char *c = stem; *c; c++) {
        char spelled[sizeof "xff"] = {*c};
        if ((unsigned char)*c >= 0x80)
            snprintf(spelled, sizeof spelled, "x%02x", (unsigned char)*c);
        else if (!isalnum((unsigned char)*c))
            spelled[0] = name.size ? '_' : '\0';
        else if (!name.size && isdigit((unsigned char)*c))
            append_text(&name, "shader_");
        append_text(&name, spelled);
    }
    free(stem);
    append_text(&name, name.size ? "" : "shader");
    append_text(&name, ends_with(name.bytes, "_spv") ? "" : "_spv");
    return name.bytes;
}

/* By hand, since snprintf() would take longer than optimising the module. */
static void append_word(byte_buffer *text, uint32_t word)
{
    char item[] = " 0x00000000,";
    for (char *digit = item + strlen(" 0x0000000"); word; word >>= 4)
        *digit-- = "0123456789abcdef"[word & 15];
    append_bytes(text, item, sizeof item - 1);
}

output spell_as_c(const request *asked, output spirv, const char *input_path,
                  const char *output_path)
{
    const char *given = asked->values[FLAG_ARRAY_NAME];
    char *name = given ? copy_text(given) : name_array(naming_path(asked, input_path, output_path));
    byte_buffer text = {0};
    append_text(&text, "/* SPIR-V, written by burin. */\n#include <stdint.h>\n\n");
    append_text(&text, "static const uint32_t ");
    append_text(&text, name);
    append_text(&text, "[] = {");
    free(name);
    const uint32_t *words = spirv.bytes;
    for (size_t i = 0; i < spirv.size / sizeof *words; i++) {
        if (i % WORDS_PER_LINE == 0)
            append_text(&text, "\n   ");
        append_word(&text, words[i]);
    }
    append_text(&text, "\n};\n");
    return (output){text.bytes, text.size, true};
}
