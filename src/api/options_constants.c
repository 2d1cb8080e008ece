/* The public calls that give values to specialisation constants. */
#include "api/options.h"

#include <string.h>

enum { MIN_SETTINGS = 8 };

static bool have_same_key(const burin_setting *a, const burin_setting *b)
{
    return a->name && b->name ? strcmp(a->name, b->name) == 0
                              : !a->name && !b->name && a->id == b->id;
}

static bool make_room(burin_options *options)
{
    if (options->setting_count < options->setting_capacity)
        return true;
    size_t capacity = 2 * options->setting_capacity + MIN_SETTINGS;
    burin_setting *larger =
        options->allocator.allocate(options->allocator.user, capacity * sizeof *larger);
    if (!larger)
        return false;
    if (options->settings)
        memcpy(larger, options->settings, options->setting_count * sizeof *larger);
    burin_release_from_options(options, options->settings);
    options->settings = larger;
    options->setting_capacity = capacity;
    return true;
}

/* The options then own its texts. The newest goes last, where it wins over one by another key. */
static burin_status add_setting(burin_options *options, burin_setting setting, bool is_whole)
{
    if (!is_whole || !make_room(options)) {
        burin_release_setting(options, &setting);
        return BURIN_ERROR_OUT_OF_MEMORY;
    }
    size_t kept = 0;
    for (size_t i = 0; i < options->setting_count; i++) {
        if (have_same_key(&options->settings[i], &setting))
            burin_release_setting(options, &options->settings[i]);
        else
            options->settings[kept++] = options->settings[i];
    }
    options->settings[kept] = setting;
    options->setting_count = kept + 1;
    options->steps = &burin_steps_for_options;
    return BURIN_OK;
}

burin_status burin_options_set_constant(burin_options *options, uint32_t id, const void *data,
                                        size_t size)
{
    burin_setting setting = {.id = id, .size = size};
    if (!options || !data || !size || size > sizeof setting.bits)
        return BURIN_ERROR_INVALID_ARGUMENT;
    memcpy(&setting.bits, data, size);
    return add_setting(options, setting, true);
}

static char *copy_trimmed(const burin_options *options, const char *text)
{
    static const char blanks[] = " \t\r\n";
    text += strspn(text, blanks);
    size_t length = strlen(text);
    while (length && strchr(blanks, text[length - 1]))
        length--;
    return burin_copy_for_options(options, text, length);
}

static bool read_id(const char *text, uint32_t *id)
{
    uint64_t value = 0;
    const char *digit = text;
    for (; *digit >= '0' && *digit <= '9' && value <= UINT32_MAX; digit++)
        value = 10 * value + (uint64_t)(*digit - '0');
    *id = (uint32_t)value;
    return digit != text && !*digit && value <= UINT32_MAX;
}

burin_status burin_options_set_constant_text(burin_options *options, const char *id_or_name,
                                             const char *value)
{
    if (!options || !id_or_name || !value)
        return BURIN_ERROR_INVALID_ARGUMENT;
    burin_setting setting = {.name = copy_trimmed(options, id_or_name),
                             .text = copy_trimmed(options, value)};
    const bool is_whole = setting.name && setting.text;
    if (is_whole && read_id(setting.name, &setting.id)) {
        burin_release_from_options(options, setting.name);
        setting.name = NULL;
    }
    return add_setting(options, setting, is_whole);
}
