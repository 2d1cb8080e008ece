/* Specialisation constants on the command line: hands the values of --set to the library, and
 * finds which modules have them. */
#include "constants.h"

#include "input.h"
#include "passes/opt/specialize.h"
#include "pipeline/context.h"
#include "text.h"

#include <stdlib.h>
#include <string.h>

void set_constant(burin_options *options, const char *key, const char *value)
{
    or_exit(burin_options_set_constant_text(options, key, value) == BURIN_OK ? options : NULL);
}

/* `setting` is KEY=VALUE, as the argument parser has checked. */
static burin_options *with_setting(burin_options *options, const char *setting)
{
    const char *equals = strrchr(setting, '=');
    char *key = copy_prefix(setting, (size_t)(equals - setting));
    set_constant(options, key, equals + 1);
    free(key);
    return options;
}

static bool has_constant(const burin_module *m, const char *setting)
{
    burin_options *parsed = with_setting(or_exit(burin_options_create(NULL)), setting);
    const bool is_found = burin_has_constant(m, parsed->settings);
    burin_options_destroy(parsed);
    return is_found;
}

void set_constants(burin_options *options, const request *asked, const burin_module *only_of)
{
    burin_options_clear_constants(options);
    for_arguments(given, asked, FLAG_SET)
        if (!only_of || has_constant(only_of, given->value))
            with_setting(options, given->value);
}

bool complain_of_constant(const char *setting)
{
    return complain("--set %s: no module has the specialisation constant '%.*s'", setting,
                    (int)(strrchr(setting, '=') - setting), setting);
}

bool check_constants_exist(const request *asked, const char *const *paths, size_t count)
{
    size_t missing_count = 0;
    const char **missing = NULL;
    for_arguments(given, asked, FLAG_SET) {
        missing = with_room(missing, missing_count, sizeof *missing);
        missing[missing_count++] = given->value;
    }
    input file = {0};
    burin_context *context = or_exit(burin_context_create(NULL));
    for (size_t i = 0; i < count && missing_count; i++) {
        if (read_input(&file, paths[i], true) != 0 || !load_input(context, &file))
            continue;
        size_t kept = 0;
        for (size_t k = 0; k < missing_count; k++)
            if (!has_constant(burin_module_of(context), missing[k]))
                missing[kept++] = missing[k];
        missing_count = kept;
    }
    for (size_t k = 0; k < missing_count; k++)
        complain_of_constant(missing[k]);
    burin_context_destroy(context);
    free(file.bytes);
    free(missing);
    return missing_count == 0;
}

bool resolve_constant(burin_context *context, const char *setting, burin_specialization *resolved)
{
    burin_options *parsed = with_setting(or_exit(burin_options_create(NULL)), setting);
    const bool is_resolved = burin_has_constant(burin_module_of(context), parsed->settings) &&
                             burin_resolve_setting(burin_pass_context_of(context), parsed->settings,
                                                   &resolved->id, &resolved->bits);
    burin_options_destroy(parsed);
    return is_resolved;
}
