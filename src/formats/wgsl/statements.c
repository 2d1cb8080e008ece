/* The statement for each instruction that is not control flow. */
#include "formats/wgsl/writer.h"
#include "ir/scopes.h"

/* Browsers refuse a local array of this many elements. */
enum { MAX_LOCAL_ELEMENTS = 65535 };

bool burin_wgsl_is_uniform_load(const burin_module *m, burin_ref load)
{
    return burin_op_of(m, load) == BURIN_OP_LOAD &&
           burin_op_of(m, burin_prev(m, load)) == BURIN_OP_CONTROL_BARRIER &&
           burin_op_of(m, burin_next(m, load)) == BURIN_OP_CONTROL_BARRIER &&
           burin_storage_of(m, burin_arg(m, load, 0)) == BURIN_STORAGE_CLASS_WORKGROUP &&
           burin_is_decorated(m, load, BURIN_DECORATION_UNIFORM);
}

bool burin_wgsl_is_silent(const burin_wgsl_writer *w, burin_ref inst)
{
    const burin_module *m = w->m;
    const burin_op op = burin_op_of(m, inst);
    const burin_wgsl_facts *facts = burin_wgsl_facts_of(w, inst);
    return facts->is_inline || op == BURIN_OP_PARAM || op == BURIN_OP_ASSUME_TRUE_KHR ||
           burin_is(m, inst, BURIN_IS_DEBUG) ||
           (!facts->uses && burin_is(m, inst, BURIN_ELIMINABLE) &&
            !burin_wgsl_is_uniform_load(m, inst));
}

/* Each of WGSL's barriers is also a control barrier for the workgroup. */
static void put_barrier(burin_wgsl_writer *w, burin_ref barrier)
{
    const burin_module *m = w->m;
    uint32_t semantics = UINT32_MAX;
    burin_known_index(m, burin_arg(m, barrier, 2), &semantics);
    if (!burin_entry_has_model(m, w->entry, BURIN_EXECUTION_MODEL_GL_COMPUTE))
        burin_wgsl_refuse(w, "WebGPU has barriers only in compute stages; do without");
    const bool orders_buffers = semantics & BURIN_SEMANTICS_BUFFERS && w->writes_buffers;
    const bool orders_images =
        semantics & BURIN_SEMANTICS_IMAGES && w->writes_images && w->has_readable_images;
    const bool is_implied = burin_wgsl_is_uniform_load(m, burin_prev(m, barrier)) ||
                            burin_wgsl_is_uniform_load(m, burin_next(m, barrier));
    const bool orders_shared = !is_implied && (semantics & BURIN_SEMANTICS_WORKGROUP ||
                                               !(orders_buffers || orders_images));
    const bool wanted[] = {orders_buffers, orders_images, orders_shared};
    static const char *const kinds[] = {"storage", "texture", "workgroup"};
    for (unsigned i = 0; i < sizeof kinds / sizeof *kinds; i++) {
        if (!wanted[i])
            continue;
        burin_wgsl_start_line(w);
        burin_wgsl_put(w, "%sBarrier();", kinds[i]);
    }
}

/* WGSL's may fail although the values are equal, so it is tried again. */
static void put_compare_exchange(burin_wgsl_writer *w, burin_ref inst)
{
    enum { VALUE = 4, COMPARAND = 5 };
    const burin_module *m = w->m;
    const burin_ref type = burin_type_of(m, inst);
    const uint32_t attempt = burin_wgsl_new_name(w, 0, "attempt", "");
    burin_wgsl_put_variable(w, inst, type, 0);
    burin_wgsl_put(w, ";");
    burin_wgsl_start_line(w);
    burin_wgsl_put(w, "loop {");
    w->indent++;
    burin_wgsl_start_line(w);
    burin_wgsl_put(w, "let %i = atomicCompareExchangeWeak(&%p, ", attempt, burin_arg(m, inst, 0));
    burin_wgsl_put_as(w, burin_arg(m, inst, COMPARAND), type);
    burin_wgsl_put(w, ", ");
    burin_wgsl_put_as(w, burin_arg(m, inst, VALUE), type);
    burin_wgsl_put(w, ");");
    burin_wgsl_start_line(w);
    burin_wgsl_put(w, "%n = %i.old_value;", inst, attempt);
    burin_wgsl_start_line(w);
    burin_wgsl_put(w, "if %i.exchanged || %n != ", attempt, inst);
    burin_wgsl_put_value(w, burin_arg(m, inst, COMPARAND), burin_wgsl_kind(w, type),
                         BURIN_WGSL_SUM);
    burin_wgsl_put(w, " { break; }");
    w->indent--;
    burin_wgsl_start_line(w);
    burin_wgsl_put(w, "}");
}

