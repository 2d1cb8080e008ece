/* Which outputs depend on which inputs, and on the view's index. For view instancing, the runtime
 * follows these tables from stage to stage to find what must be computed for each view.
 *
 * A value's sources are a set of rows, so the tables may name more than is so, but never less.
 * They flow forward through data, through control and through all memory as if it were one word. */
#include "formats/dxil/stage.h"

#include <string.h>

/* An input's bit is its row. A domain shader's patch constants follow, and the last two of those
 * share a bit. */
enum { FIRST_PATCH_BIT = BURIN_DXIL_ROWS, VIEW_BIT = 63 };

/* After this many walks round the loops, each output is taken to depend on everything. */
enum { MAX_WALKS = 6 };

typedef struct construct {
    uint64_t outside; /* What decides whether the code round it runs. */
    uint32_t reach;   /* The depth of the outermost construct that a jump from inside it leaves. */
} construct;

typedef struct analysis {
    const burin_module *m;
    burin_dxil_interface *io;
    uint32_t model;
    uint64_t *sources; /* By value; for a loop, what decides whether it goes on. */
    uint32_t *depths;  /* By marker. */
    BURIN_VECTOR(construct) open;
    uint64_t control, memory;
    bool has_loops, is_stale; /* The second: something grew that this walk had already read. */
} analysis;

static uint64_t bit_of(burin_dxil_side side, const burin_dxil_element *e, uint32_t row)
{
    const uint32_t bit = (uint32_t)e->row + row + (side == BURIN_DXIL_INPUTS ? 0 : FIRST_PATCH_BIT);
    return e->row < 0 ? 0 : UINT64_C(1) << (bit < VIEW_BIT ? bit : VIEW_BIT - 1);
}

static uint64_t bits_of(const analysis *a, burin_dxil_side side, uint32_t key)
{
    const burin_dxil_signature *s = &a->io->sides[side];
    uint64_t bits = 0;
    if (key < BURIN_KEY_COUNT && burin_dxil_has_key(s, key))
        for (uint32_t row = 0; row < s->elements[key].rows; row++)
            bits |= bit_of(side, &s->elements[key], row);
    return bits;
}

static void grow(analysis *a, uint64_t *set, uint64_t more, bool was_read)
{
    a->is_stale |= was_read && more & ~*set;
    *set |= more;
}

static void pass_values(analysis *a, burin_ref edge, uint64_t control)
{
    const burin_module *m = a->m;
    uint32_t index = 0;
    burin_for_params(param, m, burin_target_of(m, edge))
        grow(a, &a->sources[param], a->sources[burin_edge_value(m, edge, index++)] | control,
             burin_is_back_edge(m, edge));
}

/* What decides that a jump is taken also decides whether the code that it skips runs. */
static void visit_jump(analysis *a, burin_ref jump)
{
    const burin_module *m = a->m;
    const burin_ref label = burin_arg(m, jump, 0);
    if (burin_op_of(m, jump) == BURIN_OP_JUMP_IF)
        a->control |= a->sources[burin_arg(m, jump, 1)];
    pass_values(a, jump, a->control);
    if (burin_op_of(m, label) == BURIN_OP_LOOP)
        grow(a, &a->sources[label], a->control, true);
    const uint32_t depth = a->depths[label];
    if (depth < burin_top(a->open).reach)
        burin_top(a->open).reach = depth;
}

static void visit_marker(analysis *a, burin_ref marker)
{
    const burin_module *m = a->m;
    const burin_op op = burin_op_of(m, marker);
    if (burin_opens_construct(op)) {
        const uint32_t depth = a->open.count;
        a->depths[marker] = depth;
        burin_for_parts(part, m, marker)
            a->depths[part] = depth;
        burin_push(m->scratch, a->open, (construct){a->control, depth});
        a->control |= op == BURIN_OP_IF || op == BURIN_OP_SWITCH
                          ? a->sources[burin_arg(m, marker, 0)]
                          : a->sources[marker];
    } else if (op == BURIN_OP_END) {
        const construct closed = burin_pop(a->open);
        if (closed.reach >= a->open.count)
            a->control = closed.outside;
        else if (closed.reach < burin_top(a->open).reach)
            burin_top(a->open).reach = closed.reach;
    }
    if (burin_is_edge(m, marker))
        pass_values(a, marker, a->control);
}

static uint64_t visit_access(analysis *a, burin_ref inst, uint64_t operands)
{
    const burin_dxil_access access = burin_dxil_access_of(a->m, inst);
    if (burin_intrinsic_mode(burin_op_of(a->m, inst)) == BURIN_MODE_INPUT)
        return bits_of(a, access.side, access.key);
    if (access.key == BURIN_KEY_INDICES)
        a->memory |= operands | a->control;
    if (access.key >= BURIN_KEY_COUNT)
        return 0;
    burin_dxil_element *e = &a->io->sides[access.side].elements[access.key];
    e->sources |= access.value ? operands | a->control : 0;
    return e->sources;
}

