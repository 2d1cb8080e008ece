/* Chooses the form and the name of an output. A `char *` result is the caller's to free. */
#ifndef BURIN_CLI_OUTPUT_FORMS_H
#define BURIN_CLI_OUTPUT_FORMS_H

#include "arguments.h"
#include "input.h"

/* Does this form hold SPIR-V? */
static inline bool holds_spirv(output_form form)
{
    return form == FORM_SPIRV || form == FORM_C;
}

/* What --emit asks for, or else what the output's name says. */
output_form form_of_output(const request *asked, const char *path);

/* The same, but a module that is replaced keeps its form, `old_content`; if it cannot, this
 * complains and returns false. */
bool choose_form(const request *asked, content old_content, const char *input_path,
                 const char *output_path, output_form *form);

/* The path in the output directory for an input's name. With --emit=c, a.spv gives a.spv.h, and as
 * WGSL a.wgsl. At machine level it gives a.bir, or a.spv.bir if `directory`, which may be NULL, has
 * an a.bir too.
 */
char *name_output(const request *asked, const char *directory, const char *name);

/* Puts a tag, such as an entry point's name, before a file name's extension: a.spv becomes
 * a.TAG.spv. Characters that a file name cannot hold become underscores. */
char *tag_name(const char *file, const char *tag);

/* The same for a path, whose directories stay as they are. */
char *tag_path(const char *path, const char *tag);

/* Complains of the module `name`, and returns false, if --canonicalize-ids cannot apply to the
 * form. */
bool check_ids_apply(const request *asked, output_form form, const char *name);

#endif
