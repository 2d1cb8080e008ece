/* lower-gs: a geometry shader counts what it emits. The counters are local variables, for
 * vars-to-ssa to promote. */
#include "passes/machine/machine.h"
#include "passes/passes.h"

enum { STREAMS = 4 };

typedef enum counter { VERTICES, IN_STRIP, PRIMITIVES, COUNTERS } counter;

typedef struct counting {
    burin_module *m;
    burin_ref func;
    bool is_per_stream, counts_primitives, counts_vertices, overwrites;
    uint32_t max_vertices, corners;
    unsigned streams; /* A bit for each that is used. */
    burin_ref variables[STREAMS][COUNTERS];
} counting;

static burin_ref variable(counting *c, uint32_t stream, counter which)
{
    burin_module *m = c->m;
    burin_ref *var = &c->variables[c->is_per_stream ? stream : 0][which];
    if (!*var) {
        burin_builder b = burin_builder_at_start(m, c->func);
        const burin_ref type =
            burin_pointer_type(m, BURIN_STORAGE_CLASS_FUNCTION, burin_uint_type(m, 32, 1));
        *var = burin_var(&b, type, burin_const_u32(m, 0));
    }
    return *var;
}

static void set(counting *c, burin_builder *b, uint32_t stream, counter which, burin_ref value)
{
    burin_store(b, variable(c, stream, which), value);
}

static void build_count(burin_builder *b, burin_op op, uint32_t stream, burin_ref vertices,
                        burin_ref other)
{
    burin_module *m = b->m;
    const burin_ref second = other ? other : burin_undef(m, burin_uint_type(m, 32, 1));
    burin_set_index(m, burin_intrinsic(b, op, 0, BURIN_SOURCES(vertices, second)),
                    BURIN_INDEX_STREAM, stream);
}

static void emit_vertex(counting *c, burin_builder *b, uint32_t stream)
{
    const burin_ref vertices = burin_load(b, variable(c, stream, VERTICES));
    const burin_ref in_strip = burin_load(b, variable(c, stream, IN_STRIP));
    const burin_ref has_room = burin_ult(b, vertices, burin_const_u32(c->m, c->max_vertices));
    burin_begin_if(b, has_room);
    build_count(b, BURIN_OP_EMIT_VERTEX_COUNTED, stream, vertices,
                c->counts_vertices ? in_strip : 0);
    set(c, b, stream, VERTICES, burin_add_constant(b, vertices, 1));
    set(c, b, stream, IN_STRIP, burin_add_constant(b, in_strip, 1));
    burin_end_if(b);
}

static void end_strip(counting *c, burin_builder *b, uint32_t stream)
{
    burin_module *m = c->m;
    const burin_ref zero = burin_const_u32(m, 0);
    const burin_ref vertices = burin_load(b, variable(c, stream, VERTICES));
    const burin_ref in_strip = burin_load(b, variable(c, stream, IN_STRIP));
    build_count(b, BURIN_OP_END_PRIMITIVE_COUNTED, stream, vertices,
                c->counts_vertices ? in_strip : 0);
    set(c, b, stream, IN_STRIP, zero);
    const burin_ref is_short = burin_ult(b, in_strip, burin_const_u32(m, c->corners));
    if (c->overwrites)
        set(c, b, stream, VERTICES,
            burin_isub(b, vertices, burin_select(b, is_short, in_strip, zero)));
    if (!c->counts_primitives)
        return;
    const burin_ref made =
        burin_select(b, is_short, zero, burin_add_constant(b, in_strip, 1 - c->corners));
    const burin_ref so_far = burin_load(b, variable(c, stream, PRIMITIVES));
    set(c, b, stream, PRIMITIVES, burin_iadd(b, so_far, made));
}