static void visit(analysis *a, burin_ref inst)
{
    const burin_module *m = a->m;
    const burin_op op = burin_op_of(m, inst);
    uint64_t sources = 0;
    burin_for_args(arg, m, inst)
        sources |= a->sources[*arg];
    if (burin_is_io_intrinsic(op)) {
        sources |= visit_access(a, inst, sources);
    } else if (op == BURIN_OP_SYSTEM_VALUE) {
        const uint32_t built_in = burin_literal_arg(m, inst, 0);
        sources =
            built_in == BURIN_BUILT_IN_VIEW_INDEX
                ? UINT64_C(1) << VIEW_BIT
                : bits_of(a, BURIN_DXIL_INPUTS, burin_dxil_key_of_system_value(a->model, built_in));
    } else if (burin_category_of(op) == BURIN_CATEGORY_EMIT) {
        burin_dxil_for_elements(e, &a->io->sides[BURIN_DXIL_OUTPUTS])
            e->sources |= a->control;
    } else if (!burin_op_is(op, BURIN_REORDERABLE)) {
        if (!burin_op_is(op, BURIN_ELIMINABLE))
            grow(a, &a->memory, sources | a->control, a->has_loops);
        sources |= a->memory | a->control;
    }
    a->sources[inst] = sources;
}

static void walk(analysis *a, burin_ref func)
{
    const burin_module *m = a->m;
    a->control = 0;
    burin_for_body(inst, m, func) {
        const burin_op op = burin_op_of(m, inst);
        if (!burin_is_control(op))
            visit(a, inst);
        else if (burin_op_is(op, BURIN_IS_MARKER))
            visit_marker(a, inst);
        else if (burin_op_is(op, BURIN_IS_JUMP))
            visit_jump(a, inst);
        else if (op == BURIN_OP_RETURN)
            burin_top(a->open).reach = 0;
    }
}

void burin_dxil_find_dependencies(burin_dxil_writer *w)
{
    const burin_module *m = w->m;
    analysis a = {
        .m = m,
        .io = &w->stage->io,
        .model = burin_entry_model(m, w->request->entry),
        .sources = burin_arena_zeroed(m->scratch, m->count, sizeof *a.sources),
        .depths = burin_arena_allocate(m->scratch, m->count, sizeof *a.depths),
        .has_loops = burin_may_contain(m, BURIN_OP_LOOP),
        .is_stale = true,
    };
    for (uint32_t walks = 0; walks < MAX_WALKS && a.is_stale && !burin_failed(m); walks++) {
        a.is_stale = false;
        walk(&a, burin_entry_function(m, w->request->entry));
        if (w->patch_function)
            walk(&a, w->patch_function);
    }
    for (burin_dxil_side side = BURIN_DXIL_OUTPUTS; side < BURIN_DXIL_SIDES && a.is_stale; side++)
        burin_dxil_for_elements(e, &a.io->sides[side])
            e->sources = UINT64_MAX;
}

/* One stream of one signature, as a row of bits with one for each component. */
typedef struct group {
    burin_dxil_side side;
    uint32_t stream;
} group;

typedef struct tables {
    burin_dxil_writer *w;
    bool has_whole_rows; /* PSV0 counts rows, and the metadata components. */
    BURIN_VECTOR(uint32_t) words;
} tables;

static uint32_t count_components(const tables *t, group g)
{
    burin_dxil_signature *s = &t->w->stage->io.sides[g.side];
    if (t->has_whole_rows)
        return s->heights[g.stream] * (uint32_t)BURIN_DXIL_COLUMNS;
    int count = 0;
    burin_dxil_for_elements(e, s) {
        const int end = (e->row + e->rows - 1) * BURIN_DXIL_COLUMNS + e->column + e->columns;
        if (e->row >= 0 && e->stream == g.stream && end > count)
            count = end;
    }
    return (uint32_t)count;
}

static uint32_t count_words(const tables *t, group g)
{
    return (count_components(t, g) + 31) / 32;
}

/* Returns where they start. */
static uint32_t add_zeros(tables *t, uint32_t count)
{
    const uint32_t start = t->words.count;
    if (count && burin_reserve(t->w->m->scratch, t->words, count)) {
        memset(t->words.items + start, 0, count * sizeof *t->words.items);
        t->words.count += count;
    }
    return start;
}

