/* Entry point selection: parses FILE:ENTRY, and finds that entry point in the module. */
#include "source_name.h"

#include "ir/ir.h"
#include "output_forms.h"
#include "paths.h"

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
