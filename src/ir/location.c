/* Formats source locations for messages. */
#include "ir/location.h"

#include "ir/ir.h"

#include <inttypes.h>
#include <stdio.h>

enum { DEBUG_SOURCE_FILE = 2, DEBUG_LINE_SOURCE = 2, DEBUG_LINE_START = 3 };

static const char *string_of(const burin_module *m, burin_ref ref)
{
    if (burin_op_of(m, ref) == BURIN_OP_DEBUG && burin_arg_count(m, ref) > DEBUG_SOURCE_FILE &&
        burin_is_ref(burin_arg(m, ref, DEBUG_SOURCE_FILE)))
        ref = burin_arg(m, ref, DEBUG_SOURCE_FILE);
    return burin_op_of(m, ref) == BURIN_OP_STRING ? burin_text_of(m, burin_arg(m, ref, 0)) : "?";
}

void burin_format_location(const burin_module *m, burin_ref ref, char *text, size_t size)
{
    burin_ref location = burin_at(m, ref)->location;
    burin_ref line = location ? burin_arg(m, location, BURIN_LOCATION_LINE) : 0;
    burin_ref debug = location ? burin_arg(m, location, BURIN_LOCATION_DEBUG_LINE) : 0;
    uint32_t number = 0;
    *text = '\0';
    if (line)
        snprintf(text, size, "%.60s:%" PRIu32 ": ", string_of(m, burin_arg(m, line, 0)),
                 burin_literal_arg(m, line, 1));
    else if (debug && burin_arg_count(m, debug) > DEBUG_LINE_START &&
             burin_known_index(m, burin_arg(m, debug, DEBUG_LINE_START), &number))
        snprintf(text, size, "%.60s:%" PRIu32 ": ",
                 string_of(m, burin_arg(m, debug, DEBUG_LINE_SOURCE)), number);
}
