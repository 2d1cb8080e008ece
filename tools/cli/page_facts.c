/* The data of `burin report` besides the IR: source text, source locations and rule counts. */
#include "page_facts.h"

#include "ir/debug_info.h"
#include "ir/ir.h"
#include "json.h"
#include "passes/opt/algebra/rules.h"
#include "report.h"
#include "text.h"

#include <stdlib.h>
#include <string.h>

/* Operands of `source`, and of a DebugSource. A DebugSourceContinued has its text first. */
enum { SOURCE_FILE = 2, SOURCE_TEXT };
enum { DEBUG_SOURCE = 35, DEBUG_SOURCE_CONTINUED = 102, MAX_CALLS = 32 };

/* Of a text or a string; "" for anything else. */
static const char *text_in(const burin_module *m, burin_ref ref)
{
    if (burin_op_of(m, ref) == BURIN_OP_STRING)
        ref = burin_arg(m, ref, 0);
    return burin_op_of(m, ref) == BURIN_OP_TEXT ? burin_text_of(m, ref) : "";
}

/* By the line, so that one stray byte spoils no more than its own. */
static json_t *json_of_lines(char *text)
{
    json_t *lines = json_array();
    while (text && *text) {
        char *line = cut_line(&text);
        const size_t length = strlen(line);
        if (length && line[length - 1] == '\r')
            line[length - 1] = '\0';
        json_append(lines, json_text(line));
    }
    return lines;
}

static bool starts_source(const burin_module *m, burin_ref ref)
{
    return burin_op_of(m, ref) == BURIN_OP_SOURCE || burin_is_debug(m, ref, DEBUG_SOURCE);
}

static json_t *json_of_source(const burin_module *m, burin_ref source)
{
    byte_buffer whole = {0};
    append_text(&whole, text_in(m, burin_debug_arg(m, source, SOURCE_TEXT)));
    for (burin_ref ref = burin_next(m, source); ref != BURIN_DECLARATIONS && !starts_source(m, ref);
         ref = burin_next(m, ref)) {
        if (burin_op_of(m, ref) == BURIN_OP_SOURCE_CONTINUED)
            append_text(&whole, text_in(m, burin_arg(m, ref, 0)));
        else if (burin_is_debug(m, ref, DEBUG_SOURCE_CONTINUED))
            append_text(&whole, text_in(m, burin_debug_arg(m, ref, SOURCE_FILE)));
    }
    json_t *object =
        json_pack("{soso}", "name", json_text(text_in(m, burin_debug_arg(m, source, SOURCE_FILE))),
                  "lines", json_of_lines(whole.bytes));
    free(whole.bytes);
    return object;
}

json_t *json_of_sources(const burin_module *m)
{
    json_t *sources = json_array();
    burin_for_declarations(ref, m)
        if (starts_source(m, ref) && burin_debug_arg(m, ref, SOURCE_TEXT))
            json_append(sources, json_of_source(m, ref));
    return sources;
}

static uint32_t number_in(const burin_module *m, burin_ref ref, uint32_t index)
{
    uint32_t number = 0;
    return burin_known_index(m, burin_debug_arg(m, ref, index), &number) ? number : 0;
}

json_t *json_of_place(const burin_module *m, burin_ref ref)
{
    const burin_ref location = burin_at(m, ref)->location;
    const burin_ref core = burin_debug_arg(m, location, BURIN_LOCATION_LINE);
    const burin_ref debug = burin_debug_arg(m, location, BURIN_LOCATION_DEBUG_LINE);
    uint32_t line = number_in(m, debug, BURIN_DEBUG_LINE_START);
    burin_ref file =
        burin_debug_arg(m, burin_debug_arg(m, debug, BURIN_DEBUG_LINE_SOURCE), SOURCE_FILE);
    if (!line && core) {
        file = burin_arg(m, core, 0);
        line = burin_literal_arg(m, core, 1);
    }
    if (!line)
        return json_null();
    json_t *place = json_pack("[oI]", json_text(text_in(m, file)), (json_int_t)line);
    burin_ref call = burin_inlined_at(m, ref);
    for (unsigned i = 0; call && i < MAX_CALLS; i++) {
        json_append(place, json_integer(number_in(m, call, BURIN_INLINED_AT_LINE)));
        call = burin_debug_arg(m, call, BURIN_INLINED_AT_OUTER);
    }
    return place;
}

json_t *take_firings(burin_pass_context *c)
{
    json_t *rules = json_object();
    for (unsigned i = 0; i < burin_rule_count; i++) {
        const json_int_t firings = (json_int_t)c->rule_firings[i];
        const char *name = burin_rule_names[i];
        if (firings)
            json_put(rules, name,
                     json_integer(firings + json_integer_value(json_object_get(rules, name))));
        c->rule_firings[i] = 0;
    }
    return rules;
}