/* The components of one row of an element that the code uses, at their columns. */
static uint32_t used_columns(const burin_dxil_element *e, uint32_t row)
{
    const uint32_t used = e->rows > 1 ? e->used >> row & 1 : e->used & ((1U << e->columns) - 1);
    return e->row < 0 ? 0 : used << e->column;
}

static void mark_dependents(tables *t, uint32_t start, group outputs, uint64_t source)
{
    burin_dxil_for_elements(e, &t->w->stage->io.sides[outputs.side])
        if (e->sources & source && e->stream == outputs.stream && e->row >= 0 && t->words.items &&
            !burin_failed(t->w->m))
            for (uint32_t row = 0; row < e->rows; row++) {
                const uint32_t at = (uint32_t)e->row + row;
                t->words.items[start + at / 8] |= used_columns(e, row) << at % 8 * 4;
            }
}

static void add_view_mask(tables *t, group outputs)
{
    if (burin_dxil_uses(t->w, BURIN_DXIL_USES_VIEW_ID))
        mark_dependents(t, add_zeros(t, count_words(t, outputs)), outputs, UINT64_C(1) << VIEW_BIT);
}

static void add_table(tables *t, burin_dxil_side inputs, group outputs)
{
    const uint32_t width = count_words(t, outputs);
    const uint32_t start = add_zeros(t, width * count_components(t, (group){inputs, 0}));
    burin_dxil_for_elements(e, &t->w->stage->io.sides[inputs])
        for (uint32_t row = 0; row < e->rows; row++)
            for (uint32_t column = 0, used = used_columns(e, row); used >> column; column++)
                if (used >> column & 1)
                    mark_dependents(
                        t, start + (((uint32_t)e->row + row) * BURIN_DXIL_COLUMNS + column) * width,
                        outputs, bit_of(inputs, e, row));
}

static uint32_t stream_count(const burin_dxil_writer *w)
{
    return w->kind == BURIN_DXIL_GEOMETRY ? BURIN_DXIL_STREAMS : 1;
}

static bool writes_per_group(const burin_dxil_writer *w)
{
    return w->kind == BURIN_DXIL_HULL || w->kind == BURIN_DXIL_MESH;
}

static void add_count(tables *t, group g)
{
    burin_push(t->w->m->scratch, t->words, count_components(t, g));
}

void burin_dxil_name_dependencies(burin_dxil_writer *w)
{
    const group per_group = {BURIN_DXIL_PER_GROUP, 0};
    tables t = {.w = w};
    add_count(&t, (group){BURIN_DXIL_INPUTS, 0});
    for (group g = {BURIN_DXIL_OUTPUTS, 0}; g.stream < stream_count(w); g.stream++) {
        add_count(&t, g);
        add_view_mask(&t, g);
        add_table(&t, BURIN_DXIL_INPUTS, g);
    }
    if (writes_per_group(w)) {
        add_count(&t, per_group);
        add_view_mask(&t, per_group);
        add_table(&t, BURIN_DXIL_INPUTS, per_group);
    } else if (w->kind == BURIN_DXIL_DOMAIN) {
        add_count(&t, per_group);
        add_table(&t, BURIN_DXIL_PER_GROUP, (group){BURIN_DXIL_OUTPUTS, 0});
    }
    uint32_t any = 0;
    burin_for_items(i, t.words)
        any |= t.words.items[i];
    if (!any)
        return;
    const burin_llvm_type type = burin_llvm_array_type(w->llvm, BURIN_LLVM_I32, t.words.count);
    const burin_llvm_value data = burin_llvm_data(w->llvm, type, t.words.items, t.words.count);
    burin_llvm_name_node(w->llvm, "dx.viewIdState",
                         burin_llvm_node(w->llvm, BURIN_LIST(burin_llvm_wrap(w->llvm, data))));
}

void burin_dxil_put_dependencies(burin_dxil_writer *w)
{
    const group per_group = {BURIN_DXIL_PER_GROUP, 0};
    tables t = {.w = w, .has_whole_rows = true};
    for (group g = {BURIN_DXIL_OUTPUTS, 0}; g.stream < stream_count(w); g.stream++)
        add_view_mask(&t, g);
    if (writes_per_group(w))
        add_view_mask(&t, per_group);
    for (group g = {BURIN_DXIL_OUTPUTS, 0}; g.stream < stream_count(w); g.stream++)
        add_table(&t, BURIN_DXIL_INPUTS, g);
    if (writes_per_group(w))
        add_table(&t, BURIN_DXIL_INPUTS, per_group);
    else if (w->kind == BURIN_DXIL_DOMAIN)
        add_table(&t, BURIN_DXIL_PER_GROUP, (group){BURIN_DXIL_OUTPUTS, 0});
    burin_dxil_put_words(&w->container, t.words.items, t.words.count);
}