static void report(counting *c, burin_builder *b)
{
    for (uint32_t stream = 0; stream < STREAMS; stream++) {
        if (stream && !(c->is_per_stream && c->streams >> stream & 1))
            continue;
        end_strip(c, b, stream);
        const burin_ref vertices = burin_load(b, variable(c, stream, VERTICES));
        build_count(b, BURIN_OP_SET_GEOMETRY_COUNTS, stream, vertices,
                    c->counts_primitives ? burin_load(b, variable(c, stream, PRIMITIVES)) : 0);
    }
}

static bool is_emission(burin_op op)
{
    return burin_category_of(op) == BURIN_CATEGORY_EMIT;
}

static uint32_t stream_of(burin_module *m, burin_ref ref)
{
    uint32_t stream = 0;
    if (burin_arg_count(m, ref) &&
        !(burin_known_index(m, burin_arg(m, ref, 0), &stream) && stream < STREAMS))
        return burin_fail_unsupported(m, "the stream of %s must be a constant below %d",
                                      burin_op_name(m, ref), STREAMS);
    return stream;
}

static void read_modes(counting *c)
{
    const burin_module *m = c->m;
    burin_for_declared(ref, m, BURIN_OP_EXECUTION_MODE) {
        const uint32_t mode = burin_arg(m, ref, 0) == c->func ? burin_literal_arg(m, ref, 1) : 0;
        c->max_vertices = mode == BURIN_EXECUTION_MODE_OUTPUT_VERTICES
                              ? burin_literal_arg(m, ref, 2)
                              : c->max_vertices;
        if (mode >= BURIN_EXECUTION_MODE_OUTPUT_POINTS &&
            mode <= BURIN_EXECUTION_MODE_OUTPUT_TRIANGLE_STRIP)
            c->corners = 1 + mode - BURIN_EXECUTION_MODE_OUTPUT_POINTS;
    }
}

static void count_in(counting c, burin_ref func)
{
    burin_module *m = c.m;
    c.func = func;
    read_modes(&c);
    burin_for_body(ref, m, func)
        c.streams |= is_emission(burin_op_of(m, ref)) ? 1U << stream_of(m, ref) : 0;
    burin_for_body(ref, m, func) {
        const burin_op op = burin_op_of(m, ref);
        burin_builder b = burin_builder_before(m, ref);
        if (op == BURIN_OP_RETURN)
            report(&c, &b);
        else if (op == BURIN_OP_EMIT_VERTEX || op == BURIN_OP_EMIT_STREAM_VERTEX)
            emit_vertex(&c, &b, stream_of(m, ref));
        else if (is_emission(op))
            end_strip(&c, &b, stream_of(m, ref));
        if (is_emission(op))
            burin_remove(m, ref);
    }
}

bool burin_lower_gs(burin_pass_context *c, const burin_lower_gs_options *options)
{
    burin_module *m = c->m;
    const counting wanted = {
        .m = m,
        .is_per_stream = options->per_stream,
        .counts_primitives = options->primitives,
        .counts_vertices = options->vertices,
        .overwrites = options->overwrite,
        .max_vertices = UINT32_MAX,
        .corners = 1,
    };
    if (!(m->stages_seen & burin_stage_bit(BURIN_EXECUTION_MODEL_GEOMETRY)) ||
        burin_steps_done(m) & BURIN_DID_GEOMETRY)
        return false;
    const burin_ref *entries = burin_entry_points_by_function(m);
    if (!entries)
        return false;
    burin_for_functions(func, m) {
        if (burin_entry_has_model(m, entries[func], BURIN_EXECUTION_MODEL_GEOMETRY)) {
            count_in(wanted, func);
            continue;
        }
        burin_for_body(ref, m, func)
            if (is_emission(burin_op_of(m, ref)))
                burin_too_early(m, "lower-gs", "inline(all)");
    }
    return burin_record_steps(m,
                              BURIN_DID_GEOMETRY |
                                  (wanted.is_per_stream ? BURIN_DID_COUNT_PER_STREAM : 0) |
                                  (wanted.overwrites ? BURIN_DID_OVERWRITE_INCOMPLETE : 0),
                              0);
}
