/* Output naming: chooses the form and the file name of an output. */
#include "output_forms.h"

#include "overwrite.h"
#include "paths.h"

#include <stdlib.h>
#include <string.h>

output_form form_of_output(const request *asked, const char *path)
{
    if (asked->form != FORM_BY_NAME)
        return asked->form;
    if (ends_with(path, ".birb"))
        return FORM_BINARY;
    const bool is_text =
        is_machine_level(asked) ? !ends_with(path, ".spv") : ends_with(path, ".bir");
    return is_text ? FORM_TEXT : FORM_SPIRV;
}

bool choose_form(const request *asked, content old_content, const char *input_path,
                 const char *output_path, output_form *form)
{
    static const char *const words[] = {
        [FORM_SPIRV] = "SPIR-V", [FORM_TEXT] = "text IR", [FORM_BINARY] = "binary IR",
        [FORM_C] = "a C array",  [FORM_WGSL] = "WGSL",    [FORM_DXIL] = "DXIL"};
    const output_form old = old_content == CONTENT_SPIRV       ? FORM_SPIRV
                            : old_content == CONTENT_BINARY_IR ? FORM_BINARY
                                                               : FORM_TEXT;
    *form = form_of_output(asked, output_path);
    if (*form == old || !would_replace(output_path, input_path))
        return true;
    if (asked->form != FORM_BY_NAME || (old == FORM_SPIRV && is_machine_level(asked)))
        return complain("%s: %s would replace the input, which is %s; choose another name",
                        output_path, words[*form], words[old]);
    *form = old;
    return true;
}

static bool is_input(const char *directory, const char *name, size_t kept, const char *suffix)
{
    char *other = format_text("%.*s%s", (int)kept, name, suffix);
    char *path = join_paths(directory, other);
    const bool exists = path_exists(path);
    free(other);
    free(path);
    return exists;
}

static char *rename_for_form(const request *asked, const char *directory, const char *name)
{
    static const char *const suffixes[] = {".spv", ".bir", ".birb"};
    const char *wanted = suffixes[asked->form == FORM_BINARY ? 2 : 1];
    if (asked->form == FORM_C)
        return format_text("%s.h", name);
    if (is_translation(asked->form))
        wanted = asked->form == FORM_WGSL ? ".wgsl" : ".dxil";
    else if (!is_machine_level(asked) || asked->form == FORM_SPIRV || ends_with(name, wanted))
        return copy_text(name);
    size_t kept = strlen(name);
    for (size_t i = 0; i < 3; i++)
        kept -= ends_with(name, suffixes[i]) ? strlen(suffixes[i]) : 0;
    for (size_t i = 0; directory && i < 3; i++)
        if (!ends_with(name, suffixes[i]) && is_input(directory, name, kept, suffixes[i]))
            kept = strlen(name);
    return format_text("%.*s%s", (int)kept, name, wanted);
}

char *name_output(const request *asked, const char *directory, const char *name)
{
    char *renamed = rename_for_form(asked, directory, name);
    char *path = join_paths(asked->output, renamed);
    free(renamed);
    return path;
}

char *tag_name(const char *file, const char *tag)
{
    const size_t stem = stem_length(file);
    char *name = format_text("%.*s.%s%s", (int)stem, file, tag, file + stem);
    /* A tag may come from the module, and must not lead out of the directory. */
    for (char *c = name + stem; c <= name + stem + strlen(tag); c++)
        if (strchr("/\\:*?\"<>|", *c) || (unsigned char)*c < ' ')
            *c = '_';
    return name;
}

char *tag_path(const char *path, const char *tag)
{
    const char *file = base_name(path);
    char *name = tag_name(file, tag);
    char *tagged = format_text("%.*s%s", (int)(file - path), path, name);
    free(name);
    return tagged;
}

bool check_ids_apply(const request *asked, output_form form, const char *name)
{
    return !asked->values[FLAG_CANONICAL_IDS] || holds_spirv(form) ||
           complain("%s: --canonicalize-ids numbers the ids of SPIR-V, but the output is IR", name);
}
