/* Entry point selection: parses FILE:ENTRY, and finds that entry point in the module. */
#include "source_name.h"

#include "ir/ir.h"
#include "output_forms.h"
#include "paths.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

source_name parse_source_name(const char *given)
{
    char *path = copy_text(given);
    char *colon = strchr(path + platform_root_length(path), ':');
    if (!colon || path_exists(path))
        return (source_name){path, NULL};
    for (; colon; colon = strchr(colon + 1, ':')) {
        *colon = '\0';
        if (path_exists(path))
            return (source_name){path, colon + 1};
        *colon = ':';
    }
    return (source_name){path, NULL};
}

char *name_after(const source_name *source)
{
    const char *file = base_name(source->path);
    return source->entry ? tag_name(file, source->entry) : copy_text(file);
}

burin_ref pick_entry(const burin_module *m, const char *entry, const char *name)
{
    burin_ref found = 0;
    size_t matches = 0;
    byte_buffer all = {0};
    burin_for_declarations(ref, m) {
        if (burin_op_of(m, ref) != BURIN_OP_ENTRY_POINT)
            continue;
        const char *own = burin_text_of(m, burin_arg(m, ref, BURIN_ENTRY_NAME));
        append_text(&all, all.size ? ", " : "");
        append_text(&all, own);
        if (!entry || equal(entry, own)) {
            found = ref;
            matches++;
        }
    }
    if (!matches)
        complain("%s: there is no such entry point; the module has %s", name,
                 all.size ? all.bytes : "none");
    else if (matches > 1 && entry)
        complain("%s: has several entry points of that name, which 'burin link' can part", name);
    else if (matches > 1)
        complain("%s: has several entry points; choose one with FILE:ENTRY from %s", name,
                 all.bytes);
    free(all.bytes);
    return matches == 1 ? found : 0;
}

burin_ref entry_at(const burin_module *m, size_t index)
{
    burin_for_entry_points(entry, m)
        if (!index--)
            return entry;
    return 0;
}

/* Some file systems ignore case, and tag_name() makes several characters one. */
static bool is_taken(char *const *tags, const char *tag)
{
    char *wanted = tag_name("", tag);
    bool is_found = false;
    for (; *tags && !is_found; tags++) {
        char *other = tag_name("", *tags);
        size_t i = 0;
        while (other[i] && tolower((unsigned char)other[i]) == tolower((unsigned char)wanted[i]))
            i++;
        is_found = !other[i] && !wanted[i];
        free(other);
    }
    free(wanted);
    return is_found;
}

char **tag_entries(const burin_module *m)
{
    size_t count = 0;
    burin_for_entry_points(entry, m)
        count++;
    char **tags = or_exit(calloc(count + 1, sizeof *tags));
    count = 0;
    burin_for_entry_points(entry, m) {
        const char *name = burin_text_of(m, burin_arg(m, entry, BURIN_ENTRY_NAME));
        char *tag = copy_text(name);
        for (size_t number = count + 1; is_taken(tags, tag); number++) {
            free(tag);
            tag = format_text("%s.%zu", name, number);
        }
        tags[count++] = tag;
    }
    return tags;
}
