#include "shader.h"

#include "pipeline/pipeline.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_TEXT = 4096 };

unsigned width_of(const char *type)
{
    return *type == 'b' ? 1 : (unsigned)strtoul(type + 1, NULL, 10);
}

burin_format format_of(const char *type)
{
    const unsigned width = width_of(type);
    return width == 16 ? BURIN_FLOAT16 : width == 32 ? BURIN_FLOAT32 : BURIN_FLOAT64;
}

__attribute__((format(printf, 2, 3))) static void add(char *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text + strlen(text), LONGEST_TEXT - strlen(text), format, arguments);
    va_end(arguments);
}

/* Operands and results have 64 bits in their buffers. */
static void write_shader(char *text, const char *type, const char *code, const char *result)
{
    const char *last = strrchr(code, '\n');
    const int before = last ? (int)(last + 1 - code) : 0;
    const unsigned width = width_of(type);
    add(text,
        "entry_point GLCompute, @main, \"main\", @id\nexecution_mode @main, LocalSize(%d, 1, 1)\n"
        "$P = struct { %s, %s }\n$E = struct { %s, u32 }\n"
        "$Row = array<u64, 4> [ArrayStride(8)]\n$Rows = runtime_array<$Row> [ArrayStride(32)]\n"
        "$List = runtime_array<u64> [ArrayStride(8)]\n$In = struct [Block] { $Rows [Offset(0)] }\n"
        "$Out = struct [Block] { $List [Offset(0)] }\n"
        "@in: ptr<StorageBuffer, $In> = var [DescriptorSet(0), Binding(0)]\n"
        "@out: ptr<StorageBuffer, $Out> = var [DescriptorSet(0), Binding(1)]\n"
        "@id: ptr<Input, u32> = var [BuiltIn(LocalInvocationIndex)]\n"
        "func @main() {\n%%i = load @id\n",
        BATCH, type, type, type);
    for (int i = 0, c = 'a'; i < MAX_OPERANDS; i++, c++)
        add(text,
            "%%%c1 = deref @in, 0, %%i, %d\n%%%c2 = load %%%c1\n%%%c3: u%u = %s %%%c2\n%%%c: %s = "
            "%s %%%c3\n",
            c, i, c, c, c, width, width < 64 ? "u2u" : "copy", c, c, type,
            *type == 'f' ? "bitcast" : "copy", c);
    add(text, "%.*s%%r: %s = %s\n", before, code, result, code + before);
    if (*result == 'b')
        add(text, "%%r2: u64 = select %%r, 1, 0\n");
    else
        add(text, "%%r1: u%u = %s %%r\n%%r2: u64 = %s %%r1\n", width_of(result),
            *result == 'f' ? "bitcast" : "copy", width_of(result) < 64 ? "u2u" : "copy");
    add(text, "%%r3 = deref @out, 0, %%i\nstore %%r3, %%r2\n}\n");
}

bool lower_and_load(const char *type, const char *code, const char *result, const char *passes)
{
    char text[LONGEST_TEXT] = "";
    write_shader(text, type, code, result);
    burin_context *context = burin_context_create(NULL);
    burin_options *options = burin_options_create(NULL);
    burin_target *target = NULL;
    burin_target_create(NULL, "portable", &target);
    burin_target_set(target, "integer_division", "off");
    burin_options_set_target(options, passes ? NULL : target);
    burin_options_set_passes(options, passes);
    burin_options_set(options, BURIN_OPTION_EXACT_FLOATS, true);
    const uint32_t *words = NULL;
    size_t count = 0;
    const bool is_lowered = burin_load_text(context, text, strlen(text)) == BURIN_OK &&
                            burin_transform(context, options, NULL) == BURIN_OK &&
                            burin_store_spirv(context, &words, &count) == BURIN_OK;
    if (is_lowered)
        load_shader(words, count);
    else
        printf("%s: %s\n", code, burin_context_message(context));
    burin_target_destroy(target);
    burin_options_destroy(options);
    burin_context_destroy(context);
    return is_lowered;
}
