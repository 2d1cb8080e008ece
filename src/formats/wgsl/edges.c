/* The assignments that give a label's params their values. They are a parallel copy: every source
 * is read before any param changes. */
#include "formats/wgsl/writer.h"

/* Each round makes the assignments whose variable no other still reads. */
enum { MAX_ROUNDS = 4 };

typedef struct copy {
    burin_ref variable, value;
    uint32_t temporary;
    bool is_done;
} copy;

bool burin_wgsl_is_in_place(const burin_wgsl_writer *w, burin_ref param, burin_ref value)
{
    return burin_is_undef(w->m, value) ||
           burin_wgsl_variable_of(w, param) == burin_wgsl_variable_of(w, value);
}

uint32_t burin_wgsl_count_copies(const burin_wgsl_writer *w, burin_ref edge, burin_ref *last)
{
    const burin_module *m = w->m;
    uint32_t count = 0;
    uint32_t index = 0;
    burin_for_params(param, m, burin_target_of(m, edge)) {
        const burin_ref value = burin_edge_value(m, edge, index++);
        if (burin_wgsl_is_in_place(w, param, value))
            continue;
        count++;
        if (last) {
            last[0] = param;
            last[1] = value;
        }
    }
    return count;
}

static const char *compound_operator(burin_op op)
{
    switch (op) {
    case BURIN_OP_IADD:
    case BURIN_OP_FADD:
        return "+";
    case BURIN_OP_ISUB:
    case BURIN_OP_FSUB:
        return "-";
    case BURIN_OP_IMUL:
    case BURIN_OP_FMUL:
        return "*";
    default:
        return NULL;
    }
}

void burin_wgsl_put_assignment(burin_wgsl_writer *w, burin_ref param, burin_ref value)
{
    const burin_module *m = w->m;
    const burin_ref variable = burin_wgsl_variable_of(w, param);
    const char *symbol =
        w->facts[value].is_inline ? compound_operator(burin_op_of(m, value)) : NULL;
    if (symbol && burin_wgsl_variable_of(w, burin_arg(m, value, 0)) == variable) {
        value = burin_arg(m, value, 1);
        uint32_t step = 0;
        if (*symbol != '*' && burin_is_integer(burin_value_info(m, value)) &&
            burin_known_index(m, value, &step) && step == 1) {
            burin_wgsl_put(w, "%n%s%s", variable, symbol, symbol);
            return;
        }
    } else {
        symbol = "";
    }
    burin_wgsl_put(w, "%n %s= ", variable, symbol);
    burin_wgsl_put_as(w, value, burin_type_of(m, variable));
}

void burin_wgsl_put_variable(burin_wgsl_writer *w, burin_ref variable, burin_ref type,
                             burin_ref value)
{
    /* Zeros are spelled out: Dawn does not clear a bare variable again on each trip of a loop. */
    if (!value || burin_is_undef(w->m, value)) {
        burin_wgsl_put(w, "var %n: %t", variable, type);
        return;
    }
    burin_wgsl_put(w, "var %n = ", variable);
    burin_wgsl_put_as(w, value, type);
}

/* Adds `change` to the `epoch` of each variable but `own` that the value's expression reads. */
static void count_reads(burin_wgsl_writer *w, burin_ref value, burin_ref own, uint32_t change)
{
    if (w->facts[value].is_inline) {
        burin_for_args(arg, w->m, value)
            count_reads(w, *arg, own, change);
    } else if (burin_op_of(w->m, value) == BURIN_OP_PARAM) {
        const burin_ref variable = burin_wgsl_variable_of(w, value);
        w->facts[variable].epoch += variable == own ? 0 : change;
    }
}

static void put_unhindered(burin_wgsl_writer *w, copy *copies, uint32_t count)
{
    for (copy *c = copies; c < copies + count; c++) {
        if (c->is_done || w->facts[c->variable].epoch)
            continue;
        burin_wgsl_start_line(w);
        burin_wgsl_put_assignment(w, c->variable, c->value);
        burin_wgsl_put(w, ";");
        count_reads(w, c->value, c->variable, UINT32_MAX);
        c->is_done = true;
    }
}

static void put_through_temporaries(burin_wgsl_writer *w, copy *copies, uint32_t count)
{
    for (copy *c = copies; c < copies + count; c++) {
        if (c->is_done)
            continue;
        c->temporary = burin_wgsl_new_name(w, 0, "", "next");
        burin_wgsl_start_line(w);
        burin_wgsl_put(w, "let %i = ", c->temporary);
        burin_wgsl_put_as(w, c->value, burin_type_of(w->m, c->variable));
        burin_wgsl_put(w, ";");
        count_reads(w, c->value, c->variable, UINT32_MAX);
    }
    for (copy *c = copies; c < copies + count; c++) {
        if (c->is_done)
            continue;
        burin_wgsl_start_line(w);
        burin_wgsl_put(w, "%n = %i;", c->variable, c->temporary);
    }
}

void burin_wgsl_put_copies(burin_wgsl_writer *w, burin_ref edge)
{
    const burin_module *m = w->m;
    const uint32_t count = burin_wgsl_count_copies(w, edge, NULL);
    copy *copies = count ? burin_arena_allocate(m->scratch, count, sizeof *copies) : NULL;
    if (!copies)
        return;
    copy *next = copies;
    uint32_t index = 0;
    burin_for_params(param, m, burin_target_of(m, edge)) {
        const burin_ref value = burin_edge_value(m, edge, index++);
        if (burin_wgsl_is_in_place(w, param, value))
            continue;
        *next = (copy){burin_wgsl_variable_of(w, param), value, 0, false};
        count_reads(w, value, next++->variable, 1);
    }
    for (unsigned round = 0; round < MAX_ROUNDS; round++)
        put_unhindered(w, copies, count);
    put_through_temporaries(w, copies, count);
}