static void put_insert(burin_wgsl_writer *w, burin_ref insert)
{
    const burin_module *m = w->m;
    const bool is_dynamic = burin_op_of(m, insert) == BURIN_OP_INSERT_DYNAMIC;
    burin_ref type = burin_type_of(m, insert);
    if (!w->facts[insert].alias) {
        burin_wgsl_put_variable(w, insert, type, burin_arg(m, insert, !is_dynamic));
        burin_wgsl_put(w, ";");
        burin_wgsl_start_line(w);
    }
    burin_wgsl_put(w, "%n", burin_wgsl_variable_of(w, insert));
    if (is_dynamic)
        burin_wgsl_put(w, "[%v]", burin_arg(m, insert, 2));
    else
        type = burin_wgsl_put_path(w, insert, 2, type);
    burin_wgsl_put(w, " = ");
    burin_wgsl_put_as(w, burin_arg(m, insert, is_dynamic), type);
}

static void put_local(burin_wgsl_writer *w, burin_ref var)
{
    const burin_module *m = w->m;
    const burin_ref type = burin_pointee_of(m, var);
    if (burin_member_count(m, type) > MAX_LOCAL_ELEMENTS)
        burin_wgsl_refuse(w, "a local array has at most 65,535 elements; put it in a buffer");
    burin_wgsl_put_variable(w, var, type, burin_arg_count(m, var) ? burin_arg(m, var, 0) : 0);
}

static void put_evaluation(burin_wgsl_writer *w, burin_ref inst)
{
    const burin_module *m = w->m;
    const bool has_value = burin_is_value(m, inst);
    /* Spelling the type of a pointer or a handle refuses it. */
    if (has_value && burin_value_info(m, inst).traits & BURIN_HOLDS_HANDLE &&
        burin_op_of(m, inst) != BURIN_OP_IMAGE_TEXEL_POINTER)
        burin_wgsl_put(w, "%t", burin_type_of(m, inst));
    if (has_value && w->facts[inst].uses)
        burin_wgsl_put(w, burin_op_of(m, inst) == BURIN_OP_COPY ? "var %n = " : "let %n = ", inst);
    else if (burin_op_of(m, inst) == BURIN_OP_LOAD || burin_op_of(m, inst) == BURIN_OP_ATOMIC_LOAD)
        burin_wgsl_put(w, "_ = ");
    burin_wgsl_put_expression(w, inst, BURIN_CLASS_OTHER, BURIN_WGSL_LOOSE);
}

void burin_wgsl_put_statement(burin_wgsl_writer *w, burin_ref inst)
{
    const burin_module *m = w->m;
    const burin_op op = burin_op_of(m, inst);
    if (op == BURIN_OP_CONTROL_BARRIER) {
        put_barrier(w, inst);
        return;
    }
    burin_wgsl_start_line(w);
    switch (op) {
    case BURIN_OP_ATOMIC_COMPARE_EXCHANGE:
        put_compare_exchange(w, inst);
        return;
    case BURIN_OP_VAR:
        put_local(w, inst);
        break;
    case BURIN_OP_STORE:
    case BURIN_OP_ATOMIC_STORE:
        burin_wgsl_put(w, op == BURIN_OP_STORE ? "%p = " : "atomicStore(&%p, ",
                       burin_arg(m, inst, 0));
        burin_wgsl_put_as(w, burin_arg(m, inst, op == BURIN_OP_STORE ? 1 : 3),
                          burin_pointee_of(m, burin_arg(m, inst, 0)));
        burin_wgsl_put(w, op == BURIN_OP_STORE ? "" : ")");
        break;
    case BURIN_OP_INSERT:
    case BURIN_OP_INSERT_DYNAMIC:
        put_insert(w, inst);
        break;
    case BURIN_OP_DEMOTE_TO_HELPER_INVOCATION:
        burin_wgsl_put(w, "discard");
        break;
    default:
        put_evaluation(w, inst);
    }
    burin_wgsl_put(w, ";");
}
